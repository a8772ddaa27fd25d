package webhook_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/webhook"
)

func TestEachReminderIsOneEventWithItsOwnID(t *testing.T) {
	receiver, spec := receive(t, "standard", nil)
	s := channeltest.Start(t, channeltest.Reminding(channeltest.Open(t, webhook.Open, spec), 2))
	id := s.Reminded(s.Post(bridge.Question{Text: "Ship it?"}), name, 2).ID
	answer(t, s, id, bridge.Answer{Text: "go"})
	s.Synced(id, name)

	requests, ids := received(t, receiver, "wait.created", "wait.reminder", "wait.reminder", "wait.answered"), map[string]bool{}
	for _, r := range requests {
		ids[r.Header.Get("Webhook-Id")] = true
	}
	if second := requests[2].Data; len(ids) != 4 || second["reminder"] != 2.0 || second["replyUrl"] == nil {
		t.Errorf("ids %v; the second reminder has %v", ids, second)
	}
}

func TestNtfyReminderSoundsInPlace(t *testing.T) {
	receiver, spec := receive(t, "ntfy", nil)
	s := channeltest.Start(t, channeltest.Reminding(channeltest.Open(t, webhook.Open, spec), 1))
	id := s.Reminded(s.Post(bridge.Question{Text: "Ship it?", YesNo: true}), name, 1).ID
	first, reminder := receiver.All()[0].Ntfy, receiver.All()[1].Ntfy
	contains(t, reminder.Title, "Reminder")
	if reminder.SequenceID != id || reminder.Priority != first.Priority || len(reminder.Actions) != 3 {
		t.Errorf("got %+v", reminder)
	}
}

func TestNtfyOffersAllowOnlyWithTheWholeCommand(t *testing.T) {
	receiver, spec := receive(t, "ntfy", nil)
	s := start(t, spec)
	post(s, channeltest.Permission("ls"))
	post(s, channeltest.Permission(channeltest.LongCommand()))
	// ntfy takes each of these whole. A push to a phone holds the first, and cuts the rest.
	for _, command := range []string{strings.Repeat("a", 640), strings.Repeat("a", 1000), strings.Repeat("&", 200), "ls" + strings.Repeat("\n", 40) + "rm -rf /"} {
		post(s, channeltest.Permission(command))
	}
	for i, want := range []string{"Allow Deny Reply… ", "Reply… ", "Allow Deny ", "Reply… ", "Reply… ", "Reply… "} {
		var labels string
		for _, action := range receiver.All()[i].Ntfy.Actions {
			labels += action.Label + " "
		}
		if labels != want {
			t.Errorf("actions %q, want %q", labels, want)
		}
	}
}

func TestNothingCanAnswerUnderARule(t *testing.T) {
	for _, format := range []string{"standard", "json", "ntfy"} {
		receiver, spec := receive(t, format, nil)
		s := start(t, spec)
		s.Require(1, map[string]string{"ada": "1"})
		id := post(s, bridge.Question{Text: "Ship it?", YesNo: true})
		r := receiver.All()[0]
		if r.Data["replyUrl"] != nil || len(r.Ntfy.Actions) > 0 {
			t.Errorf("%s offers a way to answer: %s", format, r.Body)
		}
		if format == "ntfy" {
			opens(t, s, publicURL, r.Ntfy.Click, id, true)
		}
	}
}

func TestStandardDataHasTheApprovalsAsOfItsEvent(t *testing.T) {
	receiver, spec := receive(t, "standard", nil)
	s := start(t, spec)
	s.Stop()
	s.Require(2, map[string]string{"ada": "1", "bob": "2"})
	id := s.Post(bridge.Question{Text: "Ship it?", YesNo: true})
	s.Approve(id, "bob")
	s.Restart(channeltest.Reminding(s.Routes()[0], 1))
	s.Reminded(id, name, 1)
	s.Approve(id, "ada")
	s.Synced(id, name)

	requests := received(t, receiver, "wait.created", "wait.reminder", "wait.answered")
	for i, r := range requests {
		if approvals, ok := r.Data["approvals"].([]any); !ok || len(approvals) != i || r.Data["approvalsNeeded"] != 2.0 {
			t.Errorf("%s has %v", r.Event, r.Data)
		}
	}
	contains(t, fmt.Sprint(requests[1].Data), "approvers:[ada bob]", "person:bob via:console")
}

func TestWithheldTextNeverReachesAReceiver(t *testing.T) {
	for _, format := range formats() {
		t.Run(format, func(t *testing.T) {
			channeltest.Withholds(t, func(t *testing.T) channeltest.Fake {
				var events settings
				if format != "standard" && format != "ntfy" {
					events = settings{"events": []string{"wait_created,wait_reminder,wait_responded,wait_resolved,notification"}}
				}
				receiver, spec := receive(t, format, events)
				return channeltest.Fake{Route: channeltest.Open(t, webhook.Open, spec), Seen: func(*channeltest.Service, bridge.Wait) (seen string) {
					for _, r := range receiver.All() {
						seen += r.Body
					}
					return seen
				}}
			})
		})
	}
}
