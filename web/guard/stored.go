package guard

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/askbridge/askbridge/bridge/keys"
	"github.com/askbridge/askbridge/web/rest"
)

const (
	// Join is the route that takes an invitation's code from anyone.
	Join = "POST /api/join"
	// RevokeKey is the one route that still replies once its caller's key is revoked, since it may be what did that.
	RevokeKey = "DELETE /api/keys/{name}"
)

// Lookup returns whom a secret stands for, among the config's keys and the stored ones.
// A stored key is read afresh each time, so no node lets in one that another has revoked.
func (g *Guard) Lookup(ctx context.Context, secret string) (rest.Identity, error) {
	return g.lookup(ctx, g.Rules(), secret)
}

func (g *Guard) lookup(ctx context.Context, rules Rules, secret string) (rest.Identity, error) {
	who := rules.Lookup(secret)
	if g.Stored == nil || !strings.HasPrefix(secret, keys.Prefix) || who.Role != rest.Nobody && len(rules.Keys) > 0 {
		return who, nil
	}
	who = rest.Identity{Role: rest.Nobody}
	key, err := g.Stored.Find(ctx, keys.Hash(secret))
	switch {
	case errors.Is(err, keys.ErrNoKey):
		who.Refused = "this server has no such key; get a new one with `askbridge invite` and `askbridge join`, or with `askbridge keys add`"
		return who, nil
	case err != nil:
		return who, err
	case key.Revoked():
		who.Refused = revoked(key)
	case len(rules.Keys) == 0:
		// If the key went on working, nobody would notice that its forwarded port now needs no key.
		who.Refused = "this server has no api_key any more, so anyone at a forwarded port would count as its operator; set one in the server's config"
	default:
		who, err = g.IdentifyStored(ctx, key)
	}
	if who.Refused != "" {
		who.RefusedKey = key.Credential()
	}
	return who, err
}

func revoked(key keys.Key) string {
	if key.Kind == keys.Personal {
		return "the key " + key.Name + " was revoked by " + key.RevokedBy + "; ask an operator for a new one, from the console's Settings or `askbridge keys add`"
	}
	return "the key " + key.Name + " was revoked by " + key.RevokedBy + "; get a new one with `askbridge invite` and `askbridge join`, or with `askbridge keys add`"
}

// handle runs a route. With a stored key, the request ends when that is revoked, and is sent nothing more.
func (g *Guard) handle(w http.ResponseWriter, r *http.Request, route rest.Route, who rest.Identity) {
	if who.Stored != "" && route.Pattern != RevokeKey {
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		defer g.Stored.OnRevoked(who.Stored, cancel)()
		checked := &checkedWriter{ResponseWriter: w, end: cancel, check: func() error {
			key, err := g.Stored.Recheck(context.WithoutCancel(ctx), who.Stored)
			if key.Revoked() {
				return rest.Refusal(http.StatusUnauthorized, "unauthorized", revoked(key))
			}
			return err
		}}
		w, r = checked, r.WithContext(ctx)
		defer g.finish(checked, r)
	}
	if err := route.Handle(w, r, who); err != nil {
		rest.WriteError(w, err)
	}
}

// finish tells the client why its reply was cut off: as a refusal if nothing has been sent, or as a stream's last event.
func (g *Guard) finish(w *checkedWriter, r *http.Request) {
	if r.Context().Err() != nil {
		w.allowed() // The handler may have returned without a write, and so without a check.
	}
	switch {
	case w.refusal == nil:
	case !w.started:
		w.Header().Del("Content-Disposition")
		g.Rules().refuse(w.ResponseWriter, r, w.refusal)
	case strings.HasPrefix(w.Header().Get("Content-Type"), "text/event-stream"):
		rest.EndStream(w.ResponseWriter, w.refusal)
	}
}

// checkedWriter checks the key before each write. A notice of a revocation can be late or lost,
// and an answer or a message that came in that time would otherwise get out.
type checkedWriter struct {
	http.ResponseWriter
	check func() error
	end   context.CancelFunc

	started bool
	// refusal is from the first check that failed. Nothing is written after that.
	refusal error
}

func (w *checkedWriter) allowed() bool {
	if w.refusal == nil {
		if w.refusal = w.check(); w.refusal != nil {
			w.end()
		}
	}
	return w.refusal == nil
}

func (w *checkedWriter) WriteHeader(status int) {
	if w.allowed() {
		w.started = true
		w.ResponseWriter.WriteHeader(status)
	}
}

func (w *checkedWriter) Write(data []byte) (int, error) {
	if !w.allowed() {
		return 0, w.refusal
	}
	w.started = true
	return w.ResponseWriter.Write(data)
}

// FlushError is what [http.ResponseController] flushes with.
func (w *checkedWriter) FlushError() error {
	if w.refusal != nil {
		return w.refusal
	}
	w.started = true
	return http.NewResponseController(w.ResponseWriter).Flush()
}

func (w *checkedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
