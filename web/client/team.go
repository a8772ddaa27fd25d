package client

import (
	"context"
	"net/http"
	"net/url"
)

// Away is how an away switch stands. Person is empty for the shared one.
type Away struct {
	Away   bool   `json:"away"`
	Person string `json:"person,omitempty"`
}

// Cover is how a person's cover stands. Person is empty for a key that is nobody's.
type Cover struct {
	On     bool   `json:"on"`
	Person string `json:"person,omitempty"`
	// Cover names who gets their questions while they are off, and once one has been open for CoverAfterSeconds.
	Cover             string `json:"cover,omitempty"`
	CoverAfterSeconds int64  `json:"coverAfterSeconds,omitempty"`
	// QuietUntil is set during their quiet hours.
	QuietUntil int64 `json:"quietUntil,omitempty"`
}

// Share says why a person has a wait: they cover for its owner, or By handed it to them.
type Share struct {
	Person string `json:"person"`
	Cover  bool   `json:"cover,omitempty"`
	By     string `json:"by,omitempty"`
}

// Away reports whether the key's owner is away from the desk. A key with no owner reads the shared switch.
func (c *Client) Away(ctx context.Context) (bool, error) {
	reply, err := c.AwayOf(ctx, "")
	return reply.Away, err
}

// SetAway sets the switch that Away reads.
func (c *Client) SetAway(ctx context.Context, away bool) error { return c.SetAwayOf(ctx, "", away) }

// AwayOf returns a person's switch. The empty name is the key's owner, and only an operator may name another.
func (c *Client) AwayOf(ctx context.Context, person string) (reply Away, err error) {
	err = c.Do(ctx, http.MethodGet, forPerson("/api/away", person), nil, &reply)
	return reply, err
}

// SetAwayOf sets the switch that AwayOf reads.
func (c *Client) SetAwayOf(ctx context.Context, person string, away bool) error {
	return c.Do(ctx, http.MethodPost, "/api/away", Away{Away: away, Person: person}, nil)
}

// Cover returns how a person's cover stands. The empty name is the key's owner, and only an operator may name another.
func (c *Client) Cover(ctx context.Context, person string) (reply Cover, err error) {
	err = c.Do(ctx, http.MethodGet, forPerson("/api/cover", person), nil, &reply)
	return reply, err
}

// SetCover sets the switch that Cover reads. While it is on, the person's questions go to their cover too.
func (c *Client) SetCover(ctx context.Context, person string, on bool) error {
	return c.Do(ctx, http.MethodPost, "/api/cover", Cover{On: on, Person: person}, nil)
}

// Colleagues names those to whom a wait could be handed now.
func (c *Client) Colleagues(ctx context.Context, id string) ([]string, error) {
	var reply struct{ Colleagues []string }
	err := c.Do(ctx, http.MethodGet, "/api/waits/"+url.PathEscape(id)+"/colleagues", nil, &reply)
	return reply.Colleagues, err
}

// HandOver gives an open wait to a colleague, who gets a card at once.
func (c *Client) HandOver(ctx context.Context, id, to string) error {
	return c.Do(ctx, http.MethodPost, "/api/waits/"+url.PathEscape(id)+"/hand-over", map[string]string{"to": to}, nil)
}

func forPerson(path, person string) string {
	if person == "" {
		return path
	}
	return path + "?person=" + url.QueryEscape(person)
}
