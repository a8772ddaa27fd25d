// Package fit brings what an agent wrote within askbridge's limits, where refusing it is
// no option: the tools that askbridge replaces take any text, and so do agents' hooks.
package fit

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/askbridge/askbridge/bridge"
)

const cutMark = "..."

// Cut returns s, or its first n characters and a mark that there were more.
func Cut(s string, n int) string {
	if kept := bridge.Head(s, n); kept != s {
		return kept + cutMark
	}
	return s
}

// Question brings q's text and options within the limits. Blank and repeated options go.
// Those that cannot be buttons are listed after the context, and whatever is still too long is cut.
func Question(q bridge.Question) bridge.Question {
	given, seen := q.Options, map[string]bool{}
	var listed strings.Builder
	room := bridge.MaxText
	q.Options = nil
	for _, option := range given {
		size := utf8.RuneCountInString(option)
		switch {
		case strings.TrimSpace(option) == "" || seen[option]:
		case q.YesNo || len(q.Options) == bridge.MaxOptions || room-size < bridge.MaxText/2:
			listed.WriteString("\n- " + option)
		default:
			q.Options, room = append(q.Options, option), room-size
		}
		seen[option] = true
	}
	if listed.Len() > 0 {
		q.Context = strings.TrimLeft(q.Context+"\n"+listed.String(), "\n")
	}
	q.Multiple = q.Multiple && len(q.Options) > 0
	recommended := q.Recommended
	q.Recommended = slices.DeleteFunc(slices.Clone(q.Options), func(option string) bool { return !slices.Contains(recommended, option) })

	for _, text := range []*string{&q.Text, &q.Context} {
		if utf8.RuneCountInString(*text) > room {
			*text = bridge.Head(Cut(*text, max(room-len(cutMark), 0)), room)
		}
		room -= utf8.RuneCountInString(*text)
	}
	return q
}
