package setup

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/rest"
)

// Stored is a stored channel as a form may show it.
type Stored struct {
	Type string `json:"type"`
	// Version changes with the keys.
	Version string `json:"version"`
	// Keys holds those that are no secret, and Secrets names the others that are set.
	Keys    keys     `json:"keys"`
	Secrets []string `json:"secrets"`
}

func version(stored []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(stored)) }

// load returns a stored channel's JSON, and the keys in it.
func (s *Setup) load(ctx context.Context, name string) ([]byte, keys, error) {
	stored, err := s.Channels.StoredChannel(ctx, name)
	if err != nil {
		return nil, nil, err
	} else if stored == nil {
		return nil, nil, rest.Refusal(http.StatusNotFound, "channel-not-found", "no such channel was added here, or it has been removed; one in the config file is changed there")
	}
	var all keys
	err = json.Unmarshal(stored, &all)
	return stored, all.normalized(), err
}

func (s *Setup) showChannel(w http.ResponseWriter, r *http.Request, _ rest.Identity) error {
	stored, all, err := s.load(r.Context(), r.PathValue("name"))
	if err != nil {
		return err
	}
	kind := s.Kinds.Find(all.kind())
	shown, secrets := all.split(kind)
	return rest.OK(w, Stored{Type: kind.Name, Version: version(stored), Keys: shown, Secrets: secrets})
}

// addChannel stores a channel that passes its check, under a name that is free.
func (s *Setup) addChannel(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var body struct {
		Name string `json:"name"`
		Keys keys   `json:"keys"`
	}
	if err := rest.ReadJSON(w, r, &body); err != nil {
		return err
	}
	if stored, err := s.Channels.StoredChannel(r.Context(), body.Name); err != nil {
		return err
	} else if stored != nil {
		return conflict(nil)
	}
	return s.store(w, r, who, body.Name, nil, body.Keys, true)
}

// editChannel changes the keys that are given, and removes those that are null.
func (s *Setup) editChannel(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var body struct {
		Version string `json:"version"`
		Keys    keys   `json:"keys"`
	}
	if err := rest.ReadJSON(w, r, &body); err != nil {
		return err
	}
	name, changes := r.PathValue("name"), body.Keys.normalized()
	stored, old, err := s.load(r.Context(), name)
	switch {
	case err != nil:
		return err
	case body.Version == "":
		return bridge.Invalid("version", "is required")
	case body.Version != version(stored):
		return conflict(stored)
	}
	edited, err := old.edit(s.Kinds.Find(old.kind()), changes)
	if err != nil {
		return err
	}
	return s.store(w, r, who, name, stored, edited, !bytes.Equal(old[proxyKey], edited[proxyKey]))
}

// store saves a channel in place of old. Unless mustCheck is set, it spares the service a check of
// keys that are in use already, so quiet hours can be changed during an outage.
func (s *Setup) store(w http.ResponseWriter, r *http.Request, who rest.Identity, name string, old []byte, all keys, mustCheck bool) error {
	object, _ := json.Marshal(all) // It was read from JSON.
	draft, err := s.Channels.Draft(name, object)
	if err != nil {
		return rest.Refusal(http.StatusBadRequest, "invalid-channel", err.Error())
	}
	inUse := slices.ContainsFunc(s.Channels.Running(), func(r bridge.Route) bool { return r.Name == name && r.Digest == draft.Digest })
	if draft.Channel != nil && (mustCheck || !inUse) {
		if _, err := s.checkChannel(r.Context(), name, object); err != nil {
			return rest.Refusal(http.StatusBadGateway, "channel-failed", err.Error())
		}
	}
	if err := s.replace(r.Context(), name, old, object, who.Actor(r)); err != nil {
		return err
	}
	return rest.OK(w, rest.Object{"ok": true})
}

// replace stores a channel's keys, unless someone else has changed them from old.
func (s *Setup) replace(ctx context.Context, name string, old, object []byte, by bridge.Actor) error {
	err := s.Channels.ReplaceChannel(ctx, name, old, object, by)
	if errors.Is(err, bridge.ErrConflict) {
		return conflict(old)
	}
	return err
}

// conflict refuses a change that expected to find old.
func conflict(old []byte) error {
	if old == nil {
		return rest.Refusal(http.StatusConflict, "name-taken", "a channel has that name already; choose another, or edit that one")
	}
	return rest.Refusal(http.StatusConflict, "channel-changed", "someone else has changed this channel meanwhile, so nothing was saved; read it again first")
}
