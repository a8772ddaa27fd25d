package webhook_test

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/webhook"
	"github.com/askbridge/askbridge/channels/webhook/webhooktest"
)

// forPeople runs a test for each format that people read, with answers sent too. The
// receivers fail it on anything too long, and on anything that would ping.
func forPeople(t *testing.T, test func(*testing.T, *webhooktest.Receiver, *channeltest.Service)) {
	chat := settings{"events": []string{"wait_created", "wait_responded"}}
	for format, keys := range map[string]settings{"slack": chat, "discord": chat, "ntfy": nil} {
		t.Run(format, func(t *testing.T) {
			receiver, spec := receive(t, format, keys)
			test(t, receiver, start(t, spec))
		})
	}
}

// read undoes Slack's and Discord's escaping.
func read(r webhooktest.Request) string {
	return strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&", `\`, "").Replace(r.Text)
}

func saying(text string) func(webhooktest.Request) bool {
	return func(r webhooktest.Request) bool { return strings.Contains(read(r), text) }
}

func TestMessageStartsWithProjectBranchAndQuestion(t *testing.T) {
	forPeople(t, func(t *testing.T, receiver *webhooktest.Receiver, s *channeltest.Service) {
		s.Post(bridge.Question{Text: "Which database?", Options: []string{"Postgres", "Redis", "SQLite", "None"}})
		text := read(receiver.Wait(nil))
		if !strings.HasPrefix(text, "shop · main: Which database?\n") {
			t.Errorf("got:\n%s", text)
		}
		contains(t, text, "4. None", "⏳ until")
	})
}

func TestAgentsTextStaysReadableAndPingsNobody(t *testing.T) {
	const text = "user_id in a.b-c (v1.2)! Vec<T> && <!channel> @everyone <@U1> [a](b)"
	forPeople(t, func(t *testing.T, receiver *webhooktest.Receiver, s *channeltest.Service) {
		id := post(s, bridge.Question{Text: "<!here> " + text, Context: "**Rename** it\n```\n" + text, Options: []string{"<!here>"}})
		contains(t, read(receiver.Wait(nil)), "<!here> "+text, "Rename it")
		answer(t, s, id, bridge.Answer{Text: text})
		contains(t, read(receiver.Wait(saying("Answered by Ada via console"))), "> "+text)
	})
}

func TestLongWaitIsCutAndLinked(t *testing.T) {
	for _, filler := range []string{"数据🚀", "&\n", `*"`} {
		forPeople(t, func(t *testing.T, receiver *webhooktest.Receiver, s *channeltest.Service) {
			long := strings.Repeat(filler, 4000)
			id := post(s, bridge.Question{Text: "Ship it? " + long, Context: long, Options: []string{long, "no"}})
			r := receiver.Wait(nil)
			contains(t, r.Text, "Ship it?", "✂")
			contains(t, r.Body, publicURL+"/r/"+id)
			answer(t, s, id, bridge.Answer{Text: long + "."})
			receiver.Wait(saying("Answered by Ada"))
		})
	}
}

func TestNotificationReachesPeopleByDefault(t *testing.T) {
	for _, format := range []string{"slack", "discord", "ntfy"} {
		receiver, spec := receive(t, format, nil)
		if _, err := start(t, spec).Notify(t.Context(), bridge.Asker{Project: "shop"}, "Deployed", "All green."); err != nil {
			t.Fatal(err)
		}
		contains(t, receiver.Wait(nil).Text, "shop: Deployed", "All green.")
	}
}

func TestNoLoopbackLinkGoesToAPhone(t *testing.T) {
	for _, format := range []string{"slack", "discord", "ntfy"} {
		receiver, spec := receive(t, format, nil)
		spec.PublicURL, spec.LocalURL, spec.LANURL = "http://localhost:3737", "http://127.0.0.1:3737", "http://192.168.1.20:3737"
		s := start(t, spec)
		s.Post(bridge.Question{Text: "Ship it?", YesNo: true})
		r := receiver.Wait(nil)
		if strings.Contains(r.Body, "http") {
			t.Errorf("%s got a link: %s", format, r.Body)
		}
		contains(t, r.Text, "Answer in the askbridge console")
		contains(t, s.Health(name, true).Hint, spec.LANURL)
	}
}

