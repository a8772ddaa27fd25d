package webhook

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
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

// Whatever the receiver says, its status alone decides, and the error is fit to show.
func FuzzReply(f *testing.F) {
	// A reply may quote a secret, and these two have the shapes of the codes that are kept from one.
	const word, number = "open_sesame", "80417395526"
	f.Add(204, "", "", "")
	f.Add(404, "", "", "channel_is_archived\n")
	f.Add(403, "", "", "bad_"+word)
	f.Add(400, "", "", `{"code":50006,"message":"`+word+`"}`)
	f.Add(429, "1e9", "", "")
	f.Add(503, "Fri, 31 Dec 1999 23:59:59 GMT", "", "<html>")
	f.Add(302, "", "/%zz/"+word, "")
	f.Add(401, "", "", `{"code":`+number+`}`)
	f.Add(500, "", "", "a_"+strings.Repeat("b", 1000))
	f.Fuzz(func(t *testing.T, status int, retryAfter, location, body string) {
		if status < 200 || status > 999 {
			t.Skip()
		}
		c := channeltest.Open(t, Open, channeltest.Spec("ops", channeltest.Settings{
			"url": "https://hooks.example/" + word, "headers": map[string]string{"X-Pin": number},
		})).Channel.(*channel)
		c.client.Transport = channeltest.Reply{Status: status, RetryAfter: retryAfter, Location: location, Body: body}

		w := bridge.Wait{ID: "wait_1", Events: []bridge.Event{{Rev: 1, Type: bridge.EventCreated}}}
		receipt, err := c.Sync(t.Context(), w.View(""), bridge.Receipt{})
		if taken := status < 300; taken != (err == nil) || taken == receipt.Empty() {
			t.Fatalf("HTTP %d gives the receipt %v, and %v", status, receipt, err)
		}
		if err == nil {
			return
		}
		channeltest.FitToShow(t, err, word, number)
		if _, permanent := errors.AsType[*bridge.PermanentError](err); permanent && (status == 429 || status/100 == 5) {
			t.Fatalf("HTTP %d is not tried again: %v", status, err)
		}
	})
}
