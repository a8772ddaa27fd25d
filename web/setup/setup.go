// Package setup serves the routes behind the guided start and the console's set-up
// buttons: pairing a chat, checking a channel and connecting agents. All are an operator's.
package setup

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"net/http"

	"github.com/askbridge/askbridge/web/rest"
)

// Setup holds what the routes need.
type Setup struct {
	Pairings *Pairings
	Agents   Agents
	// Check tries a channel's keys on its service, and says what that confirmed.
	// With no keys, it tries those of the running channel.
	Check func(ctx context.Context, channel string, keys []byte) (string, error)

	SlackManifest, SlackLink string
}

// Routes lists every route.
func (s *Setup) Routes() []rest.Route {
	route := func(pattern string, handle rest.Handler) rest.Route {
		return rest.Route{Pattern: pattern, Allow: rest.Operator, Handle: handle}
	}
	return []rest.Route{
		route("POST /api/channels/{name}/pairing", s.Pairings.start),
		route("POST /api/pairings/{id}/poll", s.Pairings.poll),
		route("GET /api/pairings/{id}/qr.png", s.Pairings.picture),
		route("POST /api/channels/{name}/check", s.check),
		route("GET /api/setup/slack-manifest", s.slackManifest),
		route("POST /api/setup/webhook-secret", webhookSecret),

		route("GET /api/auto-configure-status", localOnly(s.agentStatus)),
		route("POST /api/auto-configure", localOnly(s.configure)),
		route("POST /api/auto-unconfigure", localOnly(s.unconfigure)),
	}
}

// Check is the reply to a channel's check.
type Check struct {
	OK bool `json:"ok"`
	// Message is what was confirmed, or else the cause and the fix.
	Message string `json:"message"`
}

func (s *Setup) check(w http.ResponseWriter, r *http.Request, _ rest.Identity) error {
	keys, err := rest.ReadBody(w, r)
	if err != nil {
		return err
	}
	confirmed, err := s.Check(r.Context(), r.PathValue("name"), keys)
	if err != nil {
		return rest.OK(w, Check{Message: err.Error()})
	}
	return rest.OK(w, Check{OK: true, Message: confirmed})
}

func (s *Setup) slackManifest(w http.ResponseWriter, _ *http.Request, _ rest.Identity) error {
	return rest.OK(w, rest.Object{"link": s.SlackLink, "manifest": s.SlackManifest})
}

func webhookSecret(w http.ResponseWriter, _ *http.Request, _ rest.Identity) error {
	return rest.OK(w, rest.Object{"secret": NewWebhookSecret()})
}

// NewWebhookSecret returns a signing secret in the form of Standard Webhooks.
func NewWebhookSecret() string {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // It never fails.
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}
