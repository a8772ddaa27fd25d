package setup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/internal/jsonarg"
	"github.com/askbridge/askbridge/web/rest"
)

// startPairing returns a link that makes whoever opens it a new channel's one person.
func (s *Setup) startPairing(w http.ResponseWriter, r *http.Request, _ rest.Identity) error {
	given, err := rest.ReadObject(w, r)
	if err != nil {
		return err
	}
	var typeName string
	_ = json.Unmarshal(given["type"], &typeName) // Without a name, no kind is found.
	name, kind := r.PathValue("name"), s.Kinds.Find(strings.ToLower(strings.TrimSpace(typeName)))
	found := slices.Sorted(maps.Keys(kind.PairKeys))
	switch {
	case kind.Pair == nil:
		pairable := slices.DeleteFunc(slices.Clone(s.Kinds), func(k channels.Kind) bool { return k.Pair == nil })
		return &bridge.InvalidError{Field: "type", Rule: "must be one that pairs: " + strings.Join(pairable.Names(), ", ")}
	case slices.ContainsFunc(found, func(key string) bool { return given[key] != nil }):
		return &bridge.InvalidError{Field: strings.Join(found, " and "), Rule: "are what pairing finds out; leave them out"}
	}

	old, err := s.Channels.StoredChannel(r.Context(), name)
	if err != nil {
		return err
	}
	var link channels.Pairing
	route, err := s.Channels.Draft(name, withKeys(given, kind.PairKeys, map[string]any{"enabled": true}))
	if err == nil {
		link, err = kind.Pair(r.Context(), route, s.HasWait)
	}
	if err != nil {
		return &bridge.InvalidError{Field: "channel", Rule: fmt.Sprint("cannot be paired: ", err)}
	}
	if err := s.checkUnused(r.Context(), route, link.Bot); err != nil {
		return err
	}
	// An earlier pairing is dropped first, or the check would take it for another program.
	view := s.pairings.add(route.Listener.Name(), link, func(ctx context.Context, hold time.Duration, by bridge.Actor) (string, error) {
		if err := s.checkUnused(ctx, route, link.Bot); err != nil {
			return "", &bridge.PermanentError{Err: err}
		}
		person, keys, err := link.Poll(ctx, hold)
		if keys == nil || errors.Is(context.Cause(ctx), errEnded) {
			return "", err
		}
		err = s.Channels.ReplaceChannel(context.WithoutCancel(ctx), name, old, withKeys(given, keys), by)
		if errors.Is(err, bridge.ErrConflict) {
			return "", &bridge.PermanentError{Err: errors.New("someone else has saved a channel of this name meanwhile; pair again under another")}
		} else if err != nil {
			return "", err
		}
		return person, nil
	})
	switch err := link.CheckInUse(r.Context()); {
	case errors.Is(err, channels.ErrInUse):
		return rest.Refusal(http.StatusConflict, "bot-in-use", err.Error())
	case err != nil:
		return rest.Refusal(http.StatusBadGateway, "channel-failed", err.Error())
	}
	return rest.Reply(w, http.StatusCreated, view)
}

// withKeys returns a JSON object of the given keys, with more set over them.
func withKeys(given jsonarg.Fields, more ...map[string]any) []byte {
	all := map[string]any{}
	for key, value := range given {
		all[key] = value
	}
	for _, keys := range more {
		maps.Copy(all, keys)
	}
	object, _ := json.Marshal(all) // These are plain values.
	return object
}

// checkUnused refuses an account that a running channel listens to, since pairing would take that channel's answers.
func (s *Setup) checkUnused(ctx context.Context, draft bridge.Route, bot string) error {
	for _, route := range s.Channels.Running() {
		if !ShareAccount(route, draft) {
			continue
		}
		code := "bot-in-use"
		if route.Name == draft.Name || route.BotOf == draft.Name {
			// A channel whose token has been revoked hears nothing, and pairing is how it gets the new one.
			if _, err := CheckRoute(ctx, route, false); errors.As(err, new(*bridge.PermanentError)) {
				continue
			}
			code = "already-paired"
		}
		return rest.Refusal(http.StatusConflict, code, fmt.Sprintf("%s already serves the channel %s; to pair it anew, remove that channel first", bot, route.Name))
	}
	return nil
}