func TestGroupGetsALinkThatOnlyReads(t *testing.T) {
	for _, format := range []string{"slack", "discord"} {
		receiver, spec := receive(t, format, nil)
		s := start(t, spec)
		id := post(s, bridge.Question{Text: "Ship it?"})
		r := receiver.Wait(nil)
		contains(t, r.Text, "Turn MCP: `wait_created`")
		links := regexp.MustCompile(`https://[^"|]+`).FindAllString(r.Body, -1)
		if len(links) != 1 {
			t.Fatalf("%s got the links %q", format, links)
		}
		opens(t, s, publicURL, links[0], id, true)
	}
}

func TestSlackGetsPlainTextWhenItRefusesBlocks(t *testing.T) {
	receiver, spec := receive(t, "slack", nil)
	receiver.Fail(webhooktest.Fault{Status: http.StatusBadRequest, Body: "invalid_blocks"})
	post(start(t, spec), bridge.Question{Text: "Ship it?", Context: "Vec<T>"})
	r := receiver.Wait(nil)
	if contains(t, r.Text, "Ship it?", "Vec&lt;T&gt;", publicURL); strings.Contains(r.Body, "blocks") {
		t.Errorf("got %s", r.Body)
	}
}

func TestBurstToSlackIsPaced(t *testing.T) {
	_, spec := receive(t, "slack", nil)
	slack := channeltest.Open(t, webhook.Open, spec).Channel
	for range 100 {
		_, err := slack.Sync(t.Context(), newWait().View(""), bridge.Receipt{})
		if throttled, ok := errors.AsType[*bridge.ThrottledError](err); ok && throttled.Err == nil {
			return
		}
	}
	t.Error("100 messages went out with no pause")
}

func TestNtfyButtonsAnswerAndThenGo(t *testing.T) {
	receiver, spec := receive(t, "ntfy", nil)
	s := start(t, spec)
	id := post(s, bridge.Question{Text: "Ship it?", YesNo: true, Recommended: []string{"no"}})

	first := receiver.Wait(nil).Ntfy
	if len(first.Actions) != 3 || first.Priority != 0 {
		t.Fatalf("got %+v", first)
	}
	no := first.Actions[1]
	if no.Label != "★ No" || no.Body != `{"message":"","options":["No"]}` || no.Headers["Content-Type"] != "application/json" || !no.Clear {
		t.Errorf("got %+v", no)
	}
	opens(t, s, publicURL, no.URL, id, false)

	answer(t, s, id, bridge.Answer{Selected: []string{"No"}})
	s.Collect(id)
	settled := receiver.Wait(saying("received by the agent")).Ntfy
	if settled.SequenceID != first.SequenceID || settled.Priority != 2 || len(settled.Actions) > 0 {
		t.Errorf("got %+v", settled)
	}
}

func TestNtfyOffersOneTapOnlyWhereItIsTheWholeChoice(t *testing.T) {
	receiver, spec := receive(t, "ntfy", nil)
	s := start(t, spec)
	page := []string{"view Reply…"}
	for _, c := range []struct {
		q    bridge.Question
		want []string
	}{
		{bridge.Question{}, page},
		{bridge.Question{Options: []string{"a", "b", "c"}}, []string{"http a", "http b", "http c"}},
		{bridge.Question{Options: []string{"roll back the last migration"}}, []string{"http 1. roll back the la…", "view Reply…"}},
		{bridge.Question{Options: []string{"a", "b", "c", "d"}}, page},
		{bridge.Question{Options: []string{"a", "b"}, Multiple: true}, page},
		{bridge.Question{Options: []string{strings.Repeat(`"`, 1000)}}, page},
		{bridge.Question{YesNo: true, Context: strings.Repeat("a long command ", 400)}, page},
	} {
		c.q.Text = "Which?"
		id := s.Post(c.q)
		var got []string
		for _, a := range receiver.Wait(func(r webhooktest.Request) bool { return r.Ntfy.SequenceID == id }).Ntfy.Actions {
			got = append(got, fmt.Sprint(a.Action, " ", a.Label))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestNtfyShowsAWaitThatClosedFirstOnceAndQuietly(t *testing.T) {
	receiver, spec := receive(t, "ntfy", nil)
	s := start(t, spec)
	s.Stop()
	id := s.Post(bridge.Question{Text: "Ship it?", YesNo: true})
	answer(t, s, id, bridge.Answer{Text: "yes"})
	s.Restart(s.Routes()...)
	s.Synced(id, name)
	if all := receiver.All(); len(all) != 1 || all[0].Ntfy.Priority != 2 || len(all[0].Ntfy.Actions) > 0 {
		t.Errorf("got %+v", all)
	}
}
