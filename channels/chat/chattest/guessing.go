package chattest

import (
	"fmt"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/channeltest"
)

// asksWhich sends a message that replies to nothing, checks that it settles none of the waits, and returns the bot's question.
func (s *scene) asksWhich(text string, ids ...string) Message {
	s.t.Helper()
	read()
	s.say(text)
	which := s.Told(Ada, "Which question")
	s.stillOpen(ids...)
	return which
}

// guessing tries messages that reply to nothing.
func guessing() []test {
	return []test{
		{"BareMessageAnswersTheOnlyOpenAndNewestCard", private, func(s *scene) {
			s.say("hello")
			s.Told(Ada, "no question is waiting")
			s.notify("Tests pass")
			id, _ := s.ask(free("Which name?"))
			read()
			s.say("orders")
			equal(s, "answer", s.closed(id).Answer.Text, "orders")
		}},
		{"BareMessageNeverSettlesAYesOrNo", private, func(s *scene) {
			for _, q := range []bridge.Question{
				yesNo("Ship it?"), {Text: "Deploy?", Options: []string{"YES", "no"}}, channeltest.Permission("terraform destroy"),
			} {
				id, _ := s.ask(q)
				s.asksWhich("yes", id)
				s.answerInConsole(id, "no")
			}
		}},
		{"ChoosingAYesOrNoBringsUpItsButtonsAndSettlesNothing", private, func(s *scene) {
			id, _ := s.ask(channeltest.Permission("terraform destroy"))
			s.notify("Done. Shall I also update the docs?")
			s.Tap(Ada, s.asksWhich("yes", id), "Run this command?")
			again := s.Told(Ada, "Run this command?", "terraform destroy")
			equal(s, "buttons", strings.Join(again.Buttons, "|"), "Allow|Deny")
			s.stillOpen(id)
			s.Tap(Ada, again, "Allow")
			s.Told(Ada, "Saved")
			equal(s, "approved", s.closed(id).Approved(), true)
		}},
		{"WordsThatAYesOrNoButtonLeavesBehindAreToldSo", private, func(s *scene) {
			id, _ := s.ask(yesNo("Drop the tables?"))
			s.Tap(Ada, s.asksWhich("yes but only on staging", id), "Drop the tables?")
			s.Told(Ada, "Your message will not be sent")
			s.stillOpen(id)
		}},
		{"WaitsOfOneTitleAreToldApartAndAMessageGoesToOnlyOne", private, func(s *scene) {
			var ids []string
			for _, context := range []string{"The one to DELETE", "The one to READ"} {
				ids = append(ids, s.service.Post(bridge.Question{Text: "Which file?", Context: context}))
				s.service.Synced(ids[len(ids)-1], s.name)
			}
			which := s.asksWhich("main.go", ids...)
			s.contains(which.Text, "to DELETE", "to READ")
			s.Tap(Ada, which, "READ")
			s.Told(Ada, "Saved")
			equal(s, "answer", s.closed(ids[1]).Answer.Text, "main.go")
			s.Tap(Ada, which, "DELETE")
			s.Told(Ada, "already gone to another question")
			s.stillOpen(ids[0])
		}},
		{"NotificationAfterTheCardLeavesDoubt", private, func(s *scene) {
			id, _ := s.ask(free("Which name?"))
			news := s.notify("Done. Shall I also update the docs?")
			s.asksWhich("please do", id)
			s.reply(Ada, news, "please do")
			s.Told(Ada, "Which question")
			s.stillOpen(id)
		}},
		{"AfterthoughtToAnAnswerGoesToNoOtherWait", private, func(s *scene) {
			for i, answer := range []func(card Message){
				func(card Message) { s.reply(Ada, card, "yes") },
				func(card Message) { s.Tap(Ada, card, "Yes") },
			} {
				first, card := s.ask(yesNo(fmt.Sprint("Run suite ", i)))
				other, _ := s.ask(free(fmt.Sprint("What shall I drop from ", i)))
				answer(card)
				s.closed(first)
				s.restart()
				s.asksWhich("all of them", other)
				s.answerInConsole(other, "none")
			}
		}},
		{"BareMessageAfterThePersonsOwnLeavesDoubt", private, func(s *scene) {
			old, oldCard := s.ask(free("Which port?"))
			s.answerInConsole(old, "80")
			id, _ := s.ask(free("Which name?"))
			s.reply(Ada, oldCard, "8080")
			s.Told(Ada, "Too late")
			s.asksWhich("or 8443", id)
		}},
		{"CardThatWasNotThereLongEnoughToReadIsNotAnswered", private, func(s *scene) {
			s.timing.Reading = time.Hour
			s.restart()
			id, _ := s.ask(free("Which name?"))
			s.asksWhich("orders", id)
		}},
		{"BareMessageOlderThanTheCardAnswersNothing", private, func(s *scene) {
			s.stop()
			s.say("orders")
			// The card is posted while nobody listens.
			deaf := s.route()
			deaf.Listener = nil
			s.service.Restart(deaf)
			id, _ := s.ask(free("Which table shall I drop?"))
			s.start()
			s.Told(Ada, "Which question")
			s.stillOpen(id)
		}},
		{"BareMessageMeantForAWaitThatHasSinceClosedAnswersNoOther", private, func(s *scene) {
			meant, _ := s.ask(free("Which table shall I copy?"))
			dangerous, _ := s.ask(free("Which table shall I drop?"))
			read()
			s.stop()
			s.say("orders")
			s.answerInConsole(meant, "users")
			s.start()
			s.Told(Ada, "Which question")
			s.stillOpen(dangerous)
		}},
		{"KeptMessageGoesWholeToTheWaitThatIsTappedEvenAfterARestart", private, func(s *scene) {
			first, _ := s.ask(yesNo("Ship it?"))
			second, _ := s.ask(free("Which name?"))
			third, _ := s.ask(free("What do you see?"))
			long := numbered(9000)
			which := s.asksWhich(long, first, second, third)
			equal(s, "buttons", len(which.Buttons), 3)
			s.Send(Post{Text: "this", File: "a.png", Data: []byte(png)})
			whichImage := s.Told(Ada, "Which question")
			s.restart()

			s.Tap(Ada, which, "Which name?")
			s.Told(Ada, "Saved")
			equal(s, "the whole text arrived", s.closed(second).Answer.Text == long, true)
			s.Tap(Ada, whichImage, "What do you see?")
			result := s.service.Collect(third)
			equal(s, "answer", result.Answer+" "+string(result.Images[0].Data), "this "+png)
			s.stillOpen(first)
		}},
		{"KeptImageThatComesTooLateForOneWaitCanGoToAnother", private, func(s *scene) {
			gone, _ := s.ask(free("Which name?"))
			id, _ := s.ask(free("What do you see?"))
			s.Send(Post{File: "a.png", Data: []byte(png)})
			which := s.Told(Ada, "Which question")
			s.answerInConsole(gone, "orders")
			s.Tap(Ada, which, "Which name?")
			s.Told(Ada, "Too late")
			s.Tap(Ada, which, "What do you see?")
			equal(s, "images", len(s.closed(id).Answer.Attachments), 1)
		}},
		{"WaitWhoseTurnHasNotComeIsNotOffered", private, func(s *scene) {
			s.plan.After = time.Hour
			s.restart()
			id := s.service.Post(channeltest.Permission("ls"))
			s.say("yes")
			s.Told(Ada, "no question is waiting")
			s.stillOpen(id)
		}},
	}
}
