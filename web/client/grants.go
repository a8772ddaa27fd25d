package client

import (
	"context"
	"net/http"
	"net/url"
)

// Scope is what allowing a permission for the session covers: one Command in one Dir, or changes to one File.
type Scope struct {
	Command string `json:"command,omitempty"`
	Dir     string `json:"dir,omitempty"`
	File    string `json:"file,omitempty"`
}

// String says what the scope covers, in English.
func (s Scope) String() string {
	if s.File != "" {
		return "any change to " + s.File
	}
	return "exactly `" + s.Command + "` in " + s.Dir
}

// Grant is a permission that a person has allowed for the rest of an agent's session.
type Grant struct {
	// ID is that of the wait which they answered.
	ID    string   `json:"id"`
	Agent AgentRef `json:"agent"`
	Scope Scope    `json:"scope"`
	By    string   `json:"by"`
	Via   string   `json:"via"`
	At    int64    `json:"at"`
}

// Grants returns the grants of the live agents.
func (c *Client) Grants(ctx context.Context) ([]Grant, error) {
	var reply struct{ Grants []Grant }
	err := c.Do(ctx, http.MethodGet, "/api/grants", nil, &reply)
	return reply.Grants, err
}

// Revoke ends a grant, so that its agent is asked again.
func (c *Client) Revoke(ctx context.Context, id string) error {
	return c.Do(ctx, http.MethodPost, "/api/grants/"+url.PathEscape(id)+"/revoke", nil, nil)
}
