package client

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"
)

// streamSilence is how long a stream may say nothing before it counts as dead. The server speaks every 30 s.
const streamSilence = 75 * time.Second

// Watch calls changed once it is connected, and again whenever the open waits may have
// changed. It blocks until ctx ends or the connection drops, and always returns an error.
func (c *Client) Watch(ctx context.Context, changed func()) error {
	live, cancel := context.WithCancel(ctx)
	defer cancel()
	watchdog := time.AfterFunc(streamSilence, cancel)
	defer watchdog.Stop()

	response, err := c.open(live, http.MethodGet, "/api/stream", nil, http.Header{})
	if err == nil {
		defer response.Body.Close()
		// A blank line ends each event and each keep-alive.
		lines := bufio.NewScanner(response.Body)
		lines.Buffer(nil, 16<<20)
		for lines.Scan() {
			if len(lines.Bytes()) == 0 {
				watchdog.Reset(streamSilence)
				changed()
			}
		}
		err = c.unreachable(live, cmp.Or(lines.Err(), io.EOF))
	}
	if live.Err() != nil {
		return c.unreachable(ctx, errors.New("the server has fallen silent"))
	}
	return err
}

// Hold keeps a session alive until ctx ends or the connection drops, and calls held
// once it is in place. When it returns, the session's attended waits say that the agent has gone.
func (c *Client) Hold(ctx context.Context, sessionID string, held func()) error {
	response, err := c.open(ctx, http.MethodGet, "/api/presence?sessionId="+url.QueryEscape(sessionID), nil, http.Header{})
	if err != nil {
		return err
	}
	defer response.Body.Close()
	held()
	_, err = io.Copy(io.Discard, response.Body)
	return c.unreachable(ctx, cmp.Or(err, io.EOF))
}
