package card

import (
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// offersGrant reports whether the card has a button for "Allow for this session", unless it turns out to be partial.
func (l Layout) offersGrant(v bridge.View) bool {
	return l.Replies && l.LabelLimit > 0 && v.Open() && v.Whole() && !v.Question.Scope.IsZero()
}

// grantNote says what that button covers. It stays on the card if it was tapped.
func (l Layout) grantNote(v bridge.View) Text {
	s := v.Question.Scope
	switch {
	case s.IsZero() || !l.offersGrant(v) && !v.Answer.ForSession:
		return nil
	case s.Command != "" && s.Command == v.Question.Text:
		return l.withCode("grant.covers_this_command", s.Dir)
	default:
		return Join("", Literal(l.Say("grant.covers"), 0), l.Scope(s))
	}
}

// Scope says what a grant covers.
func (l Layout) Scope(s bridge.Scope) Text {
	if s.File != "" {
		return l.withCode("grant.file", s.File)
	}
	return l.withCode("grant.command", s.Command, s.Dir)
}

// withCode is Say, with each value set as code. The text takes its values in their order.
func (l Layout) withCode(id string, values ...string) (text Text) {
	const mark = "\x00"
	marks := make([]any, len(values))
	for i := range marks {
		marks[i] = mark
	}
	for i, words := range strings.Split(l.Say(id, marks...), mark) {
		if text = append(text, Literal(words, 0)...); i < len(values) {
			text = append(text, Literal(values[i], Code)...)
		}
	}
	return text
}
