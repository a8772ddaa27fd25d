package bridge

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

// checkQuestion holds a question, and its context, each to the configured length.
func (p Policy) checkQuestion(q Question) error {
	const setting = "limits.question_chars"
	return cmp.Or(
		checkLength("context", strings.TrimSpace(q.Context), p.QuestionChars, setting),
		checkLength("question", strings.TrimSpace(q.Text), p.QuestionChars, setting),
	)
}

// checkAnswer holds what the person typed to the configured length.
func (p Policy) checkAnswer(a Answer) error {
	return checkLength("message", a.Text, p.AnswerChars, "limits.answer_chars")
}

func checkLength(field, text string, limit int, setting string) error {
	if limit == 0 {
		return nil
	}
	if n := utf8.RuneCountInString(text); n > limit {
		return invalid(field, "has %d characters; the most is %d (%s)", n, limit, setting)
	}
	return nil
}
