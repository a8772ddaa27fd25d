package client

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"time"
)

// Event is an entry of the event log.
type Event struct {
	At   time.Time      `json:"ts"`
	Type string         `json:"type"`
	Data map[string]any `json:"data"`
}

// EventFilter narrows the event log. An empty field selects all of it.
type EventFilter struct {
	// Types has commas between its names.
	Types  string
	WaitID string
	// By is the name of the key or the person that acted.
	By string
	// Changes selects the changes to people, rules, keys, channels and settings.
	Changes bool
	Since   time.Time
}

// ExportEvents returns the event log as JSON Lines of [Event], newest first. The caller closes it.
// Reading fails if the log was cut short.
func (c *Client) ExportEvents(ctx context.Context, f EventFilter) (io.ReadCloser, error) {
	query := url.Values{"type": {f.Types}, "waitId": {f.WaitID}, "by": {f.By}}
	if f.Changes {
		query.Set("changes", "true")
	}
	if !f.Since.IsZero() {
		query.Set("since", f.Since.UTC().Format(time.RFC3339Nano))
	}
	response, err := c.open(ctx, http.MethodGet, "/api/events/export?"+query.Encode(), nil, http.Header{})
	if err != nil {
		return nil, err
	}
	return response.Body, nil
}

// HasEvents reports whether the log has any event of a type, and returns the types of its recent events.
func (c *Client) HasEvents(ctx context.Context, eventType string) (has bool, recent []string, err error) {
	var page struct {
		Total          int
		AvailableTypes []string
	}
	err = c.Do(ctx, http.MethodGet, "/api/events?limit=1&type="+url.QueryEscape(eventType), nil, &page)
	return page.Total > 0, page.AvailableTypes, err
}
