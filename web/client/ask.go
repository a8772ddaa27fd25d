package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"math"
	"net/http"
	"time"
)

const (
	// pollLength stays under the idle time-out of common proxies.
	pollLength     = 50 * time.Second
	retryPause     = 250 * time.Millisecond
	connectTimeout = 10 * time.Second
	forever        = time.Duration(math.MaxInt64)
)

// Ask stores a question and blocks until its wait closes or ctx ends. It rides out restarts of the
// server, and never asks twice. Only a Status of Answered is an answer.
// When ctx ends the wait stays open, and asking with the same Key attaches to it.
func (c *Client) Ask(ctx context.Context, q Question) (Result, error) {
	if q.Overtime {
		return Result{}, errors.New("a question with Overtime has rounds; use Create and Result for it")
	}
	q.Call = cmp.Or(q.Call, rand.Text())
	if q.Key == "" && q.SessionID == "" {
		q.Key = rand.Text() // Either of the two keeps a second try from making a second wait.
	}
	var w Wait
	if err := retry(ctx, cmp.Or(c.ConnectTimeout, connectTimeout), func() (err error) {
		w, _, err = c.Create(ctx, q)
		return err
	}); err != nil {
		return Result{}, err
	}
	for {
		r, err := c.Result(ctx, w.ID, Poll{SessionID: q.SessionID, Call: q.Call, Continued: true, Block: pollLength})
		if err == nil && (r.Status != Pending || r.Overtime) || err != nil && ctx.Err() == nil && !Temporary(err) {
			return r, err
		}
		if !pause(ctx) {
			return Result{Status: Pending, WaitID: w.ID}, ctx.Err()
		}
	}
}

// Notify sends a notification, and returns its id. It rides out a restart of the server.
// A notification whose reply is lost may be sent twice.
func (c *Client) Notify(ctx context.Context, n Notification) (string, error) {
	var reply struct{ ID string }
	err := retry(ctx, cmp.Or(c.ConnectTimeout, connectTimeout), func() error {
		return c.Post(ctx, "/api/notifications", n, n.Attachments, &reply)
	})
	return reply.ID, err
}

// Temporary reports whether the same request may succeed later: the server or its
// store is down, or the caller is past its rate.
func Temporary(err error) bool {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.HTTPStatus == http.StatusServiceUnavailable || refusal.HTTPStatus == http.StatusTooManyRequests
	}
	return errors.Is(err, ErrUnreachable)
}

// retry repeats an attempt while it fails for a temporary reason, for up to limit from its first failure.
func retry(ctx context.Context, limit time.Duration, attempt func() error) error {
	err := attempt()
	for failed := time.Now(); Temporary(err) && time.Since(failed) < limit; err = attempt() {
		if !pause(ctx) {
			return ctx.Err()
		}
	}
	return err
}

// pause waits between two attempts, and reports whether ctx is still live.
func pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(retryPause):
		return true
	}
}
