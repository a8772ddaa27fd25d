package api

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/askbridge/askbridge/web/client"
	"github.com/askbridge/askbridge/web/guard"
	"github.com/askbridge/askbridge/web/rest"
)

// healthTimeout keeps a store that hangs from making the server look absent.
const healthTimeout = time.Second

func (a *API) health(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	ctx, cancel := context.WithTimeout(r.Context(), healthTimeout)
	defer cancel()
	// These fields stand in for those of client.Health, so that they can be left out.
	var body struct {
		client.Health
		Sessions *int `json:"activeSessions,omitempty"`
		Open     *int `json:"pendingWaits,omitempty"`
		Closed   *int `json:"historyCount,omitempty"`
	}
	counts, err := a.Archive.Counts(ctx)
	err = cmp.Or(err, a.Records.Check(ctx))
	policy := a.Policy.Policy()
	counted := who.SeesAll(policy)
	if err == nil && !counted && who.GetsCounts(policy) {
		counts, err = a.Archive.CountsFor(r.Context(), who.Caller("")) // It scans the history, which may take longer.
		counted = true
	}
	if counted {
		body.Sessions, body.Open, body.Closed = &counts.Sessions, &counts.Open, &counts.Closed
	}
	body.Health = client.Health{OK: err == nil, Name: "askbridge", Version: a.Server.Version, StoreID: a.StoreID, Access: a.access()}
	if err != nil {
		return rest.Reply(w, http.StatusServiceUnavailable, body)
	}
	return rest.OK(w, body)
}

func (a *API) access() client.Access {
	keys := a.Guard.Rules().Keys
	has := func(role rest.Role) bool {
		return slices.ContainsFunc(keys, func(k guard.Key) bool { return k.Role == role })
	}
	return client.Access{RequireAPIKey: len(keys) > 0, HasOperatorKey: has(rest.Operator), HasViewerKey: has(rest.Viewer), VerbatimReplies: true}
}

func (a *API) publicConfig(w http.ResponseWriter, _ *http.Request, _ rest.Identity) error {
	policy := a.Policy.Policy()
	timeout := *cmp.Or(policy.SetTimeout, &policy.Timeout)
	return rest.OK(w, struct {
		client.Access
		MCPPath               string `json:"mcpPath"`
		EventLogEnabled       bool   `json:"eventLogEnabled"`
		WaitHistoryMaxItems   int    `json:"waitHistoryMaxItems"`
		TimeoutEnabled        bool   `json:"timeoutEnabled"`
		DefaultTimeoutSeconds int64  `json:"defaultTimeoutSeconds"`
	}{
		Access: a.access(), MCPPath: a.MCPPath, EventLogEnabled: true,
		TimeoutEnabled: timeout > 0, DefaultTimeoutSeconds: int64(timeout.Seconds()),
	})
}

func (a *API) authCheck(w http.ResponseWriter, _ *http.Request, who rest.Identity) error {
	body := rest.Object{"role": who.Role.String()}
	if who.Person != "" {
		body["person"] = who.Person
	} else if who.Owner != "" {
		body["owner"] = who.Owner
	}
	return rest.OK(w, body)
}

func (a *API) server(w http.ResponseWriter, _ *http.Request, who rest.Identity) error {
	server := a.Server
	server.PublicURL, server.ConfigError = a.Guard.Rules().PublicURL, a.Admin.ConfigError()
	if server.ConfigError != "" && !who.SeesAll(a.Policy.Policy()) {
		server.ConfigError = "the server's config has a mistake; an operator can see it with `askbridge status`"
	}
	return rest.OK(w, server)
}

func (a *API) stop(w http.ResponseWriter, _ *http.Request, who rest.Identity) error {
	if !who.Local {
		return rest.Refusal(http.StatusForbidden, "forbidden-remote", "a server can be stopped only from its own machine")
	}
	defer a.Stop()
	return rest.OK(w, rest.Object{"ok": true})
}
