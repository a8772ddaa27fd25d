package webhook

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/url"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// turnFormat has what json, slack and discord keep of turn-mcp-web's webhook: the names
// of its events, its headers and its signature.
func turnFormat(keys settings, target *url.URL) format {
	names := map[bridge.EventType]string{}
	for _, t := range []bridge.EventType{
		bridge.EventCreated, bridge.EventExtended, bridge.EventResponded, bridge.EventCanceled,
		bridge.EventTimeout, bridge.EventInterrupted, bridge.EventResolved, bridge.EventNotified, eventReminder,
		// A filter may name this one, but it belongs to no wait and so never comes.
		bridge.EventBusy,
	} {
		names[t] = string(t)
	}
	return format{
		url: target.String(), names: names, defaults: []string{string(bridge.EventCreated), string(eventReminder)},
		sign: func(h http.Header, e event, body []byte) {
			h.Set("X-Turn-Mcp-Event", e.name)
			if keys.Secret != "" {
				mac := hmac.New(sha256.New, []byte(keys.Secret))
				mac.Write(body)
				h.Set("X-Turn-Mcp-Signature", "sha256="+hex.EncodeToString(mac.Sum(nil)))
			}
		},
	}
}

// jsonFormat sends each event as the event stream has it, with a reply link added.
func jsonFormat(spec channels.Spec, keys settings, target *url.URL) format {
	link, hint := programLink(spec, target)
	f := turnFormat(keys, target)
	f.program, f.retry404, f.hint = true, true, hint
	f.body = func(e event) []byte {
		data := e.wait.Describe(e.Event).Payload()
		if e.Type == eventReminder {
			data["reminder"] = e.wait.Reminder
		}
		if e.wait.Withheld != bridge.DetailFull {
			data["withheld"] = withheld(e.wait)
		}
		if files := attachments(e.wait, link); len(files) > 0 {
			data["attachments"] = files
		}
		if replyURL := link(e.wait); replyURL != "" && e.snapshot().Open() {
			data["replyUrl"] = replyURL
		}
		return marshal(struct {
			Type string         `json:"type"`
			TS   string         `json:"ts"`
			Data map[string]any `json:"data"`
		}{e.name, e.time(), data})
	}
	return f
}
