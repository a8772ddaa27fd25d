package card

import (
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// addGrantNote ends the body with what "Allow for this session" covers, and reports whether it did. A card
// has that button only with the whole note, and only beside an Allow. The note stays if the button was tapped.
func (l Layout) addGrantNote(c *Card, v bridge.View) bool {
	s := v.Question.Scope
	if offered := l.Replies && l.LabelLimit > 0 && v.Open() && !c.Partial; s.IsZero() || !offered && !v.Answer.ForSession {
		return false
	}
	note := Join("", Literal(l.Say("grant.covers"), 0), l.Scope(s))
	if s.Command != "" && s.Command == v.Question.Text {
		note = l.withCode("grant.covers_this_command", s.Dir)
	}
	// The note may take half of the room that a body leaves for its status.
	body := Join("\n\n", c.Body, note)
	if l.Limit > 0 && !l.fits(body, l.Limit-l.Limit/statusShare/2) {
		return false
	}
	c.Body = body
	return true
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
