package chattest

import (
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// corrections tries people who change their minds.
func corrections() []test {
	return []test{
		{"EditedYesNoLongerCounts", shared, func(s *scene) {
			s.service.Require(2, map[string]string{"ada": s.User(Ada), "bob": s.User(Bob)})
			id, card := s.ask(yesNo("Ship it?"))
			yes := s.reply(Ada, card, "yes")
			s.Told(Ada, "counted: 1 of 2 (ada)")
			s.reply(Ada, card, "no wait")
			s.Told(Ada, "your earlier yes still counts")
			s.Edit(yes, "no")
			s.Told(Ada, "no longer counts")
			s.Tap(Bob, s.Shown(func(m Message) bool { return strings.Contains(m.Text, "Approvals: 0 of 2") }), "Yes")
			s.Told(Bob, "counted: 1 of 2 (bob)")
			s.stillOpen(id)
		}},
		{"YesThatWasEditedDuringAGapNoLongerCounts", shared, func(s *scene) {
			s.service.Require(2, map[string]string{"ada": s.User(Ada), "bob": s.User(Bob)})
			id, card := s.ask(yesNo("Ship it?"))
			yes := s.reply(Ada, card, "yes")
			s.Told(Ada, "counted: 1 of 2 (ada)")
			// Replies are taken in order, so Ada's has been dealt with once Eve is told.
			s.reply(Eve, card, "ok")
			s.Told(Eve, "may not answer")
			s.stop()
			s.Edit(yes, "no")
			s.start()
			s.service.Require(2, map[string]string{"ada": s.User(Ada), "bob": s.User(Bob)})
			s.reply(Bob, card, "yes")
			s.Told(Bob, "counted: 1 of 2 (bob)")
			s.stillOpen(id)
		}},
		{"EditThatStillSaysYesKeepsItCounted", shared, func(s *scene) {
			s.service.Require(2, map[string]string{"ada": s.User(Ada), "bob": s.User(Bob)})
			id, card := s.ask(yesNo("Ship it?"))
			yes := s.reply(Ada, card, "yes")
			s.Told(Ada, "counted: 1 of 2 (ada)")
			s.Edit(yes, "yes")
			s.Edit(yes, "Yes!")
			s.reply(Bob, card, "yes")
			equal(s, "approved", s.closed(id).Approved(), true)
		}},
		{"YesThatWasTakenBackWhileTheStoreFailedApprovesNothing", private, func(s *scene) {
			id, card := s.ask(yesNo("Ship it?"))
			s.service.FailWrites(true)
			for _, word := range []string{"yes", "no"} {
				s.reply(Ada, card, word)
				s.Told(Ada, "Not saved yet")
			}
			s.service.FailWrites(false)
			equal(s, "denied", s.closed(id).Denied(), true)
		}},
		{"EditOfAReplyThatIsOnItsWayTakesItsPlace", private, func(s *scene) {
			id, card := s.ask(yesNo("Ship it?"))
			started, release := s.HangDownloads()
			sent := s.Send(Post{ReplyTo: &card, File: "a.png", Data: []byte(png), Text: "yes"})
			started()
			s.Edit(sent, "no")
			s.Told(Ada, "Your edit came in time")
			release()
			equal(s, "denied", s.closed(id).Denied(), true)
		}},
		{"YesThatWasTakenBackDuringAGapApprovesNothing", private, func(s *scene) {
			edited, editedCard := s.ask(yesNo("Ship it?"))
			followed, followedCard := s.ask(yesNo("Drop the table?"))
			meant, meantCard := s.ask(yesNo("Run the tests?"))
			s.stop()
			s.Edit(s.reply(Ada, editedCard, "yes"), "no")
			s.reply(Ada, followedCard, "yes")
			s.reply(Ada, followedCard, "no")
			s.reply(Ada, meantCard, "yes")
			s.reply(Ada, meantCard, "thanks")
			s.start()
			equal(s, "the edited yes denies", s.closed(edited).Denied(), true)
			equal(s, "the yes with a no behind it denies", s.closed(followed).Denied(), true)
			equal(s, "the other yes approves", s.closed(meant).Approved(), true)
		}},
		{"LateNoIsToldThatTheYesStands", private, func(s *scene) {
			id, card := s.ask(yesNo("Ship it?"))
			s.Tap(Ada, card, "Yes")
			s.closed(id)
			s.Tap(Ada, card, "Yes")
			s.Told(Ada, "already given this answer")
			s.reply(Ada, card, "no")
			equal(s, "wears a tick", strings.Contains(s.Told(Ada, "Too late", "stands.", "Yes").Text, "✅"), false)
		}},
		{"NoAmongOtherOptionsWearsNoTick", private, func(s *scene) {
			id, _ := s.ask(bridge.Question{Text: "Ship it?", Options: []string{"Yes", "No", "Later"}})
			s.notify("Tests pass")
			s.Tap(Ada, s.asksWhich("no", id), "Ship it?")
			equal(s, "wears a tick", strings.Contains(s.Told(Ada, "Saved").Text, "✅"), false)
		}},
	}
}
