package bark

import (
	"errors"
	"net/url"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/bark/barktest"
	"github.com/askbridge/askbridge/channels/channeltest"
)

// Whatever is pasted, pushes go to the host in it, and the key is in neither their address nor an error.
func FuzzPastedURL(f *testing.F) {
	f.Add("https://api.day.app/", "/Title/Body?sound=bell", true)
	f.Add(" http://u:p@[::1]:8080/bark/", "/push", false)
	f.Fuzz(func(t *testing.T, before, after string, alsoAsKey bool) {
		pasted := settings{URL: before + barktest.DeviceKey + after}
		if alsoAsKey {
			pasted.DeviceKey = barktest.DeviceKey
		}
		s, err := pasted.server()
		if err != nil {
			if strings.Contains(err.Error(), barktest.DeviceKey) {
				t.Fatalf("the error has the key: %v", err)
			}
			return
		}
		given, _ := url.Parse(strings.TrimSpace(pasted.URL))
		used, err := url.Parse(s.base + "push")
		if err != nil || used.Scheme != given.Scheme || used.Host != given.Host || used.User != nil || used.RawQuery != "" {
			t.Fatalf("pushes go to %q: %v", s.base, err)
		}
		if route, ok := strings.CutSuffix(used.Path, "/push"); !ok || s.deviceKey == "" || strings.Contains(route+"/", "/"+s.deviceKey+"/") {
			t.Fatalf("pushes go to %q with the key %q", s.base, s.deviceKey)
		}
	})
}

// Whatever the server says, only its own word for success counts as one, and the error is fit to show.
func FuzzReply(f *testing.F) {
	const password = "correct horse"
	f.Add(200, "", "", `{"code":200,"message":"success"}`)
	f.Add(200, "", "", "<html>")
	f.Add(429, "1e9", "", "")
	f.Add(302, "", "/%zz/KEY", "")
	f.Add(400, "", "", `{"message":"failed to get device token: KEY"}`)
	f.Add(500, "soon", "", `{"message":"push failed: KEY\n\u001b[2J`+strings.Repeat("long ", 200)+`"}`)
	f.Add(503, "", "", `{"message":"correct horse at https://bark.example/KEY"}`)
	f.Add(500, "", "", `{"message":"correct\nhorse"}`)
	f.Fuzz(func(t *testing.T, status int, retryAfter, location, body string) {
		if status < 200 || status > 999 {
			t.Skip()
		}
		quote := strings.NewReplacer("KEY", barktest.DeviceKey).Replace
		body = quote(body)
		c := channeltest.Open(t, Open, channeltest.Spec("iphone", channeltest.Settings{
			"url": "https://bark.example", "device_key": barktest.DeviceKey, "username": "ada", "password": password,
		})).Channel.(*channel)
		c.client.Transport = channeltest.Reply{Status: status, RetryAfter: quote(retryAfter), Location: quote(location), Body: body}

		if _, err := c.Check(t.Context()); err != nil {
			channeltest.FitToShow(t, err, barktest.DeviceKey, password)
		}
		receipt, err := c.Sync(t.Context(), bridge.Wait{ID: "wait_1", Status: bridge.Pending}.View(""), bridge.Receipt{})
		if err == nil {
			if status != 200 || !strings.Contains(body, "200") || receipt.Empty() {
				t.Fatalf("HTTP %d with %q counts as sent, with the receipt %v", status, body, receipt)
			}
			return
		}
		channeltest.FitToShow(t, err, barktest.DeviceKey, password)
		if _, permanent := errors.AsType[*bridge.PermanentError](err); !receipt.Empty() || permanent && status == 429 {
			t.Fatalf("HTTP %d gives the receipt %v, and %#v", status, receipt, err)
		}
	})
}
