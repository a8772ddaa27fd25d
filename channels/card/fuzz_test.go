package card_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/askbridge/askbridge/channels/card"
	"github.com/askbridge/askbridge/channels/channeltest"
)

func FuzzMarkdown(f *testing.F) {
	f.Add(strings.Join(channeltest.Awkward(), ""), uint8(9))
	f.Add("1. a\n   > b\n   ```go\n   c\n\n[d]: <mailto:e@f> 'g'\n![h][d] ~~i~~ <j@k.l> &#10;", uint8(40))
	f.Add("Plain words, and nothing else", uint8(5))
	prose := regexp.MustCompile(`^\pL[\pL,]*( [\pL,]+)*$`)
	link := regexp.MustCompile(`^(https?://|mailto:)[^\s<>|"]+$`)
	f.Fuzz(func(t *testing.T, source string, n uint8) {
		text := card.Markdown(source)
		for i, span := range text {
			obeyed := strings.ContainsFunc(span.Text, func(r rune) bool { return r != '\n' && unicode.IsControl(r) || r == '\u202e' })
			if span.Text == "" || obeyed || !utf8.ValidString(span.Text+span.URL+span.Syntax) || span.URL != "" && !link.MatchString(span.URL) {
				t.Fatalf("span %d is %+q", i, span)
			}
		}
		whole := characters(text)
		if prose.MatchString(source) && whole != source {
			t.Fatalf("prose reads %q", whole)
		}
		want := whole
		if runes := []rune(whole); len(runes) > int(n) {
			want = string(runes[:n]) + "…"
		}
		if got := characters(text.Cut(int(n))); got != want {
			t.Fatalf("cut to %d is %q, want %q", n, got, want)
		}
	})
}

func characters(t card.Text) string {
	var b strings.Builder
	for _, span := range t {
		b.WriteString(span.Text)
	}
	return b.String()
}
