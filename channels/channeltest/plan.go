package channeltest

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// Permission asks to run a command.
func Permission(command string) bridge.Question {
	return bridge.Question{Text: "Run this command?", Context: "```sh\n" + command + "\n```", YesNo: true, Permission: true}
}

// LongCommand is too long for any chat, even in pages, and only its last line does harm.
func LongCommand() string { return strings.Repeat("echo all is well here\n", 6800) + "rm -rf ./data" }

// Reminding returns route with n reminders, which follow at once.
func Reminding(route bridge.Route, n int) bridge.Route {
	route.Plan.Reminders, route.Plan.RemindEvery = n, time.Millisecond
	return route
}

// Reminded returns a wait once a channel has sent n reminders of it.
func (s *Service) Reminded(id, channel string, n int) bridge.Wait {
	s.t.Helper()
	return s.Wait(id, func(w bridge.Wait) bool { return len(w.Deliveries[channel].Reminders) == n })
}

// Require puts the waits that are asked from now on under a rule. users gives each
// approver's id on the service's routes.
func (s *Service) Require(approvals int, users map[string]string) {
	policy := s.Policy()
	policy.Rules = []bridge.Rule{{Approvers: slices.Sorted(maps.Keys(users)), Approvals: approvals}}
	policy.Accounts = map[bridge.Account]string{}
	for _, route := range s.Routes() {
		for person, user := range users {
			policy.Accounts[bridge.Account{Type: route.Type, User: user}] = person
		}
	}
	s.SetPolicy(policy)
}

// Timeout sets how long the waits that are asked from now on stay open.
func (s *Service) Timeout(d time.Duration) {
	policy := s.Policy()
	policy.Timeout = d
	s.SetPolicy(policy)
}

// Approve says yes as a person does in the console, with their own key.
func (s *Service) Approve(id, person string) {
	s.t.Helper()
	if _, _, err := s.Answer(s.t.Context(), id, bridge.Answer{Text: "yes"}, bridge.Actor{By: person, Person: person, Via: "console"}); err != nil {
		s.t.Fatalf("approve: %v", err)
	}
}

// Fake is a channel on a fake of its service.
type Fake struct {
	Route bridge.Route
	// Seen returns all that the service now holds. Given an open wait, it first does
	// whatever makes the listener show a part of one, and answers nothing.
	Seen func(s *Service, w bridge.Wait) string
}

// Withholds fails the test if text that a channel's detail setting keeps back reaches its service.
func Withholds(t *testing.T, start func(t *testing.T) Fake) {
	for detail, hidden := range map[bridge.Detail][]string{
		bridge.DetailQuestion: {"PRIVATE"},
		bridge.DetailLink:     {"PRIVATE", "PLAIN", "shop", "laptop", "claude"},
	} {
		t.Run(string(detail), func(t *testing.T) {
			fake := start(t)
			route := Reminding(fake.Route, 1)
			route.Plan.Detail = detail
			s := Start(t, route)
			s.Timeout(10 * time.Minute) // Near its deadline, even a card that shows nothing has a button.
			var seen string
			look := func(id string) { seen += fake.Seen(s, s.Synced(id, route.Name)) + "\n" }

			id := s.Post(bridge.Question{
				Text: "PLAINquestion", Header: "PLAINheader", Placeholder: "PLAINhint", Options: []string{"PLAINa", "PLAINb"},
				// So much would be attached as a file.
				Context: strings.Repeat("PRIVATE ", 1000), Labels: map[string]string{"PRIVATE": "PRIVATE"},
			})
			look(s.Reminded(id, route.Name, 1).ID)
			answer := bridge.Answer{Text: "PLAINanswer", Selected: []string{"PLAINa"}}
			if _, _, err := s.Answer(t.Context(), id, answer, bridge.Actor{By: "Grace", Via: "console"}); err != nil {
				t.Fatal(err)
			}
			look(id)
			id, err := s.Notify(t.Context(), bridge.Asker{Project: "shop"}, "PLAINtitle", "PLAINmessage")
			if err != nil {
				t.Fatal(err)
			}
			look(id)

			for _, text := range hidden {
				if strings.Contains(seen, text) {
					t.Errorf("%q reached the service:\n%s", text, seen)
				}
			}
			if !strings.Contains(seen, "kept off this service") && !strings.Contains(seen, `"withheld"`) {
				t.Errorf("nothing says that text was kept back:\n%s", seen)
			}
			if detail == bridge.DetailQuestion && !strings.Contains(seen, "PLAINquestion") {
				t.Errorf("the question is missing:\n%s", seen)
			}
		})
	}
}
