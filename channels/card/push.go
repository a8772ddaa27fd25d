package card

import (
	"cmp"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// PushLayout returns the layout of a push to a phone, which a tap opens as v's reply page or its card in a chat. It has no limit yet.
func PushLayout(s channels.Spec, v bridge.View) Layout {
	l := Layout{Language: s.Language, Page: s.Page(v, v.Status == bridge.Notified)}
	l.Page.OnTap = true
	l.Hint = l.Say("hint.console")
	if l.Page.Answers {
		l.Hint = l.Say("hint.tap")
	}
	if v.Chat.URL != "" {
		l.Page.URL, l.Hint = v.Chat.URL, l.Say("hint.tap_chat", v.Chat.Service)
	}
	if l.Page.URL != "" {
		l.CutNote = l.Say("cut.tap")
	}
	return l
}

// UnderTitle returns the card as the plain text that a push shows below Title. It is never empty.
func (c Card) UnderTitle(open bool) string {
	// A short question is all in the title, and need not be read twice.
	body := strings.Trim(strings.TrimPrefix(c.Body.Plain()+"\n", c.Title+"\n"), "\n")
	if open {
		return cmp.Or(joinStrings("\n\n", body, c.Status.Plain()), c.Title)
	}
	// A lock screen shows only the first lines, and the outcome is the news.
	return cmp.Or(joinStrings("\n\n", c.Status.Plain(), body), c.Title)
}
