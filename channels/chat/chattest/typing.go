package chattest

import (
	"fmt"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// numbered returns n characters with no blank, of which no stretch is like another.
func numbered(n int) string {
	var b strings.Builder
	for i := 0; b.Len() < n; i++ {
		fmt.Fprintf(&b, "%d,", i)
	}
	return b.String()[:n]
}

// wordy returns options that are too long for a button, so that the card numbers them.
func wordy(starts ...string) (options []string) {
	for _, start := range starts {
		options = append(options, start+strings.Repeat(" and so on", 10))
	}
	return options
}

// typing tries what people write and attach.
func typing() []test {
	return []test{
		{"PasteThatTheAppSplitsArrivesWholeAndInOrder", private, func(s *scene) {
			id, card := s.ask(free("What does the log say?"))
			other, _ := s.ask(free("Which name?"))
			s.reply(Ada, card, numbered(9000))
			equal(s, "the whole text arrived", s.closed(id).Answer.Text == numbered(9000), true)
			s.stillOpen(other)
		}},
		{"PasteSurvivesARestartBetweenItsParts", shared, func(s *scene) {
			s.timing.Quiet = time.Hour
			s.restart()
			id, card := s.ask(free("What does the log say?"))
			text := numbered(9000)
			s.reply(Ada, card, text[:s.Limit()])
			// Replies are taken in order, so Ada's is stored once Eve is told.
			s.reply(Eve, card, "hello")
			s.Told(Eve, "may not answer")
			s.stop()
			s.reply(Ada, card, text[s.Limit():])
			s.timing = Timing()
			s.start()
			equal(s, "the whole text arrived", s.closed(id).Answer.Text == text, true)
		}},
		{"NextMessageIsNoPartOfAPasteThatFitsInOne", private, func(s *scene) {
			other, _ := s.ask(yesNo("Deploy?"))
			id, card := s.ask(free("What does the log say?"))
			s.reply(Ada, card, numbered(2400))
			s.say("yes")
			s.Told(Ada, "Which question")
			equal(s, "only the paste arrived", s.closed(id).Answer.Text == numbered(2400), true)
			s.stillOpen(other)
		}},
		{"YesUnderAQuotationOffersTheButtons", private, func(s *scene) {
			id, card := s.ask(yesNo("Deploy?"))
			s.reply(Ada, card, "> Deploy?\nyes")
			offer := s.Told(Ada, "quoted part", "still open")
			s.stillOpen(id)
			s.Tap(Ada, offer, "Yes")
			equal(s, "approved", s.closed(id).Approved(), true)
		}},
		{"PartThatComesAfterTheRestIsToldSo", private, func(s *scene) {
			id, card := s.ask(free("What does the log say?"))
			s.reply(Ada, card, numbered(s.Limit()))
			s.Told(Ada, "no later part reached me")
			s.closed(id)
			s.reply(Ada, card, "the end")
			s.Told(Ada, "Not sent", "after the rest")
		}},
		{"EditIsTakenWhileAMessageIsKeptAndOtherwiseTold", private, func(s *scene) {
			first, card := s.ask(free("Which port?"))
			second, _ := s.ask(free("Which name?"))
			kept := s.say("ordrs")
			which := s.Told(Ada, "Which question")
			s.Edit(kept, "orders")
			s.Told(Ada, "Your edit is kept")
			s.Tap(Ada, which, "Which name?")
			equal(s, "edited answer", s.closed(second).Answer.Text, "orders")

			sent := s.reply(Ada, card, "80")
			s.closed(first)
			s.Edit(sent, "8080")
			s.Told(Ada, "an edit is not passed on", "stays as you first wrote it")
			equal(s, "answer", s.closed(first).Answer.Text, "80")
		}},
		{"TicksGoWithATypedNote", private, func(s *scene) {
			for i, step := range []struct{ typed, want string }{
				{"and skip the slow ones", "lint, e2e\n\nand skip the slow ones"},
				{"Unit", "lint, unit, e2e"},
				{"done", "lint, e2e"},
				{"Done.", "lint, e2e"},
			} {
				id, card := s.ask(bridge.Question{Text: fmt.Sprint("Which checks for ", i), Options: []string{"lint", "unit", "e2e"}, Multiple: true})
				s.Tick(Ada, card, "e2e")
				s.Tick(Ada, card, "lint")
				s.reply(Ada, card, step.typed)
				equal(s, "answer", s.closed(id).Message(), step.want)
			}
		}},
		{"NumberSelectsOnlyWhereTheCardShowsNumbersAndNoLabelIsOne", private, func(s *scene) {
			long := wordy("red", "green", "blue")
			for i, step := range []struct {
				options  []string
				multiple bool
				typed    string
				want     []string
			}{
				{long, false, "2", long[1:2]},
				{long, true, "1, 3", []string{long[0], long[2]}},
				{long, false, "1, 3", nil},
				{long, false, "4", nil},
				{[]string{"Staging", "Live"}, false, "2", nil},
				{[]string{"Staging", "Live"}, false, "staging", []string{"Staging"}},
				{append(wordy("red", "green"), "16"), false, "2", nil},
				{append(wordy("red", "green"), "2"), false, "2", []string{"2"}},
			} {
				id, card := s.ask(bridge.Question{Text: fmt.Sprint("Which for ", i), Options: step.options, Multiple: step.multiple})
				s.reply(Ada, card, step.typed)
				w := s.closed(id)
				equal(s, fmt.Sprint("selected in step ", i), fmt.Sprint(w.Answer.Selected), fmt.Sprint(step.want))
				equal(s, fmt.Sprint("words in step ", i), w.Message(), step.typed)
			}
		}},
		{"WhatCannotBePassedOnIsToldAndNeverCostsTheText", private, func(s *scene) {
			id, card := s.ask(free("What is in the log?"))
			s.Send(Post{ReplyTo: &card, File: "a.log"})
			s.Told(Ada, "still open", "a.log: it is empty")
			s.stillOpen(id)
			s.Send(Post{ReplyTo: &card, File: "a.log", Text: "a chart"})
			s.Told(Ada, "saved, but without", "a.log: it is empty")
			equal(s, "text", s.closed(id).Answer.Text, "a chart")
		}},
		{"YesBesideSomethingLeftOutApprovesNothing", private, func(s *scene) {
			id, card := s.ask(yesNo("Ship it?"))
			s.Send(Post{ReplyTo: &card, File: "conditions.pdf", Text: "yes"})
			offer := s.Told(Ada, "still open", "conditions.pdf")
			s.stillOpen(id)
			s.Tap(Ada, offer, "Yes")
			equal(s, "approved", s.closed(id).Approved(), true)
		}},
		{"TapOnYesDoesNotOvertakeANoWhoseImageIsOnItsWay", shared, func(s *scene) {
			id, card := s.ask(yesNo("Ship it?"))
			started, release := s.HangDownloads()
			s.Send(Post{ReplyTo: &card, File: "a.png", Data: []byte(png), Text: "no"})
			started()
			s.Tap(Bob, card, "Yes")
			s.Told(Bob, "an earlier reply")
			release()
			equal(s, "denied", s.closed(id).Denied(), true)
		}},
		{"FirstReplyWinsHoweverLongItsImageTakesAndDelaysNoTap", shared, func(s *scene) {
			id, card := s.ask(free("What do you see?"))
			other, otherCard := s.ask(yesNo("Ship it?"))
			started, release := s.HangDownloads()
			s.Send(Post{ReplyTo: &card, File: "a.png", Data: []byte(png), Text: "first"})
			started()
			s.reply(Bob, card, "second")
			s.Tap(Ada, otherCard, "Yes")
			equal(s, "approved", s.closed(other).Approved(), true)
			release()
			result := s.service.Collect(id)
			equal(s, "answer", result.Answer+" "+string(result.Images[0].Data), "first "+png)
			s.Told(Bob, "Too late")
		}},
	}
}
