package channels_test

import (
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/channeltest"
)

func FuzzMarkdown(f *testing.F) {
	f.Add(strings.Join(channeltest.Awkward(), ""), uint8(9))
	f.Add("1. a\n   > b\n   ```go\n   c\n\n[d]: <mailto:e@f> 'g'\n![h][d] ~~i~~ <j@k.l> &#10;", uint8(40))
	f.Add("Plain words, and nothing else", uint8(5))
	prose := regexp.MustCompile(`^\pL[\pL,]*( [\pL,]+)*$`)
	link := regexp.MustCompile(`^(https?://|mailto:)[^\s<>|"]+$`)
	f.Fuzz(func(t *testing.T, source string, n uint8) {
		text := channels.Markdown(source)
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

func characters(t channels.Text) string {
	var b strings.Builder
	for _, span := range t {
		b.WriteString(span.Text)
	}
	return b.String()
}

func FuzzRetryAfter(f *testing.F) {
	now := time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)
	for _, value := range []string{"30", " 0.5 ", "-1", "NaN", "1e99", "86400", now.Add(time.Minute).Format(http.TimeFormat)} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		pause, ok := channels.RetryAfter(value, now)
		if ok != (time.Second <= pause && pause <= time.Hour) {
			t.Fatalf("pause %s, ok %t", pause, ok)
		}
		// The header's two forms, as HTTP defines them.
		var want time.Duration
		if date, err := time.Parse(http.TimeFormat, value); err == nil {
			want = date.Sub(now)
		} else if value != "" && strings.Trim(value, "0123456789") == "" {
			seconds, _ := strconv.ParseUint(value, 10, 32) // the largest, when out of range
			want = time.Duration(seconds) * time.Second
		} else {
			return
		}
		if want = min(max(want, time.Second), time.Hour); pause != want {
			t.Fatalf("pause %s, want %s", pause, want)
		}
	})
}

func FuzzHide(f *testing.F) {
	f.Add("4242:a-B_c", `Post "https://api.example/bot`, `/getMe": EOF`)
	f.Add("p@ss word/1", "proxy says ", "")
	f.Fuzz(func(t *testing.T, secret, before, after string) {
		// No cutting or joining of the text around it can spell a secret that has this in it.
		const core = "S3CR3T"
		if strings.ContainsAny(before+after+secret, "S") {
			t.Skip()
		}
		secret = secret[:len(secret)/2] + core + secret[len(secret)/2:]
		for _, form := range []string{secret, url.QueryEscape(secret), url.PathEscape(secret)} {
			if got := (channels.Secrets{secret}).Hide(before + form + after); strings.Contains(got, core) {
				t.Fatalf("%q shows in %q", secret, got)
			}
		}
	})
}
