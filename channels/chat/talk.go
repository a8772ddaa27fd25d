package chat

import "context"

// decides returns whether text is a yes or a no to t's question, and which.
func (t target) decides(text string) (yes, ok bool) {
	q, a := t.wait.Question, t.typed(text, nil)
	if label, isLabel := q.Choice(a.Text); isLabel {
		a.Selected = []string{label}
	}
	return q.Approves(a.Selected), len(a.Selected) > 0
}

// noteTalk remembers that colleagues have talked under a yes-or-no card, if m is such talk.
func (c *Conversation) noteTalk(ctx context.Context, t target, m Message) error {
	if m.Private || !t.wait.Open() || !t.wait.Question.IsYesNo() {
		return nil
	}
	if _, ok := t.decides(m.Text); ok {
		return nil
	}
	return c.remember(ctx, func(all *memory) bool {
		known := all.Talk[t.wait.ID]
		all.Talk[t.wait.ID] = true
		return !known
	})
}

// onlyButtons returns why a draft leaves a yes-or-no wait open, or "" if it may settle it.
func (c *Conversation) onlyButtons(t target, d draft, problems []string) string {
	if !t.wait.Open() || !t.wait.Question.IsYesNo() || d.empty() {
		return ""
	}
	yes, decides := t.decides(d.text(c.account.Limit))
	problems = append(d.leftOut(), problems...)
	var why string
	switch shared := !d.first().Private; {
	case yes && len(problems) > 0:
		// What is missing may have qualified the yes.
		why = notSent(t.Route, problems)
	case shared && !decides:
		why = t.say("chat.neither_yes_nor_no")
	case shared && yes && c.memory().Talk[t.wait.ID]:
		why = t.say("chat.only_button_approves")
	default:
		return ""
	}
	return why + "\n\n" + t.Card(t.view()).Title
}
