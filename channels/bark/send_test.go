package bark_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/bark"
	"github.com/askbridge/askbridge/channels/bark/barktest"
	"github.com/askbridge/askbridge/channels/channeltest"
)

func openWait() bridge.Wait {
	return bridge.Wait{ID: "wait_1", Status: bridge.Pending, Question: bridge.Question{Text: "Ship it?"}}
}

func TestURLAsPeoplePasteIt(t *testing.T) {
	const key = barktest.DeviceKey
	for _, c := range []struct{ prefix, path, deviceKey string }{
		{"", "/", key + "\n"},
		{"", "/push", key},
		{"", "/" + key, ""},
		{"", "/" + key + "/", key},
		{"", "/" + key + "/推送标题/Body Text?sound=minuet", ""},
		{"/bark", "", key},
		{"/bark", "/" + key + "/Body", ""},
	} {
		phone := barktest.Start(t, barktest.Options{Prefix: c.prefix})
		route := channeltest.Open(t, bark.Open, spec(phone.URL+c.path, settings{"device_key": c.deviceKey}))
		if _, err := route.Channel.Sync(t.Context(), openWait().View(""), bridge.Receipt{}); err != nil || len(phone.All()) != 1 {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestBadSettingNamesItsKey(t *testing.T) {
	for want, keys := range map[string]settings{
		"url must start with":    {"url": "127.0.0.1/" + barktest.DeviceKey},
		"device_key is missing":  {"device_key": ""},
		"is not device_key":      {"url": "http://127.0.0.1/" + barktest.DeviceKey, "device_key": "other"},
		"level must be":          {"level": "loud"},
		"volume must be":         {"volume": 11},
		"icon, sound and group":  {"icon": strings.Repeat("x", 1000)},
		"encryption_key must be": {"encryption_key": "short", "encryption_mode": "gcm"},
		"encryption_mode must":   {"encryption_key": "0123456789abcdef"},
	} {
		_, err := bark.Open(spec("http://127.0.0.1", keys))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), barktest.DeviceKey) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestBasicAuth(t *testing.T) {
	phone := barktest.Start(t, barktest.Options{Username: "ada", Password: "s3cret"})
	post(start(t, spec(phone.URL, settings{"username": "ada", "password": "s3cret"})), bridge.Question{Text: "By keys?"})
	post(start(t, spec(strings.Replace(phone.URL, "//", "//ada:s3cret@", 1), nil)), bridge.Question{Text: "By URL?"})
	if n := len(phone.All()); n != 2 {
		t.Errorf("got %d pushes, want 2", n)
	}
}

func TestWrongCredentialsStopAndSayWhatToFix(t *testing.T) {
	phone := barktest.Start(t, barktest.Options{Username: "ada", Password: "s3cret"})
	for want, keys := range map[string]settings{
		"check username and password":     {"username": "ada", "password": "wrong"},
		"copy it again from the Bark app": {"username": "ada", "password": "s3cret", "device_key": "unknown"},
	} {
		s := start(t, spec(phone.URL, keys))
		if state := s.Synced(s.Post(bridge.Question{Text: "Ship it?"}), name).DeliveryState(name); state != bridge.DeliveryFailed {
			t.Errorf("the delivery is %s", state)
		}
		contains(t, s.Health(name, false).LastError, want)
	}
}

func TestRefusalDecidesWhetherToTryAgain(t *testing.T) {
	for _, c := range []struct {
		fault     barktest.Fault
		says      string
		permanent bool
		pause     time.Duration
	}{
		{barktest.APNsRefusal("BadDeviceToken"), "copy its key again", true, 0},
		{barktest.APNsRefusal("PayloadTooLarge"), "too large", true, 0},
		{barktest.APNsRefusal("ServiceUnavailable"), "ServiceUnavailable", false, 0},
		{barktest.APNsRefusal("TooManyRequests"), "too many", false, 10 * time.Second},
		{barktest.Fault{Status: 429, Header: http.Header{"Retry-After": {"42"}}}, "pause", false, 42 * time.Second},
		{barktest.Fault{Status: 502, Body: "<html>"}, "HTTP 502", false, 0},
		{barktest.Fault{Status: 405}, "url", false, 2 * time.Minute},
		{barktest.Fault{Status: 200, Body: "<html>"}, "not lead to a Bark server", true, 0},
		{barktest.Fault{Status: 308, Header: http.Header{"Location": {"/push"}}}, "final address", true, 0},
	} {
		phone := barktest.Start(t, barktest.Options{})
		phone.Fail(c.fault)
		receipt, err := channeltest.Open(t, bark.Open, spec(phone.URL, nil)).Channel.Sync(t.Context(), openWait().View(""), bridge.Receipt{})

		_, permanent := errors.AsType[*bridge.PermanentError](err)
		var pause time.Duration
		if throttled, ok := errors.AsType[*bridge.ThrottledError](err); ok {
			pause = throttled.After
		}
		if err == nil || !strings.Contains(err.Error(), c.says) || permanent != c.permanent || pause != c.pause || !receipt.Empty() {
			t.Errorf("%+v: permanent %t, pause %s: %v", c.fault, permanent, pause, err)
		}
	}
}

func TestFirstPushStillSoundsAfterAFailure(t *testing.T) {
	phone := barktest.Start(t, barktest.Options{})
	phone.Fail(barktest.Fault{Status: http.StatusInternalServerError})
	s := start(t, spec(phone.URL, nil))
	post(s, bridge.Question{Text: "Ship it?"})
	if !phone.Wait(nil).Sounds() {
		t.Error("the push is silent")
	}
	contains(t, s.Health(name, true).LastError, "HTTP 500")
}

func TestHangEndsWithItsContext(t *testing.T) {
	phone := barktest.Start(t, barktest.Options{})
	phone.Hang()
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := channeltest.Open(t, bark.Open, spec(phone.URL, nil)).Channel.Sync(ctx, openWait().View(""), bridge.Receipt{})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestPushesGoThroughTheProxy(t *testing.T) {
	for _, scheme := range channeltest.ProxySchemes() {
		phone := barktest.Start(t, barktest.Options{})
		proxy := channeltest.StartProxy(t, scheme, phone.URL)
		proxied := spec(proxy.ServiceURL, nil)
		proxied.Proxy = proxy.URL
		start(t, proxied).Post(bridge.Question{Text: "Ship it?"})
		contains(t, phone.Wait(nil).Title, "Ship it?")
	}
}

func TestNoSecretLeaks(t *testing.T) {
	const password, key = "basic-auth-password", "0123456789abcdef"
	t.Run("plain", func(t *testing.T) {
		channeltest.NoLeaks(t, bark.Open, func(url string) settings {
			return settings{"url": url + "/" + barktest.DeviceKey, "username": "ada", "password": password}
		}, barktest.DeviceKey, password, "ada:"+password)
	})
	t.Run("encrypted", func(t *testing.T) {
		channeltest.NoLeaks(t, bark.Open, func(url string) settings {
			return settings{"url": url, "device_key": barktest.DeviceKey, "encryption_key": key, "encryption_mode": "gcm"}
		}, barktest.DeviceKey, key)
	})
}
