package keys

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/askbridge/askbridge/bridge"
)

// Kind says what a key is for.
type Kind string

const (
	// Machine is an agent's key. It asks, and cannot answer.
	Machine Kind = "machine"
	// Personal is its owner's own key, and has their role.
	Personal Kind = "person"
)

// Spec describes a key that is to be made.
type Spec struct {
	Name string `json:"name,omitempty"`
	Kind Kind   `json:"kind"`
	// Owner is a person's name. A machine may have none.
	Owner string `json:"owner,omitempty"`
	// Project, when set, is the only one that a machine's key asks for.
	Project string `json:"project,omitempty"`
}

// Key is what is stored of a key. The record outlives a revocation, so that no import brings the key back.
type Key struct {
	Spec
	// Hash is that of the secret, and names the record.
	Hash string `json:"-"`
	// ID tells the key from others that have had its name.
	ID        string    `json:"id"`
	CreatedBy string    `json:"createdBy"`
	CreatedAt time.Time `json:"createdAt"`
	// Invitation is the hash of the code that made the key, if one did.
	Invitation string    `json:"invitation,omitempty"`
	RevokedBy  string    `json:"revokedBy,omitempty"`
	RevokedAt  time.Time `json:"revokedAt,omitzero"`
}

// Credential names the key in waits and agents. No two keys share one, so a new key with an old key's name inherits nothing.
func (k Key) Credential() string { return "key/" + k.Name + "/" + k.ID }

// Revoked reports whether the key has been revoked.
func (k Key) Revoked() bool { return !k.RevokedAt.IsZero() }

// Prefix starts the secret of every stored key, so that no other secret costs a read of the store.
const Prefix = "abk_"

// Hash returns what is stored in place of a secret. Secrets are random, so a quick hash will do.
func Hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

func isHash(text string) bool {
	return len(text) == 2*sha256.Size && strings.Trim(text, "0123456789abcdef") == ""
}

const maxName = 64

// foreign reports whether a character may not be in a key's name.
func foreign(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '-' && r != '_'
}

// Check refuses a spec that cannot be a key's. The name may still be empty.
func (s Spec) Check() error {
	switch {
	case strings.ContainsFunc(s.Name, foreign) || utf8.RuneCountInString(s.Name) > maxName:
		return bridge.Invalid("name", "must be at most 64 letters, digits, - and _")
	case s.Kind != Machine && s.Kind != Personal:
		return bridge.Invalid("kind", "must be machine or person")
	case s.Kind == Personal && s.Owner == "":
		return bridge.Invalid("owner", "is required for a person's key")
	case s.Kind == Personal && s.Project != "":
		return bridge.Invalid("project", "is only for a machine's key")
	case bridge.Label(s.Project, bridge.MaxLabel) != s.Project:
		return bridge.Invalid("project", "must be one line of at most 200 characters")
	}
	return nil
}

// entry is the line of the event log for something done to a key or an invitation.
func (s Spec) entry(event bridge.EventType, by bridge.Actor, at time.Time) bridge.LogEntry {
	data := map[string]any{}
	for field, value := range map[string]string{
		"name": s.Name, "kind": string(s.Kind), "owner": s.Owner, "project": s.Project, "by": by.By, "person": by.Person, "via": by.Via,
	} {
		if value != "" {
			data[field] = value
		}
	}
	return bridge.LogEntry{At: at, Type: event, Data: data}
}
