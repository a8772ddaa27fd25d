package chat

import (
	"slices"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// quotation matches a line that quotes.
var quotation = channels.Pattern(`(?m)^>.*$`)

// decides returns whether text is a yes or a no to t's question, and which.
func (t target) decides(text string) (yes, ok bool) {
	q, a := t.wait.Question, t.typed(text, nil)
	if label, isLabel := q.Choice(a.Text); isLabel {
		a.Selected = []string{label}
	}
	return q.Approves(a.Selected), len(a.Selected) > 0
}

// whyLeftOpen returns why a draft leaves a yes-or-no wait open, or "" if it may settle it.
func (c *Conversation) whyLeftOpen(t target, d draft, problems []string) string {
	if !t.wait.Open() || !t.wait.Question.IsYesNo() || d.empty() {
		return ""
	}
	text := d.text(c.account.Limit)
	yes, decides := t.decides(text)
	quotedYes, _ := t.decides(quotation().ReplaceAllString(text, ""))
	var why string
	switch shared := !d.first().Private; {
	case yes && len(problems) > 0:
		// What is missing may have qualified the yes.
		why = notSent(t.Route, problems)
	case yes && c.followedByNo(t, d):
		why = t.Say("chat.yes_then_no")
	case quotedYes && !yes:
		why = t.Say("chat.yes_with_quote")
	case shared && !decides && slices.ContainsFunc(t.wait.Quorum.Votes, func(v bridge.Vote) bool { return v.User == d.first().From.ID }):
		why = t.Say("chat.yes_still_counts")
	case shared && !decides:
		why = t.Say("chat.neither_yes_nor_no")
	case shared && yes && c.memory().Talk[t.wait.ID]:
		why = t.Say("chat.only_button_approves")
	default:
		return ""
	}
	return why + "\n\n" + t.Card(t.view()).Title
}

// followedByNo reports whether d's writer has also said no to t, in a message that is waiting behind d.
func (c *Conversation) followedByNo(t target, d draft) bool {
	return slices.ContainsFunc(c.memory().Drafts, func(later draft) bool {
		if later.WaitID != d.WaitID || later.first().From.ID != d.first().From.ID {
			return false
		}
		yes, decides := t.decides(later.text(c.account.Limit))
		return decides && !yes
	})
}
