package slack

import (
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/slack/slacktest"
)

func TestDialogAsksTheRestOfAForm(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil)
	route := r.route()
	service := channeltest.Start(t, route)
	r.slack.WaitSocket()
	two := []bridge.Option{{Label: "Redis", Description: "Shared by all"}, {Label: "File"}}
	id := service.Post(bridge.Question{Text: "Before the release", Steps: []bridge.Step{
		{Text: "Where is the cache?", Options: two}, {Text: "And the sessions?", Options: two}, {Text: "And the queue?", Options: two},
		{Text: "Which to back up?", Options: two, Multiple: true}, {Text: "What name?"},
	}})
	step := func(text string) slacktest.Message {
		return r.slack.WaitMessage(func(m slacktest.Message) bool { return m.Has(text) })
	}
	r.slack.Tap(bob, step("Question 1 of 5"), "File")
	r.slack.Tap(ann, step("Question 2 of 5"), "Answer all")
	d := r.slack.WaitDialog(ann)
	if body := d.Body(); strings.Contains(body, "1. Where") || !strings.Contains(body, "5. What name?") || !strings.Contains(body, "Shared by all") {
		t.Errorf("the dialog reads:\n%s", body)
	}

	fills := []slacktest.Fill{{Choose: []string{"Redis"}}, {Choose: []string{"Something else"}}, {Choose: []string{"Redis", "File"}, Text: "nightly"}, {Text: "Heron"}}
	if ack := r.slack.SubmitForm(d, fills...); !strings.Contains(ack.Error, "Choose an option") {
		t.Fatalf("a blank answer gets %+v", ack)
	}
	fills[1].Text = "Postgres"
	if ack := r.slack.SubmitForm(d, fills...); ack.Error != "" {
		t.Fatal(ack.Error)
	}
	var got []string
	for _, a := range service.Closed(id).Answer.Steps {
		got = append(got, a.Message())
	}
	if want := []string{"File", "Redis", "Postgres", "Redis, File\nnightly", "Heron"}; !slices.Equal(got, want) {
		t.Errorf("the answers are %q, want %q", got, want)
	}

	// A label that a dialog would cut leaves the form to its card.
	service.Post(bridge.Question{Steps: []bridge.Step{{Text: "Short?"}, {Text: "Long?", Options: []bridge.Option{{Label: strings.Repeat("x", 76)}}}}})
	if buttons := step("Question 1 of 2").Buttons(); slices.Contains(buttons, "Answer all…") {
		t.Errorf("the card has %q", buttons)
	}
}
