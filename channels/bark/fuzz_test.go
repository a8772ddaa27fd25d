package bark

import (
	"net/url"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/bark/barktest"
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
