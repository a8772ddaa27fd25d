// Package keys holds the keys that are made while askbridge runs, and the invitations that make them.
// All nodes share them. Only hashes are stored, and nothing is cached, so a revocation holds at once.
package keys

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
	"github.com/askbridge/askbridge/bridge/records"
)

// Group is the group of stored settings that holds each Key, by its hash.
const Group = "keys"

// The kinds of document. One of nameKind maps a name to the hash of the live key that has it.
const (
	keyKind        = "settings:" + Group
	nameKind       = "key-name"
	invitationKind = "invitation"
)

// What the event log says of keys.
const (
	EventAdded   bridge.EventType = "key_added"
	EventRevoked bridge.EventType = "key_revoked"
	EventInvited bridge.EventType = "invite_made"
)

// ErrNoKey means that no such key is stored.
var ErrNoKey = errors.New("no such key; `askbridge keys` lists them")

var errNameTaken = bridge.Invalid("name", "is another key's; choose another, or revoke that key first")

// Ring is the stored keys.
type Ring struct {
	store *records.Store
	log   *run.Logger

	// revoked wakes Run.
	revoked run.Signal
	mu      sync.Mutex
	// users maps each callback of OnRevoked to the hash of the key that it watches.
	users map[*func()]string
}

// New returns the keys in a store. Notice must be told of the store's writes.
func New(store *records.Store, log *run.Logger) *Ring {
	return &Ring{store: store, log: log, revoked: run.NewSignal(), users: map[*func()]string{}}
}

// NewSecret returns a secret for a stored key.
func NewSecret() string { return Prefix + rand.Text() }

// Add makes a key, and returns its secret, which cannot be had again.
func (r *Ring) Add(ctx context.Context, spec Spec, by bridge.Actor) (_ Key, secret string, err error) {
	if spec.Name == "" {
		return Key{}, "", bridge.Invalid("name", "is required")
	}
	secret = NewSecret()
	key := newKey(spec, Hash(secret), by)
	if err = spec.Check(); err == nil {
		err = r.create(ctx, key, by)
	}
	if errors.Is(err, bridge.ErrConflict) {
		err = errNameTaken
	}
	return key, secret, err
}

func newKey(spec Spec, hash string, by bridge.Actor) Key {
	return Key{Spec: spec, Hash: hash, ID: strings.ToLower(rand.Text()[:8]), CreatedBy: by.By, CreatedAt: run.Now()}
}

// create stores a key under a name that is free. The swaps in more are part of the same write.
func (r *Ring) create(ctx context.Context, key Key, by bridge.Actor, more ...bridge.Swap) error {
	swaps, logged := append([]bridge.Swap{{Kind: keyKind, Name: key.Hash, New: encode(key)}}, more...), []bridge.LogEntry{}
	// An import also brings the records of revoked keys, which have no name and give no access.
	if !key.Revoked() {
		swaps = append(swaps, bridge.Swap{Kind: nameKind, Name: key.Name, New: []byte(key.Hash)})
		logged = append(logged, key.entry(EventAdded, by, run.Now()))
	}
	err := r.store.Swap(ctx, swaps, logged...)
	if errors.Is(err, bridge.ErrConflict) {
		// A write whose reply was lost looks like a conflict.
		if stored, findErr := r.Find(ctx, key.Hash); findErr == nil && stored.ID == key.ID {
			return nil
		}
	}
	return err
}

// RevokedSince reports whether one record of [Group] is of a live key, and a later one says that it is revoked.
func RevokedSince(earlier, later string) bool {
	var was, is Key
	return json.Unmarshal([]byte(earlier), &was) == nil && json.Unmarshal([]byte(later), &is) == nil && !was.Revoked() && is.Revoked()
}

// Import stores a record of [Group] from an export. If the record says that the key is revoked, a live copy here is revoked too.
func (r *Ring) Import(ctx context.Context, hash string, record []byte, by bridge.Actor) error {
	key := Key{Hash: hash}
	if json.Unmarshal(record, &key) != nil || !isHash(hash) || key.Name == "" || key.ID == "" {
		return bridge.Invalid("value", "is not a key's record")
	}
	err := key.Check()
	if err == nil {
		err = r.create(ctx, key, by)
	}
	if err == nil && key.Revoked() {
		err = r.Revoke(ctx, key, by)
	}
	if errors.Is(err, bridge.ErrConflict) {
		return errNameTaken
	}
	return err
}

// Find returns the key whose secret has a hash, even if it is revoked.
func (r *Ring) Find(ctx context.Context, hash string) (Key, error) {
	key, _, err := r.load(ctx, hash)
	return key, err
}

func (r *Ring) load(ctx context.Context, hash string) (key Key, stored []byte, err error) {
	if stored, err = r.store.Load(ctx, keyKind, hash); err != nil || stored == nil {
		return Key{}, nil, cmp.Or(err, ErrNoKey)
	}
	if key.Hash = hash; json.Unmarshal(stored, &key) != nil {
		return Key{}, nil, fmt.Errorf("a stored key %w", bridge.ErrDamaged)
	}
	return key, stored, nil
}

// Named returns the live key that has a name.
func (r *Ring) Named(ctx context.Context, name string) (Key, error) {
	hash, err := r.store.Load(ctx, nameKind, name)
	if err != nil || hash == nil {
		return Key{}, cmp.Or(err, ErrNoKey)
	}
	return r.Find(ctx, string(hash))
}

// All returns every key that can be read, revoked or not, by name.
func (r *Ring) All(ctx context.Context) (all []Key, err error) {
	hashes, err := r.store.Names(ctx, keyKind)
	for _, hash := range hashes {
		switch key, err := r.Find(ctx, hash); {
		case errors.Is(err, bridge.ErrDamaged):
			r.log.WarnIf(ctx, "skip a key", err)
		case err != nil:
			return nil, err
		default:
			all = append(all, key)
		}
	}
	slices.SortFunc(all, func(a, b Key) int { return strings.Compare(a.Name, b.Name) })
	return all, err
}

// List is All without the revoked keys.
func (r *Ring) List(ctx context.Context) ([]Key, error) {
	all, err := r.All(ctx)
	return slices.DeleteFunc(all, Key.Revoked), err
}

func encode(record any) []byte {
	data, _ := json.Marshal(record) // These are plain values.
	return data
}
