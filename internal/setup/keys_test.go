package setup

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels"
)

func TestASavedSecretStaysWithItsHost(t *testing.T) {
	kind := channels.Kind{Captions: channels.Captions{"icon": {PassedOn: true}}, Settings: new(struct {
		Token  string `toml:"token" secret:"true"`
		APIURL string `toml:"api_url"`
		Topic  string `toml:"topic"`
		Icon   string `toml:"icon"`
	})}
	read := func(object string) (k keys) {
		if err := json.Unmarshal([]byte(object), &k); err != nil {
			t.Fatal(err)
		}
		return k.normalized()
	}
	stored := read(`{"type": "chat", "Token": "secret", "api_url": "https://a.example/v1", "proxy": "http://u:p@proxy.example"}`)
	if shown, secrets := stored.split(kind); len(shown) != 1 || shown["api_url"] == nil || strings.Join(secrets, " ") != "token proxy" {
		t.Errorf("a form is shown %s, and the secrets %v", shown, secrets)
	}
	for changes, allowed := range map[string]bool{
		`{"topic": "news"}`:                                true,
		`{"api_url": "https://A.example/v2"}`:              true,
		`{"icon": "https://b.example/i.png"}`:              true,
		`{"proxy": null}`:                                  true,
		`{"api_url": "https://b.example", "token": "new"}`: true,
		`{"api_url": "https://b.example", "token": null}`:  true,

		`{"api_url": "https://b.example"}`:           false,
		`{"API-URL": "https://b.example"}`:           false,
		`{"api_url": "http://a.example/v1"}`:         false,
		`{"api_url": "https://a.example:8443"}`:      false,
		`{"api_url": "https://a.example@b.example"}`: false,
		`{"api_url": "b.example"}`:                   false,
		`{"api_url": null}`:                          false,
		`{"proxy": "http://b.example"}`:              false,
		`{"topic": "https://b.example/news"}`:        false,
		`{"type": "another"}`:                        false,
	} {
		if _, err := stored.edit(kind, read(changes)); (err == nil) != allowed {
			t.Errorf("%s: got %v, want allowed to be %v", changes, err, allowed)
		}
	}
}
