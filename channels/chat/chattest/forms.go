package chattest

import (
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

func release() bridge.Question {
	return bridge.Question{Text: "Before the release", Steps: []bridge.Step{
		{Header: "Store", Text: "Which store?", Options: []bridge.Option{{Label: "Redis", Description: "Shared by all"}, {Label: "File"}}},
		{Text: "Which checks?", Multiple: true, Options: []bridge.Option{{Label: "Lint"}, {Label: "Test"}, {Label: "Fuzz"}}},
		{Text: "What name?"},
	}}
}

// askForm returns a new form's id and its card.
func (s *scene) askForm(q bridge.Question) (string, Message) {
	s.t.Helper()
	id := s.service.Post(q)
	return id, s.step(id, "Question 1 of")
}

// step returns a form's card once it holds all the fragments and its receipt is stored.
func (s *scene) step(id string, fragments ...string) Message {
	s.t.Helper()
	card := s.Shown(func(m Message) bool {
		for _, fragment := range fragments {
			if !strings.Contains(m.Text, fragment) {
				return false
			}
		}
		return strings.Contains(m.Text, "Before the release") && len(m.Buttons) > 0
	})
	s.service.Synced(id, s.name)
	return card
}

func (s *scene) progress(id string) (said []string) {
	s.t.Helper()
	w, err := s.service.Get(s.t.Context(), id)
	equal(s, "error", err, nil)
	for _, a := range w.Progress.Answers() {
		said = append(said, a.Message())
	}
	return said
}

func forms() []test {
	return []test{
		{"FormStepsOnOneCardWithBackAcrossARestart", private, func(s *scene) {
			id, first := s.askForm(release())
			s.contains(first.Text, "Which store?", "Redis: Shared by all")
			s.Tap(Ada, first, "File")
			second := s.step(id, "Question 2 of 3", "Store → File")
			s.Tick(Ada, second, "Test")
			s.Tap(Ada, second, "Back")
			s.Tap(Ada, s.step(id, "Question 1 of 3", "Store → File"), "Redis")
			second = s.step(id, "Question 2 of 3", "Store → Redis")
			s.restart()
			s.Tick(Ada, second, "Lint")
			s.Tick(Ada, second, "Fuzz")
			s.Tap(Ada, second, "Done")
			s.Tap(Ada, s.step(id, "Question 3 of 3"), "Back")
			s.Tap(Ada, s.step(id, "Question 2 of 3", "Lint, Fuzz"), "Next")
			third := s.step(id, "Question 3 of 3")
			equal(s, "the last step's card", third.ID, first.ID)
			read()
			s.reply(Ada, third, "Heron")
			equal(s, "answer", s.closed(id).Message(), "1. Which store?\nRedis\n\n2. Which checks?\nLint, Fuzz\n\n3. What name?\nHeron")
			s.contains(s.settled(first).Text, "Lint, Fuzz", "Heron")
			s.Command(Ada, "history")
			s.Told(Ada, "• Which store? → Redis\n• Which checks? → Lint, Fuzz\n• What name? → Heron")
		}},
		{"StaleTapNeverLandsOnTheNextStep", private, func(s *scene) {
			q := release()
			q.Steps[1].Multiple = false
			id, first := s.askForm(q)
			s.Tap(Ada, first, "Redis")
			second := s.step(id, "Question 2 of 3")
			s.Tap(Ada, first, "File")
			s.Told(Ada, "changed nothing", "question 2")
			s.Tap(Ada, second, "Test")
			third := s.step(id, "Question 3 of 3")
			s.Tap(Ada, third, "Back")
			s.step(id, "Question 2 of 3")
			s.Tap(Ada, third, "Back")
			s.Told(Ada, "changed nothing", "question 2")
			equal(s, "answers", strings.Join(s.progress(id), "|"), "Redis|Test")
		}},
		{"SecondHalfOfADoubleTapNeverLandsOnTheNextStep", private, func(s *scene) {
			s.timing.DoubleTap = time.Hour
			s.restart()
			q := release()
			q.Steps[1].Multiple = false
			id, first := s.askForm(q)
			s.Tap(Ada, first, "Redis")
			s.Tap(Ada, s.step(id, "Question 2 of 3"), "Lint")
			s.Told(Ada, "only just moved to question 2")
			equal(s, "answers", strings.Join(s.progress(id), "|"), "Redis")
		}},
		{"ReplyWrittenBeforeTheCardMovedIsKept", private, func(s *scene) {
			id, first := s.askForm(release())
			before := time.Now()
			sent := s.reply(Ada, first, "Postgres")
			second := s.step(id, "Question 2 of 3", "Postgres")
			s.Edit(sent, "MySQL")
			s.Told(Ada, "go Back to its question")
			s.Send(Post{ReplyTo: &second, Text: "version 16", At: before})
			offer := s.Told(Ada, "may be for another question", "Which checks?")
			equal(s, "answers", strings.Join(s.progress(id), "|"), "Postgres")

			// Once the card has moved again, the offer no longer holds.
			s.Tap(Ada, second, "Back")
			s.step(id, "Question 1 of 3", "Postgres")
			s.Tap(Ada, offer, "Which checks?")
			s.Told(Ada, "changed nothing")
			equal(s, "answers", strings.Join(s.progress(id), "|"), "Postgres")
		}},
		{"ReplyIsConfirmedWhenSomeoneElseMovedTheForm", shared, func(s *scene) {
			q := release()
			q.Steps = append(q.Steps[:1], q.Steps[2])
			id, first := s.askForm(q)
			s.Tap(Bob, first, "Redis")
			second := s.step(id, "Question 2 of 2")
			read()
			s.reply(Ada, second, "Heron")
			offer := s.Told(Ada, "may be for another question")
			s.stillOpen(id)
			s.Tap(Ada, offer, "What name?")
			w := s.closed(id)
			equal(s, "answer", w.Message(), "1. Which store?\nRedis\n\n2. What name?\nHeron")
			equal(s, "people named", strings.Count(w.ClosedBy.By, ", "), 1)
		}},
		{"FileSentToAStepReachesTheAgentWithTheWhole", private, func(s *scene) {
			q := release()
			q.Steps = []bridge.Step{{Text: "Which log?"}, q.Steps[0]}
			id, first := s.askForm(q)
			s.Send(Post{ReplyTo: &first, File: "build.log", Data: []byte("exit 1")})
			s.Tap(Ada, s.step(id, "Question 2 of 2"), "File")
			w := s.closed(id)
			equal(s, "answer", w.Message(), "1. Which log?\n(attached: build.log)\n\n2. Which store?\nFile")
			equal(s, "files", len(w.Answer.Attachments), 1)
		}},
	}
}
