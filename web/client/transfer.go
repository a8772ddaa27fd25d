package client

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// ExportOptions narrows or widens an export.
type ExportOptions struct {
	// Since, when set, leaves out the events and the closed waits from before it.
	Since time.Time
	// Secrets adds the stored channels, tokens included, and what signs each reply link.
	Secrets bool
}

// Export returns the server's data as JSON Lines. The caller closes it.
func (c *Client) Export(ctx context.Context, o ExportOptions) (io.ReadCloser, error) {
	query := url.Values{"secrets": {strconv.FormatBool(o.Secrets)}}
	if !o.Since.IsZero() {
		query.Set("since", o.Since.UTC().Format(time.RFC3339Nano))
	}
	response, err := c.open(ctx, http.MethodGet, "/api/export?"+query.Encode(), nil, http.Header{})
	if err != nil {
		return nil, err
	}
	return response.Body, nil
}

// ImportReport says what an import did.
type ImportReport struct {
	// Waits includes notifications.
	Waits    Tally `json:"waits"`
	Events   Tally `json:"events"`
	Settings Tally `json:"settings"`
	// Agents counts them whatever their messages.
	Agents   Tally    `json:"agents"`
	Warnings []string `json:"warnings"`
	// Unread counts the lines that could not be read. Problems has the first 10,000.
	Unread   int       `json:"unread"`
	Problems []Problem `json:"problems"`
}

// Tally counts the records that were added, and those that were stored already.
type Tally struct {
	Added    int `json:"added"`
	Existing int `json:"existing"`
}

// Problem is a line that could not be read, counted from 1.
type Problem struct {
	Line  int    `json:"line"`
	Error string `json:"error"`
}

// Import sends an export, or turn-mcp-web's history file. It overwrites nothing, so it is safe to repeat.
func (c *Client) Import(ctx context.Context, lines io.Reader) (report ImportReport, err error) {
	// With Expect, a refusal comes back as itself, and not as a connection cut in mid-upload.
	header := http.Header{"Content-Type": {"application/x-ndjson"}, "Expect": {"100-continue"}}
	response, err := c.open(ctx, http.MethodPost, "/api/import", lines, header)
	if err != nil {
		return report, err
	}
	defer response.Body.Close()
	err = c.decode(ctx, response, &report)
	return report, err
}
