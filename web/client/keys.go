package client

import (
	"context"
	"net/http"
	"net/url"
)

// NeedsAPIKey is the [Error.Code] with which a server that has no api_key refuses to make other keys.
const NeedsAPIKey = "needs-api-key"

// KeySpec describes a key that is to be made.
type KeySpec struct {
	Name string `json:"name,omitempty"`
	// Kind is "machine", the default, for an agent's key, or "person" for its owner's own.
	Kind string `json:"kind,omitempty"`
	// Owner defaults to the person who asks.
	Owner string `json:"owner,omitempty"`
	// Project, when set, is the only one that a machine's key asks for.
	Project string `json:"project,omitempty"`
}

// Key describes a key, without its secret. A key from the config is named by its setting, and its Kind may be "shared".
type Key struct {
	KeySpec
	// Source is "store" or "file".
	Source string `json:"source"`
	// Current marks the key that made the request.
	Current   bool   `json:"current,omitempty"`
	CreatedBy string `json:"createdBy,omitempty"`
	CreatedAt int64  `json:"createdAt,omitempty"`
}

// InviteRequest describes the key that an invitation makes. With no Name, it is named for the machine.
type InviteRequest struct {
	Name    string `json:"name,omitempty"`
	Owner   string `json:"owner,omitempty"`
	Project string `json:"project,omitempty"`
	// ExpiresInSeconds defaults to an hour.
	ExpiresInSeconds int64 `json:"expiresInSeconds,omitempty"`
}

// Invite lets one machine join.
type Invite struct {
	Code      string `json:"code"`
	ExpiresAt int64  `json:"expiresAt"`
	Owner     string `json:"owner,omitempty"`
	// URL is the server's address for that machine, and Command the line to run there.
	URL     string `json:"url"`
	Command string `json:"command"`
	// Forward is the server's own address, when URL is one that SSH must forward to it.
	Forward string `json:"forward,omitempty"`
}

// At returns the invitation for a machine that reaches the server at an address, with no forwarding.
func (i Invite) At(address string) Invite {
	i.URL, i.Forward, i.Command = address, "", "askbridge join "+address+" "+i.Code
	return i
}

// JoinRequest spends an invitation's code.
type JoinRequest struct {
	Code string `json:"code"`
	// KeyHash is the SHA-256, in hex, of a secret that the machine has made: "abk_" and at least 128 random bits.
	KeyHash string `json:"keyHash"`
	Host    string `json:"host,omitempty"`
}

// Keys lists the keys: all of them for an operator, and a member's own.
func (c *Client) Keys(ctx context.Context) ([]Key, error) {
	var reply struct{ Keys []Key }
	err := c.Do(ctx, http.MethodGet, "/api/keys", nil, &reply)
	return reply.Keys, err
}

// AddKey makes a key. Its secret cannot be had again.
func (c *Client) AddKey(ctx context.Context, spec KeySpec) (_ Key, secret string, err error) {
	var reply struct {
		Key    Key
		Secret string
	}
	err = c.Do(ctx, http.MethodPost, "/api/keys", spec, &reply)
	return reply.Key, reply.Secret, err
}

// RevokeKey ends a stored key at once, and cancels its open waits.
func (c *Client) RevokeKey(ctx context.Context, name string) error {
	return c.Do(ctx, http.MethodDelete, "/api/keys/"+url.PathEscape(name), nil, nil)
}

// Invite makes a code with which one machine can join.
func (c *Client) Invite(ctx context.Context, request InviteRequest) (invite Invite, err error) {
	err = c.Do(ctx, http.MethodPost, "/api/invites", request, &invite)
	return invite, err
}

// Join spends a code on a key. It is safe to repeat with the same request.
func (c *Client) Join(ctx context.Context, request JoinRequest) (Key, error) {
	var reply struct{ Key Key }
	err := c.Do(ctx, http.MethodPost, "/api/join", request, &reply)
	return reply.Key, err
}
