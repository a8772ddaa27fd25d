package client

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// Create stores a wait and returns at once. attached reports that the question repeats a live wait, which is returned instead.
func (c *Client) Create(ctx context.Context, q Question) (w Wait, attached bool, err error) {
	var reply Created
	err = c.Post(ctx, "/api/waits", q, q.Attachments, &reply)
	return reply.Wait, reply.Attached, err
}

// Poll says how to wait for a result.
type Poll struct {
	// SessionID must be the wait's own for the answer to count as collected, unless it was asked with none.
	SessionID string
	// Block is the longest to wait for the wait to close, up to an hour.
	Block time.Duration
	// Call names this request, so that [Client.Abandon] can undo it. Continued says
	// that an earlier request had the same Call.
	Call      string
	Continued bool
	// CollectWithin, when set, leaves an answer that comes any later uncollected.
	CollectWithin *time.Duration
	// Relay, with a CollectWithin of 0, says that the agent has not stopped waiting: a later request collects the answer once it has it.
	Relay bool
	// Files is "saving" to leave an answer that has files uncollected, until a request without it says that they are saved.
	// It is "unsaved" to say that one could not be. The answer then stays uncollected, and no repeat of the question takes it.
	Files string
	// Messages is "note" to learn of messages to the agent, and "end" to return for one too.
	// The agent is Conversation, or else the MCP session SessionID.
	Messages, Conversation string
}

// Result returns how a wait stands. A Status of Pending means that nobody has answered yet.
func (c *Client) Result(ctx context.Context, id string, p Poll) (r Result, err error) {
	query := url.Values{"wait": {seconds(p.Block)}, "sessionId": {p.SessionID}, "call": {p.Call}}
	if p.Continued {
		query.Set("continued", "true")
	}
	if p.Relay {
		query.Set("relay", "true")
	}
	if p.Files != "" {
		query.Set("files", p.Files)
	}
	if p.Messages != "" {
		query["messages"], query["conversation"] = []string{p.Messages}, []string{p.Conversation}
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

// Respond answers a wait. If the server leaves out a file, the rest is stored and the error matches ErrFilesRefused.
func (c *Client) Respond(ctx context.Context, id string, r Reply) error {
	var reply struct{ RefusedFiles []string }
	err := c.Post(ctx, waitPath(id, "/respond"), r, r.Attachments, &reply)
	if len(reply.RefusedFiles) > 0 {
		return fmt.Errorf("%w: %s", ErrFilesRefused, strings.Join(reply.RefusedFiles, "; "))
	}
	return err
}

// Cancel closes a wait with no answer.
func (c *Client) Cancel(ctx context.Context, id string) error {
	return c.Do(ctx, http.MethodPost, waitPath(id, "/cancel"), nil, nil)
}

// Waits returns the open waits, oldest first.
func (c *Client) Waits(ctx context.Context) ([]Wait, error) {
	var reply struct{ Waits []Wait }
	err := c.Do(ctx, http.MethodGet, "/api/waits", nil, &reply)
	return reply.Waits, err
}

// History is the newest of the closed waits that a search found.
type History struct {
	Waits []Wait `json:"history"`
	// Total is how many match. Unless ExactTotal is set, there may be more.
	Total      int  `json:"total"`
	ExactTotal bool `json:"exactTotal"`
}

// History searches the closed waits for words, "phrases", and either after project:, agent: or by:.
func (c *Client) History(ctx context.Context, query string, limit int) (h History, err error) {
	err = c.Do(ctx, http.MethodGet, "/api/history?"+url.Values{"q": {query}, "limit": {strconv.Itoa(limit)}, "exactTotal": {"false"}}.Encode(), nil, &h)
	return h, err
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
func (c *Client) Health(ctx context.Context) (Health, error) {
	return (&Client{URL: c.URL, HTTP: c.HTTP}).HealthWithKey(ctx)
}

// HealthWithKey is Health with the key, without which a server that has people gives no counts.
func (c *Client) HealthWithKey(ctx context.Context) (h Health, err error) {
	response, err := c.request(ctx, http.MethodGet, "/healthz", nil, http.Header{})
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

// NewThread is a request for a thread. Its questions must give the same Project.
type NewThread struct {
	Title string `json:"title"`
	Origin
}

// OpenThread has the server keep a thread under a new id. Nobody is told of it before its first question.
func (c *Client) OpenThread(ctx context.Context, t NewThread) (Thread, error) {
	var reply struct{ Thread Thread }
	err := c.Do(ctx, http.MethodPost, "/api/threads", t, &reply)
	return reply.Thread, err
}

// Thread returns a thread that was opened with this key and has not been closed.
func (c *Client) Thread(ctx context.Context, id string) (Thread, error) {
	var reply struct{ Thread Thread }
	err := c.Do(ctx, http.MethodGet, "/api/threads/"+url.PathEscape(id), nil, &reply)
	return reply.Thread, err
}

// CloseThread cancels a thread's open waits, and has the server forget it.
func (c *Client) CloseThread(ctx context.Context, id string) error {
	return c.Do(ctx, http.MethodDelete, "/api/threads/"+url.PathEscape(id), nil, nil)
}

func waitPath(id, rest string) string { return "/api/waits/" + url.PathEscape(id) + rest }

func seconds(d time.Duration) string { return strconv.FormatFloat(max(d, 0).Seconds(), 'f', 3, 64) }
