package chattest

import (
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/channeltest"
)

// answering tries taps, replies to a card, and commands.
func answering() []test {
	return []test{
		{"OnlyTheYesButtonApprovesEvenAfterARestart", private, func(s *scene) {
			for label, approved := range map[string]bool{"Yes": true, "No": false} {
				id, card := s.ask(yesNo("Will you tap " + label + "?"))
				s.restart()
				s.Tap(Ada, card, label)
				equal(s, "approved by "+label, s.closed(id).Approved(), approved)
				s.contains(s.settled(card).Text, "via "+s.name, "saved")
			}
		}},
		{"EachReplyAnswersItsOwnWaitUnchanged", private, func(s *scene) {
			first, firstCard := s.ask(yesNo("Ship it?"))
			second, secondCard := s.ask(free("Which folder?"))
			third, thirdCard := s.ask(yesNo("Continue?"))
			s.reply(Ada, secondCard, "/tmp")
			s.reply(Ada, thirdCard, "YES")
			s.reply(Ada, s.Twin(firstCard), "yes but *not* on production")

			equal(s, "second answer", s.closed(second).Answer.Text, "/tmp")
			equal(s, "the word yes approves", s.closed(third).Approved(), true)
			equal(s, "first answer", s.closed(first).Answer.Text, "yes but *not* on production")
			equal(s, "other text approves", s.closed(first).Approved(), false)
		}},
		{"LateTapIsToldWhoWonAndALateReplyIsKept", private, func(s *scene) {
			id, card := s.ask(yesNo("Ship it?"))
			s.answerInConsole(id, "no")
			s.Tap(Ada, card, "Yes")
			if told := s.Told(Ada, "Too late", "Grace via console"); strings.Contains(told.Text, "history") {
				s.t.Errorf("a tap has no words to keep, yet is told %q", told.Text)
			}
			s.reply(Ada, card, "only staging")
			s.Told(Ada, "Too late", "kept in history", "Grace via console")
			w := s.closed(id)
			equal(s, "approved", w.Approved(), false)
			equal(s, "kept", w.Late[0].Text, "only staging")
		}},
		{"TwinAnswersAndSettlesWhetherItWinsOrIsLate", private, func(s *scene) {
			id, card := s.ask(yesNo("Ship it?"))
			for _, twin := range []Message{s.Twin(card), s.Twin(card)} {
				s.Tap(Ada, twin, "Yes")
				s.contains(s.settled(twin).Text, "via "+s.name)
			}
			equal(s, "approved", s.closed(id).Approved(), true)
			s.settled(card)
		}},
		{"ReplyToATwinSettlesItWithNothingThatCouldGoStale", private, func(s *scene) {
			id, card := s.ask(yesNo("Ship it?"))
			twin := s.Twin(card)
			s.reply(Ada, twin, "later")
			equal(s, "answer", s.service.Collect(id).Answer, "later")
			s.Shown(func(m Message) bool { return m.ID == card.ID && strings.Contains(m.Text, "received by the agent") })
			s.contains(s.settled(twin).Text, "via "+s.name+"\n", "later")
		}},
		{"CutCommandCannotBeAllowed", private, func(s *scene) {
			id, card := s.ask(channeltest.Permission(channeltest.LongCommand()))
			s.contains(string(s.Uploads()[0].Data), "rm -rf ./data")
			equal(s, "has Allow", slices.Contains(card.Buttons, "Allow"), false)
			s.reply(Ada, card, "yes")
			s.Told(Ada, "does not show all")
			s.say("yes")
			s.Tap(Ada, s.Told(Ada, "Which question"), "Run this command?")
			again := s.Told(Ada, "echo all is well")
			equal(s, "buttons", strings.Join(again.Buttons, "|"), "Deny")
			s.stillOpen(id)
			s.Tap(Ada, card, "Deny")
			equal(s, "answer", s.closed(id).Chosen(), "no")
		}},
		{"TwoOfTheNamedPeopleMustSayYes", shared, func(s *scene) {
			s.adjust = func(spec *channels.Spec) { spec.People = []string{s.User(Eve)} }
			s.restart()
			s.service.Require(2, map[string]string{"ada": s.User(Ada), "bob": s.User(Bob)})
			id, card := s.ask(yesNo("Ship it?"))
			s.contains(card.Text, "Only ada, bob may answer. Approvals: 0 of 2.")

			s.Tap(Eve, card, "No")
			s.Told(Eve, "only ada, bob may answer")
			s.reply(Eve, card, "no")
			s.Told(Eve, "only ada, bob may answer")
			s.Tap(Ada, card, "Yes")
			s.Told(Ada, "counted: 1 of 2 (ada)")
			card = s.Shown(func(m Message) bool { return strings.Contains(m.Text, "Approvals: 1 of 2 (ada)") })
			s.Tap(Ada, card, "Yes")
			s.Told(Ada, "said yes already")
			s.stillOpen(id)
			equal(s, "refusals", len(s.service.Refusals()), 3)
			s.reply(Bob, card, "yes")
			equal(s, "approved", s.closed(id).Approved(), true)

			id, card = s.ask(yesNo("And again?"))
			s.reply(Bob, card, "yes")
			s.Told(Bob, "counted: 1 of 2 (bob)")
			s.Tap(Ada, card, "Yes")
			equal(s, "approved", s.closed(id).Approved(), true)
		}},
		{"OnlyListedPeopleAnswerAndOthersAreLogged", shared, func(s *scene) {
			id, card := s.ask(yesNo("Ship it?"))
			s.Tap(Eve, card, "Yes")
			s.Told(Eve, "may not answer", s.User(Eve))
			s.reply(Eve, card, "yes")
			s.Told(Eve, "may not answer", s.User(Eve))
			s.stillOpen(id)
			refusals := s.service.Refusals()
			equal(s, "refusals", len(refusals), 2)
			for _, refusal := range refusals {
				equal(s, "wait", refusal.WaitID, id)
				equal[any](s, "user", refusal.Data["user"], s.User(Eve))
			}
			s.Tap(Bob, card, "Yes")
			equal(s, "answered by", s.closed(id).ClosedBy.User, s.User(Bob))
		}},
		{"CommandsNeverAnswer", private, func(s *scene) {
			id, _ := s.ask(bridge.Question{Text: "Which name?"})
			read()
			s.Command(Ada, "pending")
			s.Told(Ada, "1. shop · main: Which name?")
			for _, command := range []string{"help", "start abc", "tmp"} {
				s.Command(Ada, command)
				s.Told(Ada, "pending lists")
			}
			s.stillOpen(id)
		}},
		{"AwayIsSetOnlyByAllowedPeople", shared, func(s *scene) {
			for _, step := range []struct {
				from        Person
				text, reply string
				away        bool
			}{
				{Eve, "away on", "may not answer", false},
				{Ada, "away", "Away is on", true},
				{Ada, "away ON", "Away is on", true},
				{Ada, "away soon", "Nothing changed", true},
				{Bob, "away", "Away is off", false},
				{Bob, "away off", "Away is off", false},
				{Bob, "help", "away switches", false},
			} {
				s.Command(step.from, step.text)
				s.Told(step.from, step.reply)
				away, err := s.service.Away(s.t.Context(), "")
				equal(s, "error", err, nil)
				equal(s, "away after "+step.text, away, step.away)
			}
		}},
	}
}
