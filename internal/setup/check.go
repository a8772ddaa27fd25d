package setup

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/internal/jsonarg"
	"github.com/askbridge/askbridge/web/rest"
)

const checkTimeout = 15 * time.Second

// Check is the reply to a channel's check.
type Check struct {
	OK bool `json:"ok"`
	// Message is what was confirmed, or else the cause and the fix.
	Message string `json:"message"`
}

// CheckRoute tries a channel's settings on its service, if that can be done unseen, and says what it confirmed.
// With listen, it also refuses an account that another program listens to. Pass false where askbridge itself may be listening.
func CheckRoute(ctx context.Context, route bridge.Route, listen bool) (confirmed string, err error) {
	confirmed = "its settings are valid; only a message can try them"
	if checker, ok := route.Channel.(channels.Checker); ok {
		ctx, cancel := context.WithTimeout(ctx, checkTimeout)
		defer cancel()
		confirmed, err = checker.Check(ctx)
	}
	if checker, ok := route.Listener.(channels.InUseChecker); ok && listen && err == nil {
		ctx, cancel := context.WithTimeout(ctx, checkTimeout)
		defer cancel()
		err = checker.CheckInUse(ctx)
	}
	return confirmed, err
}

// ShareAccount reports whether two routes listen to the same account.
func ShareAccount(a, b bridge.Route) bool {
	return a.Listener != nil && b.Listener != nil && a.Listener.Name() == b.Listener.Name()
}

func (s *Setup) check(w http.ResponseWriter, r *http.Request, _ rest.Identity) error {
	keys, err := rest.ReadBody(w, r)
	if err != nil {
		return err
	}
	confirmed, err := s.checkChannel(r.Context(), r.PathValue("name"), keys)
	if err != nil {
		return rest.OK(w, Check{Message: err.Error()})
	}
	return rest.OK(w, Check{OK: true, Message: confirmed})
}

// checkChannel tries the given keys or, with none, those of the running channel.
func (s *Setup) checkChannel(ctx context.Context, name string, keys []byte) (string, error) {
	var route bridge.Route
	running := s.Channels.Running()
	object, err := jsonarg.Object(keys)
	if len(object) > 0 {
		route, err = s.Channels.Draft(name, keys)
	} else if i := slices.IndexFunc(running, func(r bridge.Route) bool { return r.Name == name }); i >= 0 {
		route = running[i]
	}
	if err != nil {
		return "", err
	} else if route.Channel == nil {
		return "", errors.New("this server has no such channel")
	}
	// The channel that this one replaces may have the same account under an older token.
	ours := slices.ContainsFunc(running, func(r bridge.Route) bool { return ShareAccount(r, route) || r.Name == name && r.Type == route.Type })
	return CheckRoute(ctx, route, !ours)
}
