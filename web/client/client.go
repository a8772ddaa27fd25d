// Package client is the Go client of askbridge's REST API. It is the only package
// of this module that is offered as an API, and it needs only the standard library.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// ErrUnreachable marks a request that got no reply from askbridge. It may or may not have taken effect.
var ErrUnreachable = errors.New("cannot reach askbridge")

// Client talks to one server. A refusal is returned as an [*Error].
type Client struct {
	// URL is the server's address, such as "http://127.0.0.1:3737".
	URL string
	// Key is needed when the server has an api_key.
	Key string
	// Via names this program to the people who see what it answered or canceled. The default is "api".
	Via string
	// HTTP, when set, must have no time-out shorter than the calls that block.
	HTTP *http.Client
}

// Create stores a wait and returns at once. attached reports that the question repeats a live wait, which is returned instead.
func (c *Client) Create(ctx context.Context, q Question) (w Wait, attached bool, err error) {
	var reply Created
	err = c.Do(ctx, http.MethodPost, "/api/waits", q, &reply)
	return reply.Wait, reply.Attached, err
}

// Poll says how to look at a wait.
type Poll struct {
	// SessionID must be the wait's own for the answer to count as collected, unless it was asked with none.
	SessionID string
	// Block is the longest to wait for the wait to close, up to an hour.
	Block time.Duration
	// Call names this look, so that [Client.Abandon] can undo it. Continued says
	// that an earlier request had the same Call.
	Call      string
	Continued bool
	// CollectWithin, when set, leaves an answer that comes any later uncollected.
	CollectWithin *time.Duration
}

// Result looks at a wait. A Status of Pending means that nobody has answered yet.
func (c *Client) Result(ctx context.Context, id string, p Poll) (r Result, err error) {
	query := url.Values{"wait": {seconds(p.Block)}, "sessionId": {p.SessionID}, "call": {p.Call}}
	if p.Continued {
		query.Set("continued", "true")
	}
	if p.CollectWithin != nil {
		query.Set("collectWithin", seconds(*p.CollectWithin))
	}
	err = c.Do(ctx, http.MethodGet, waitPath(id, "/result?"+query.Encode()), nil, &r)
	return r, err
}

// Abandon says that a call's result was not put to use, so its answer counts as uncollected.
func (c *Client) Abandon(ctx context.Context, id, call string) error {
	return c.Do(ctx, http.MethodPost, waitPath(id, "/abandon"), map[string]string{"call": call}, nil)
}

// Hold keeps a session alive until ctx ends or the connection drops, and calls held
// once it is in place. When it returns, the session's attended waits say that the agent has gone.
func (c *Client) Hold(ctx context.Context, sessionID string, held func()) error {
	response, err := c.send(ctx, http.MethodGet, "/api/presence?sessionId="+url.QueryEscape(sessionID), nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return c.refusal(response)
	}
	held()
	_, err = io.Copy(io.Discard, response.Body)
	return c.unreachable(ctx, cmp.Or(err, io.EOF))
}

// Respond answers a wait.
func (c *Client) Respond(ctx context.Context, id string, r Reply) error {
	return c.Do(ctx, http.MethodPost, waitPath(id, "/respond"), r, nil)
}

// Cancel closes a wait with no answer.
func (c *Client) Cancel(ctx context.Context, id string) error {
	return c.Do(ctx, http.MethodPost, waitPath(id, "/cancel"), nil, nil)
}

// Notify sends a notification, and returns its id.
func (c *Client) Notify(ctx context.Context, n Notification) (string, error) {
	var reply struct{ ID string }
	err := c.Do(ctx, http.MethodPost, "/api/notifications", n, &reply)
	return reply.ID, err
}

// Waits returns the open waits, oldest first.
func (c *Client) Waits(ctx context.Context) ([]Wait, error) {
	var reply struct{ Waits []Wait }
	err := c.Do(ctx, http.MethodGet, "/api/waits", nil, &reply)
	return reply.Waits, err
}

