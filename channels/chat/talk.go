package chat

import (
	"context"
	"strings"
)

// chooses reports whether text does nothing but choose among t's choices.
func (t target) chooses(text string, ticks []int) bool {
	if t.wait.Question.IsYesNo() {
		_, decides := t.decides(text)
		return decides
	}
	a := t.typed(text, ticks)
	return a.Text == "" && len(a.Selected) > 0 || len(t.wait.Asking().ChoicesIn(a.Text)) > 0
}

// noteTalk remembers that colleagues have talked under a card with choices, if m is such talk.
func (c *Conversation) noteTalk(ctx context.Context, t target, m Message) error {
	if m.Private || !t.wait.Open() || len(t.wait.Asking().Choices()) == 0 || t.chooses(m.Text, c.ticks(t, m.From)) {
		return nil
	}
	return c.remember(ctx, func(all *memory) bool {
		known := all.Talk[t.wait.ID]
		all.Talk[t.wait.ID] = true
		return !known
	})
}

// mayBeTalk reports whether a reply to a question with options may be meant for a colleague. Once anyone
// has talked, so may a label. A note from someone who has ticked options on their own screen is not.
func (c *Conversation) mayBeTalk(t target, d draft) bool {
	q, m, remembered := t.wait.Question, d.first(), c.memory()
	if m.Private || m.Spoken || d.Assigned || d.empty() || len(t.wait.Asking().Options) == 0 || q.IsYesNo() || len(remembered.Ticks[t.wait.ID][t.screen(m.From)]) > 0 {
		return false
	}
	return remembered.Talk[t.wait.ID] || !t.chooses(d.text(c.account.Limit), c.ticks(t, m.From))
}

// mayBeForColleague reports whether a message that would go to an agent may be talk. A post in a
// thread replies to nobody in particular, so it may be unless its writer has shown otherwise.
func (m Message) mayBeForColleague() bool {
	return !m.Private && !m.Spoken && (strings.HasPrefix(m.Text, "@") || m.inThread() && !m.Addressed)
}
