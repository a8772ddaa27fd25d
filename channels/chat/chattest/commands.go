package chattest

import (
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// secret is a likely secret, which no response may hold.
const secret = "hunter2hunter2"

func (s *scene) lacks(text string, fragments ...string) {
	s.t.Helper()
	for _, fragment := range fragments {
		if strings.Contains(text, fragment) {
			s.t.Errorf("%q is in:\n%s", fragment, text)
		}
	}
}

// commands tries the lists of questions.
func commands() []test {
	return []test{
		{"PendingBringsUpACardThatAnswersAndSettlesEvenInQuietHours", private, func(s *scene) {
			other, _ := s.ask(yesNo("Ship it?"))
			id, first := s.ask(free("Which name?"))
			s.plan.Quiet = quietNow()
			s.restart()
			s.Command(Ada, "pending")
			s.Tap(Ada, s.Told(Ada, "Ship it?", "Which name?"), "Which name?")
			again := s.Shown(func(m Message) bool { return strings.Contains(m.Text, "Reminder") })
			s.service.Wait(id, func(w bridge.Wait) bool { return len(w.Deliveries[s.name].Reminders) == 1 })
			s.reply(Ada, again, "orders")
			equal(s, "answer", s.closed(id).Answer.Text, "orders")
			s.settled(first)
			s.settled(again)
			s.stillOpen(other)
		}},
		{"HistoryListsOutcomesAndSearchesOnlyWhatCardsShow", private, func(s *scene) {
			s.Command(Ada, "history")
			s.Told(Ada, "No closed question")
			first, _ := s.ask(yesNo("Ship it?"))
			s.answerInConsole(first, "no")
			second, _ := s.ask(free("Which login?"))
			s.answerInConsole(second, "use password="+secret)
			s.notify("Tests pass")

			s.Command(Ada, "history")
			all := s.Told(Ada, "Ship it?", "❌ No", "Which login?", "use password=", "Grace").Text
			s.lacks(all, secret, "Tests pass")
			equal(s, "newest first", strings.Index(all, "Which login?") < strings.Index(all, "Ship it?"), true)
			s.Command(Ada, "history LOGIN")
			s.lacks(s.Told(Ada, "Which login?").Text, "Ship it?")
			s.Command(Ada, `history by:grace project:shop "ship it"`)
			s.lacks(s.Told(Ada, "Ship it?").Text, "Which login?")
			s.Command(Ada, "history "+secret)
			s.Told(Ada, "No closed question")

			s.plan.Detail = bridge.DetailLink
			s.restart()
			s.Command(Ada, "history")
			s.lacks(s.Told(Ada, "Grace").Text, "Ship it?", "login", "password", "shop")
			s.Command(Ada, "history project:shop")
			s.Told(Ada, "No closed question")
		}},
	}
}
