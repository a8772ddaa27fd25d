package daemon

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/web/client"
)

const bearer = "Bearer "

// keyRenewer reads the config again when the server refuses a key, so that a process which
// is waiting outlives a change of keys. If none works, the refusal says where the key came from.
type keyRenewer struct {
	next http.RoundTripper
	// url is the server's, which may have a path.
	url string
	// cfg is the config that the process started with.
	cfg *configs.Config
	// settings are those that may hold the key, the best first.
	settings []string
	// renewed replaces the client's own key, once there is one that has worked.
	renewed atomic.Pointer[string]
}

// choose returns the best setting that cfg has, and its keys.
func (k *keyRenewer) choose(cfg *configs.Config) (string, configs.Keys) {
	if k.cfg.UsesJoined() {
		return k.chooseJoined(cfg)
	}
	all := cfg.Keys()
	for _, setting := range k.settings {
		if all[setting] != nil {
			return setting, all[setting]
		}
	}
	return "", nil
}

// chooseJoined is choose for a server that was joined. The config's keys are those of this machine's own server,
// and stay here. A person may give their own key in a variable.
func (k *keyRenewer) chooseJoined(cfg *configs.Config) (string, configs.Keys) {
	for _, setting := range k.settings {
		if keys := cfg.Keys()[setting]; keys != nil && setting != "agent_key" && strings.HasPrefix(cfg.Place(setting), "ASKBRIDGE_") {
			return setting, keys
		}
	}
	if cfg.Joined == nil || cfg.Joined.URL != k.url {
		return "", nil
	}
	return "", configs.Keys{cfg.Joined.Key}
}

func (k *keyRenewer) RoundTrip(r *http.Request) (*http.Response, error) {
	once := r.Body != nil && r.GetBody == nil
	if once {
		k.renew(r)
	}
	if key := k.renewed.Load(); key != nil {
		r = withKey(r, *key)
	}
	response, err := k.next.RoundTrip(r)
	refused := func() bool { return err == nil && response.StatusCode == http.StatusUnauthorized }
	if !refused() {
		return response, err
	}

	// Try the keys in the config file, which may have changed since this process started. If the
	// server has rejected that edit, its own copy of the config has the keys in force.
	current, tried := k.cfg, []string{strings.TrimPrefix(r.Header.Get("Authorization"), bearer)}
	for i, load := range []func(configs.Sources) (*configs.Config, error){configs.Load, loadCopy} {
		cfg, loadErr := load(k.cfg.Sources())
		if loadErr != nil {
			continue
		}
		_, keys := k.choose(cfg)
		if i == 0 && keys != nil {
			current = cfg
		}
		for _, key := range keys {
			if once || slices.Contains(tried, key) {
				continue
			}
			response.Body.Close()
			if r, tried = withKey(r, key), append(tried, key); r.GetBody != nil {
				r.Body, _ = r.GetBody() // It is in memory.
			}
			if response, err = k.next.RoundTrip(r); !refused() {
				k.renewed.Store(&key)
				return response, err
			}
		}
	}
	if setting, _ := k.choose(current); setting != "" {
		addToRefusal(response, fmt.Sprintf("; the key that was sent is %s, from %s", setting, current.KeySource(setting)))
	}
	return response, nil
}

// renew finds the key that works ahead of an upload, which can be sent only once.
func (k *keyRenewer) renew(upload *http.Request) {
	check, _ := http.NewRequestWithContext(upload.Context(), http.MethodGet, k.url+"/api/auth-check", nil) // The upload has the same address.
	check.Header.Set("Authorization", upload.Header.Get("Authorization"))
	if response, err := k.RoundTrip(check); err == nil {
		response.Body.Close()
	}
}

func withKey(r *http.Request, key string) *http.Request {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", bearer+key)
	return r
}

// addToRefusal lengthens the message in a refusal's body. A body that is not askbridge's, such as a proxy's, gets one.
func addToRefusal(response *http.Response, more string) {
	refusal := client.Error{Code: "unauthorized", Message: "HTTP 401 from " + response.Request.URL.Host}
	_ = json.NewDecoder(response.Body).Decode(&refusal)
	response.Body.Close()
	refusal.Message += more
	body, _ := json.Marshal(refusal) // It holds plain values.
	response.Body = io.NopCloser(bytes.NewReader(body))
}
