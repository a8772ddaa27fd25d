package channels

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Escape writes & < and > as entities, which is all that Slack and a desktop's markup need.
func Escape(s string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(s)
}

// UTF16Len returns the length of s in UTF-16 units, the strictest way in which a chat service counts.
func UTF16Len(s string) (n int) {
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}

// Shorten returns s as one line of at most limit UTF-16 units, ending in an ellipsis if it was cut.
func Shorten(s string, limit int) string {
	s = strings.Join(strings.Fields(Clean(s)), " ")
	if UTF16Len(s) <= limit {
		return s
	}
	for i, r := range s {
		if limit -= utf16.RuneLen(r); limit < 1 {
			return strings.TrimSpace(s[:i]) + "…"
		}
	}
	return s
}

// Clean makes s read the same everywhere. Services drop or obey control characters,
// and a direction override can disguise a command, so each becomes a visible mark.
func Clean(s string) string {
	s = strings.ReplaceAll(s, "\r\n", "\n")
	s = strings.ReplaceAll(s, "\t", "    ")
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n', r == '\r', r == '\u2028', r == '\u2029':
			return '\n'
		case unicode.IsControl(r), '\u202a' <= r && r <= '\u202e', '\u2066' <= r && r <= '\u2069':
			return utf8.RuneError
		}
		return r
	}, s)
}

// Pattern returns a regular expression that is compiled when first used. The binary
// is also the stdio process, which uses no channel and should not pay for one.
func Pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