// Channels returns the health of each channel.
func (c *Client) Channels(ctx context.Context) ([]Channel, error) {
	var reply struct{ Channels []Channel }
	err := c.Do(ctx, http.MethodGet, "/api/channels", nil, &reply)
	return reply.Channels, err
}

// Server describes the server.
func (c *Client) Server(ctx context.Context) (s Server, err error) {
	err = c.Do(ctx, http.MethodGet, "/api/server", nil, &s)
	return s, err
}

// Health asks the server how it is, without sending the key. A server whose store is down still replies.
func (c *Client) Health(ctx context.Context) (h Health, err error) {
	anonymous := Client{URL: c.URL, HTTP: c.HTTP}
	response, err := anonymous.send(ctx, http.MethodGet, "/healthz", nil)
	if err != nil {
		return h, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusServiceUnavailable {
		return h, c.refusal(response)
	}
	err = c.decode(ctx, response, &h)
	return h, err
}

// Do calls any route, with in as its JSON body and out for its reply. Both may be nil.
func (c *Client) Do(ctx context.Context, method, path string, in, out any) error {
	response, err := c.send(ctx, method, path, in)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return c.refusal(response)
	}
	if out == nil {
		out = &struct{}{}
	}
	return c.decode(ctx, response, out)
}

func (c *Client) send(ctx context.Context, method, path string, in any) (*http.Response, error) {
	var body bytes.Buffer
	if in != nil {
		encoder := json.NewEncoder(&body)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(in); err != nil {
			return nil, err
		}
	}
	return c.request(ctx, method, path, &body, http.Header{"Content-Type": {"application/json"}})
}

// request adds who is calling to header, and returns the reply whatever its status.
func (c *Client) request(ctx context.Context, method, path string, body io.Reader, header http.Header) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(c.URL, "/")+path, body)
	if err != nil {
		return nil, errors.New("the server's address is not a valid URL")
	}
	request.Header = header
	if c.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.Key)
	}
	if c.Via != "" {
		request.Header.Set("Askbridge-Via", c.Via)
	}
	response, err := cmp.Or(c.HTTP, http.DefaultClient).Do(request)
	if err != nil {
		return nil, c.unreachable(ctx, cmp.Or(errors.Unwrap(err), err))
	}
	return response, nil
}

func (c *Client) decode(ctx context.Context, response *http.Response, out any) error {
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return c.unreachable(ctx, err)
	}
	if json.Unmarshal(data, out) != nil {
		return fmt.Errorf("the reply from %s is not askbridge's JSON; check the address", c.host())
	}
	return nil
}

func (c *Client) refusal(response *http.Response) error {
	refusal := &Error{HTTPStatus: response.StatusCode}
	if json.NewDecoder(response.Body).Decode(refusal) == nil && refusal.Code != "" {
		return refusal
	}
	if response.StatusCode >= http.StatusBadGateway {
		// A proxy in front of askbridge has answered for it.
		return fmt.Errorf("%w at %s: HTTP %d", ErrUnreachable, c.host(), response.StatusCode)
	}
	return &Error{HTTPStatus: response.StatusCode, Code: fmt.Sprintf("HTTP %d from %s", response.StatusCode, c.host())}
}

func (c *Client) unreachable(ctx context.Context, cause error) error {
	return cmp.Or(ctx.Err(), fmt.Errorf("%w at %s: %w", ErrUnreachable, c.host(), cause))
}

// host is the part of the address that is safe to show.
func (c *Client) host() string {
	if u, err := url.Parse(c.URL); err == nil {
		return u.Host
	}
	return "its address"
}

func waitPath(id, rest string) string { return "/api/waits/" + url.PathEscape(id) + rest }

func seconds(d time.Duration) string { return strconv.FormatFloat(max(d, 0).Seconds(), 'f', 3, 64) }
