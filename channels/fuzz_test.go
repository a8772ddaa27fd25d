package channels_test

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/channels"
)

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
