package bridge

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/askbridge/askbridge/bridge/mask"
)

// ViewUnder returns what a channel with a plan may show of the agent. It copies each field by name, so a new one stays hidden.
// Its task and its last message count as context.
func (a Agent) ViewUnder(p Plan) Agent {
	v := Agent{ID: a.ID, Name: "#" + a.ID[max(len(a.ID)-6, 0):], Owner: a.Owner, State: a.State, Since: a.Since, Hooks: a.Hooks, Wakes: a.Wakes}
	if p.Detail != DetailLink {
		v.Name, v.Kind, v.Project, v.Branch, v.Host = a.Name, a.Kind, a.Project, a.Branch, a.Host
	}
	if p.Detail == DetailFull {
		v.Task, v.LastMessage = a.Task, a.LastMessage
	}
	if !p.Unmasked {
		v.Task, v.LastMessage = maskable(v.Task), maskable(v.LastMessage)
		mask.Texts(&v.Name, &v.Project, &v.Branch, &v.Task, &v.LastMessage)
	}
	return v
}

// maskable drops the last word of a text that has been cut, since masking would not know a part of a secret for one.
func maskable(text string) string {
	if start, cut := strings.CutSuffix(text, "…"); cut || utf8.RuneCountInString(text) == MaxAgentText {
		return strings.TrimRightFunc(start, func(r rune) bool { return r > ' ' && r < unicode.MaxASCII }) + "…"
	}
	return text
}
