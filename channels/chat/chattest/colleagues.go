package chattest

import (
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// colleagues tries places where people talk to each other.
func colleagues() []test {
	return []test{
		{"TalkLeavesAYesOrNoOpenAndThenOnlyAButtonApproves", shared, func(s *scene) {
			for _, q := range []bridge.Question{yesNo("Drop the table?"), {Text: "Ship it?", Options: []string{"Yes", "No"}}} {
				id, card := s.ask(q)
				s.reply(Bob, card, "is the backup done?")
				equal(s, "buttons", strings.Join(s.Told(Bob, "still open", q.Text).Buttons, "|"), "Yes|No")
				s.restart()
				s.reply(Ada, card, "yes")
				offer := s.Told(Ada, "only a button approves", q.Text)
				s.stillOpen(id)
				s.Tap(Ada, offer, "Yes")
				equal(s, "approved", s.closed(id).Approved(), true)
			}
		}},
		{"TalkAnswersNoQuestionWithOptionsUnlessItsWriterSaysSo", shared, func(s *scene) {
			id, card := s.ask(bridge.Question{Text: "Which database?", Options: []string{"Postgres", "SQLite"}})
			s.reply(Bob, card, "which do we run today?")
			s.Told(Bob, "may be meant for a colleague")
			s.reply(Ada, card, "postgres")
			s.Told(Ada, "may be meant for a colleague")
			s.reply(Ada, card, "neither, use files")
			offer := s.Told(Ada, "may be meant for a colleague")
			s.stillOpen(id)
			s.Tap(Ada, offer, "Which database?")
			equal(s, "answer", s.closed(id).Message(), "neither, use files")

			id, card = s.ask(bridge.Question{Text: "Which suites?", Options: []string{"unit", "e2e", "fuzz"}, Multiple: true})
			s.reply(Ada, card, "unit, fuzz")
			equal(s, "answer where nobody has talked", s.closed(id).Chosen(), "unit, fuzz")
		}},
		{"NoWearsNoTick", shared, func(s *scene) {
			_, card := s.ask(yesNo("Ship it?"))
			s.reply(Bob, card, "why now?")
			s.Tap(Bob, s.Told(Bob, "still open"), "No")
			equal(s, "receipt", s.Told(Bob, "Saved").Text, "Saved as a no.")
		}},
		{"TalkOfSomeoneWhoMayNotAnswerCountsToo", shared, func(s *scene) {
			id, card := s.ask(yesNo("Drop the table?"))
			other, otherCard := s.ask(yesNo("Ship it?"))
			s.stop()
			s.reply(Eve, card, "is the backup done?")
			s.start()
			s.reply(Ada, card, "yes")
			s.Told(Ada, "only a button approves")
			s.stillOpen(id)

			s.reply(Ada, card, "no")
			equal(s, "denied", s.closed(id).Denied(), true)
			s.reply(Ada, otherCard, "ok")
			equal(s, "approved where nobody has talked", s.closed(other).Approved(), true)
		}},
		{"ReplyToANotificationIsAskedWhereItGoes", shared, func(s *scene) {
			id, _ := s.ask(yesNo("Ship it?"))
			s.reply(Ada, s.notify("Done. Shall I also update the docs?"), "yes")
			s.Told(Ada, "Which question")
			s.stillOpen(id)
		}},
		{"TalkAwayFromTheCardsAnswersNothing", shared, func(s *scene) {
			id, card := s.ask(free("Which name?"))
			read()
			s.reply(Eve, s.say("orders"), "users")
			s.reply(Bob, card, "invoices")
			equal(s, "answer", s.closed(id).Answer.Text, "invoices")
			equal(s, "refusals", len(s.service.Refusals()), 0)
		}},
	}
}
