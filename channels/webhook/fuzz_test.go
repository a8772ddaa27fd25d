package webhook

import (
	"regexp"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/channeltest"
)

func FuzzDiscordEscape(f *testing.F) {
	f.Add(strings.Join(channeltest.Awkward(), ""))
	f.Add(`\<@1> \://a :://b ||c||`)
	// Discord shows a punctuation mark after a backslash as itself.
	escape := regexp.MustCompile(`\\([[:punct:]])`)
	f.Fuzz(func(t *testing.T, text string) {
		escaped := escapeDiscord(text)
		if shown := escape.ReplaceAllString(escaped, "$1"); shown != text {
			t.Fatalf("%q reads %q", escaped, shown)
		}
		if live := escape.ReplaceAllString(escaped, " "); strings.ContainsAny(live, "\\*_~`|<>[]#@") || strings.Contains(live, "://") {
			t.Fatalf("%q has markup", escaped)
		}
	})
}
