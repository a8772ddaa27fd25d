package api

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/settings"
	"github.com/askbridge/askbridge/web/rest"
)

func (a *API) getSettings(w http.ResponseWriter, r *http.Request, _ rest.Identity) error {
	return a.writeSettings(w, r, nil)
}

// writeSettings replies with the settings in force, and the fields of the request that were not taken.
func (a *API) writeSettings(w http.ResponseWriter, r *http.Request, ignored []string) error {
	stored, err := a.Policy.Settings(r.Context(), settings.General)
	values, configured := settings.Values(stored), new(a.Policy.Policy().Timeout)
	body := rest.Object{
		"ok":                     true,
		settings.TimeoutEnabled:  *cmp.Or(values.Timeout(), configured) > 0,
		settings.TimeoutSeconds:  cmp.Or(values.Duration(settings.TimeoutSeconds), configured).Seconds(),
		settings.ResubmitSeconds: values.Countdown(a.Configured().Countdown).Seconds(),
	}
	a.addWebhook(body, values)
	if len(ignored) > 0 {
		body["ignored"] = ignored
	}
	return reply(w, body, err)
}

// addWebhook is for operators alone: a webhook's URL may be its credential.
func (a *API) addWebhook(body rest.Object, stored settings.Values) {
	hook := stored.Webhook(a.Configured().Webhook)
	body[settings.WebhookURL], body[settings.WebhookEvents] = hook.URL, hook.Events
}

// postSettings takes any of the settings. As in turn-mcp-web, a bad value for one
// of that tool's own is passed over; the reply names it.
func (a *API) postSettings(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	fields, err := rest.ReadObject(w, r)
	if err != nil {
		return err
	}
	changes := settings.Values{}
	var ignored []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		value := trimmed(fields[name])
		switch ok, err := a.checkSetting(name, value); {
		case err != nil:
			return err
		case ok:
			changes[name] = string(value)
		default:
			ignored = append(ignored, name)
		}
	}
	if err := a.enableTimeout(r, changes); err != nil {
		return err
	}
	for name, value := range changes {
		if err := a.Policy.SaveSetting(r.Context(), settings.General, name, value, who.Actor(r)); err != nil {
			return err
		}
	}
	if err := a.Admin.Reload(r.Context()); err != nil {
		return err
	}
	return a.writeSettings(w, r, ignored)
}

// enableTimeout gives a time-out that is being turned on a length, when it has none.
func (a *API) enableTimeout(r *http.Request, changes settings.Values) error {
	if changes[settings.TimeoutEnabled] != "true" || changes[settings.TimeoutSeconds] != "" {
		return nil
	}
	stored, err := a.Policy.Settings(r.Context(), settings.General)
	if *cmp.Or(settings.Values(stored).Duration(settings.TimeoutSeconds), new(a.Policy.Policy().Timeout)) == 0 {
		changes[settings.TimeoutSeconds] = "600"
	}
	return err
}

// trimmed returns a JSON string without the blanks around its text, and any other value as it is.
func trimmed(value json.RawMessage) json.RawMessage {
	var text *string
	if json.Unmarshal(value, &text) == nil && text != nil {
		value, _ = json.Marshal(strings.TrimSpace(*text)) // A string cannot fail.
	}
	return value
}

func (a *API) checkSetting(name string, value json.RawMessage) (ok bool, err error) {
	n, notWhole := strconv.ParseInt(string(value), 10, 64)
	var text string
	isText := value[0] == '"' && json.Unmarshal(value, &text) == nil
	switch name {
	case settings.WebhookURL:
		if text != "" {
			err = a.Admin.CheckWebhook(text)
		}
		return isText, err
	case settings.WebhookEvents:
		return isText, nil
	case settings.TimeoutEnabled:
		return string(value) == "true" || string(value) == "false", nil
	case settings.TimeoutSeconds:
		return notWhole == nil && n >= 0 && n <= int64(bridge.MaxTimeout/time.Second), nil
	case settings.ResubmitSeconds:
		if notWhole != nil || n != 0 && (n < settings.MinCountdown || n > settings.MaxCountdown) {
			return false, bridge.Invalid(name, "must be from 10 to 3600, or 0 for off")
		}
		return true, nil
	default:
		return false, nil
	}
}

// storedTimeouts gives those time-outs that an operator has set, as stored. They
// outrank a client's own config, so a client must tell them from the defaults.
func (a *API) storedTimeouts(w http.ResponseWriter, r *http.Request, _ rest.Identity) error {
	stored, err := a.Policy.Settings(r.Context(), settings.General)
	set := rest.Object{}
	for _, name := range []string{settings.TimeoutEnabled, settings.TimeoutSeconds, settings.ResubmitSeconds} {
		if value, ok := stored[name]; ok {
			set[name] = value
		}
	}
	return reply(w, set, err)
}
