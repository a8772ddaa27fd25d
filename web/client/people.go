package client

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
)

// Person is one of the people who share a server. A member is given only the Name of a colleague.
type Person struct {
	Name string `json:"name"`
	// Source is "file" for someone in the config, and "store" for someone who was added while the server ran.
	Source     string `json:"source,omitempty"`
	Role       string `json:"role,omitempty"`
	QuietHours string `json:"quietHours,omitempty"`
	TimeZone   string `json:"timeZone,omitempty"`
	Cover      string `json:"cover,omitempty"`
	CoverAfter string `json:"coverAfter,omitempty"`
	// Accounts holds their id on each type of chat.
	Accounts map[string]string `json:"accounts,omitempty"`
	// SharedKeys is set for the owner of what api_key and agent_key ask.
	SharedKeys bool `json:"sharedKeys,omitempty"`
	// InFile names the fields that the config sets, which cannot be changed here.
	InFile []string `json:"inFile,omitempty"`
	// Channels names those that are their own.
	Channels []string `json:"channels,omitempty"`
	// Hint says what is amiss, and after its last semicolon how to mend it.
	Hint string `json:"hint,omitempty"`
}

// Team is all the people.
type Team struct {
	People []Person `json:"people"`
	Count  int      `json:"count"`
	// Warnings say where the config still counts on someone who has been removed.
	Warnings []string `json:"warnings,omitempty"`
}

// PersonChange changes the fields that are not nil. An empty text clears one.
type PersonChange struct {
	Role       *string           `json:"role,omitempty"`
	QuietHours *string           `json:"quietHours,omitempty"`
	TimeZone   *string           `json:"timeZone,omitempty"`
	Cover      *string           `json:"cover,omitempty"`
	CoverAfter *string           `json:"coverAfter,omitempty"`
	Accounts   map[string]string `json:"accounts,omitempty"`
	// SharedKeys defaults to true for a server's first person, if Chat is given.
	SharedKeys *bool `json:"sharedKeys,omitempty"`
	// Chat names a channel that is a private chat. Its account becomes theirs, and so the channel does too.
	Chat string `json:"chat,omitempty"`
}

// Empty reports whether there is nothing to change.
func (c PersonChange) Empty() bool {
	return cmp.Or(c.Role, c.QuietHours, c.TimeZone, c.Cover, c.CoverAfter) == nil && c.SharedKeys == nil && len(c.Accounts) == 0 && c.Chat == ""
}

// NewPerson is someone to add.
type NewPerson struct {
	Name string `json:"name"`
	PersonChange
	// Returning says that they are the one who had this name before, and may see those waits.
	Returning bool `json:"returning,omitempty"`
}

// Welcome is what a colleague needs to begin. Its secrets cannot be had again.
type Welcome struct {
	// Text has all the rest, worded for them.
	Text string `json:"text"`
	// Key is their personal key.
	Key string `json:"key,omitempty"`
	// Code pairs whoever sends it to the team's bot, and Link sends it.
	Code string `json:"code,omitempty"`
	Link string `json:"link,omitempty"`
	// Join is the command for their first machine.
	Join      string `json:"join,omitempty"`
	ExpiresAt int64  `json:"expiresAt,omitempty"`
}

// PersonReply is the reply to a change of a person.
type PersonReply struct {
	Person  Person  `json:"person,omitzero"`
	Welcome Welcome `json:"welcome,omitzero"`
	// Notes are for whoever made the change.
	Notes []string `json:"notes,omitempty"`
}

// People lists the people by name.
func (c *Client) People(ctx context.Context) (t Team, err error) {
	err = c.Do(ctx, http.MethodGet, "/api/people", nil, &t)
	return t, err
}

// AddPerson adds a colleague, and returns their Welcome.
func (c *Client) AddPerson(ctx context.Context, p NewPerson) (r PersonReply, err error) {
	err = c.Do(ctx, http.MethodPost, "/api/people", p, &r)
	return r, err
}

// ChangePerson changes someone's settings.
func (c *Client) ChangePerson(ctx context.Context, name string, change PersonChange) (r PersonReply, err error) {
	err = c.Do(ctx, http.MethodPatch, personPath(name), change, &r)
	return r, err
}

// RemovePerson ends all of a stored person's access, and cancels their open waits.
func (c *Client) RemovePerson(ctx context.Context, name string) (r PersonReply, err error) {
	err = c.Do(ctx, http.MethodDelete, personPath(name), nil, &r)
	return r, err
}

// PairPerson returns a Welcome with a new pairing code, which ends any earlier one.
func (c *Client) PairPerson(ctx context.Context, name string) (r PersonReply, err error) {
	err = c.Do(ctx, http.MethodPost, personPath(name)+"/pairing", nil, &r)
	return r, err
}

func personPath(name string) string { return "/api/people/" + url.PathEscape(name) }
