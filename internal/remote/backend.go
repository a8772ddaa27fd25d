package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/settings"
	"github.com/askbridge/askbridge/web/client"
	"github.com/askbridge/askbridge/web/rest"
)

const (
	// pollLength stays under the idle time-out of common proxies.
	pollLength = 50 * time.Second
	// pollSlack is how much longer than asked a poll may take before its connection counts as dead.
	pollSlack      = 30 * time.Second
	abandonTimeout = time.Second
)

// Ask implements mcp.Backend. A request whose reply was lost is safe to repeat,
// because the same session asking the same thing attaches.
func (b *Backend) Ask(ctx context.Context, r bridge.Request) (bridge.Ticket, error) {
	var created client.Created
	q := rest.ViewRequest(r)
	b.workIn(r.Asker)
	defer b.holdConnection(ctx, r.Asker)
	session := b.enter(r.Asker.Session)
	err := b.retry(ctx, func(c *client.Client) error {
		b.hold(ctx, session)
		return c.Post(ctx, "/api/waits", q, q.Attachments, &created)
	})
	b.exit(session, created.Wait.ID, err == nil)
	return rest.Ticket(created), err
}

// Result implements mcp.Backend. While the server or its store is away, the call goes on waiting.
// An answer's files are saved on this machine, and only then does it count as collected.
func (b *Backend) Result(ctx context.Context, call bridge.Call) (bridge.Result, error) {
	session := b.enter(call.Caller.Session)
	call.Files = bridge.FilesSaving
	result, err := b.await(ctx, session, call)
	if err == nil && len(result.Images)+len(result.Files) > 0 {
		result, err = b.withFiles(ctx, call, result)
	}
	// A call that has outlived its client leaves the answer uncollected.
	heard := err == nil && result.Status != bridge.Pending && call.Listening(time.Now())
	b.exit(session, call.WaitID, !heard && !errors.Is(err, bridge.ErrNotFound))
	return result, err
}

func (b *Backend) await(ctx context.Context, session *presence, call bridge.Call) (bridge.Result, error) {
	for started := time.Now(); ; {
		result, err := b.poll(ctx, session, &call, min(call.Block-time.Since(started), pollLength))
		timeUp := time.Since(started) >= call.Block
		_, refused := errors.AsType[*client.Error](err)
		switch {
		case ctx.Err() != nil:
			// The server may have collected for a reply that was never read.
			_ = b.Abandon(context.WithoutCancel(ctx), call)
			return bridge.Result{}, ctx.Err()
		case err == nil && (timeUp || result.Overtime || result.Unread && call.Messages == bridge.MessagesEnd || result.Status != client.Pending):
			return rest.Result(result), nil
		case err == nil:
			// Only a server that is stopping returns early; the pause keeps that from spinning.
		case timeUp || refused && !client.Temporary(err):
			return bridge.Result{}, translate(err)
		}
		pause(ctx, min(retryPause, call.Block-time.Since(started)))
	}
}

func (b *Backend) poll(ctx context.Context, session *presence, call *bridge.Call, block time.Duration) (result client.Result, err error) {
	err = b.try(ctx, true, func(c *client.Client) error {
		b.hold(ctx, session)
		limited, cancel := context.WithTimeout(ctx, max(block, 0)+pollSlack)
		defer cancel()
		if result, err = c.Result(limited, call.WaitID, pollOf(*call, block)); errors.Is(err, context.DeadlineExceeded) {
			return client.ErrUnreachable
		}
		call.Continued = call.Continued || err == nil
		return err
	})
	return result, err
}

func pollOf(call bridge.Call, block time.Duration) client.Poll {
	poll := client.Poll{
		SessionID: call.Caller.Session, Block: block, Call: call.ID, Continued: call.Continued, Relay: call.Relay,
		Files: string(call.Files), Messages: string(call.Messages), Conversation: call.Conversation,
	}
	if !call.GivesUp.IsZero() {
		poll.CollectWithin = new(time.Until(call.GivesUp))
	}
	return poll
}

// Abandon implements mcp.Backend. It is brief, since the process may be exiting.
func (b *Backend) Abandon(ctx context.Context, call bridge.Call) error {
	ctx, cancel := context.WithTimeout(ctx, abandonTimeout)
	defer cancel()
	return translate(b.try(ctx, false, func(c *client.Client) error { return c.Abandon(ctx, call.WaitID, call.ID) }))
}

// Cancel implements mcp.Backend. The server names the actor by the key.
func (b *Backend) Cancel(ctx context.Context, _ bridge.Caller, id string, _ bridge.Actor) error {
	return b.retry(ctx, func(c *client.Client) error { return c.Cancel(ctx, id) })
}

// Notify implements mcp.Backend.
func (b *Backend) Notify(ctx context.Context, from bridge.Asker, title, message string, files ...bridge.Attachment) (id string, err error) {
	return b.notify(ctx, from, client.Notification{Title: title, Message: message}, files)
}

// TellUndelivered tells the agent's owner, and whoever answered the wait if there is one, of something that the agent did not get.
// That is the last thing that can be done, so its own failure is dropped.
func (b *Backend) TellUndelivered(ctx context.Context, from bridge.Asker, waitID, message string) {
	_, _ = b.notify(ctx, from, client.Notification{Title: "Not delivered", Message: message, UndeliveredAnswer: waitID}, nil)
}

func (b *Backend) notify(ctx context.Context, from bridge.Asker, n client.Notification, files []bridge.Attachment) (id string, err error) {
	defer b.holdConnection(ctx, from)
	var reply struct{ ID string }
	n.Origin = rest.ViewAsker(from)
	// The client's own Notify would wait for a server that has gone, and not start one.
	err = b.retry(ctx, func(c *client.Client) error { return c.Post(ctx, "/api/notifications", n, rest.Uploads(files), &reply) })
	return reply.ID, err
}

// OpenThread implements mcp.Backend. A repeat after a lost reply leaves a thread that nobody sees.
func (b *Backend) OpenThread(ctx context.Context, from bridge.Asker, title string) (bridge.Thread, error) {
	var thread client.Thread
	err := b.retry(ctx, func(c *client.Client) (err error) {
		thread, err = c.OpenThread(ctx, client.NewThread{Title: title, Origin: rest.ViewAsker(from)})
		return err
	})
	return bridge.Thread(thread), err
}

// Thread implements mcp.Backend.
func (b *Backend) Thread(ctx context.Context, _ bridge.Caller, id string) (bridge.Thread, error) {
	var thread client.Thread
	err := b.retry(ctx, func(c *client.Client) (err error) {
		thread, err = c.Thread(ctx, id)
		return err
	})
	return bridge.Thread(thread), err
}

// CloseThread implements mcp.Backend.
func (b *Backend) CloseThread(ctx context.Context, _ bridge.Caller, id string, _ bridge.Actor) error {
	return b.retry(ctx, func(c *client.Client) error { return c.CloseThread(ctx, id) })
}

// Settings implements mcp.Backend. An asker may read only the time-outs of the general group.
func (b *Backend) Settings(ctx context.Context, group string) (values map[string]string, err error) {
	if group != settings.General {
		return nil, fmt.Errorf("the %s settings can be read only on the server", group)
	}
	err = b.retry(ctx, func(c *client.Client) error { return c.Do(ctx, http.MethodGet, "/api/settings/timeouts", nil, &values) })
	return values, err
}

// CountsFor implements mcp.Backend. The server knows the caller by the key.
func (b *Backend) CountsFor(ctx context.Context, _ bridge.Caller) (counts bridge.Counts, err error) {
	err = b.try(ctx, true, func(c *client.Client) error {
		health, err := c.HealthWithKey(ctx)
		counts = bridge.Counts{Open: health.PendingWaits, Closed: health.HistoryCount, Sessions: health.ActiveSessions}
		return err
	})
	return counts, translate(err)
}

// Start finds the server, and starts it if need be.
func (b *Backend) Start(ctx context.Context) error {
	_, err := b.Connect(ctx)
	return err
}

// Away reports whether people have said that they are away from the desk. It starts no server.
func (b *Backend) Away(ctx context.Context) (away bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, retryTimeout)
	defer cancel()
	err = b.try(ctx, false, func(c *client.Client) (err error) {
		away, err = c.Away(ctx)
		return err
	})
	return away, translate(err)
}

// CloseAtDesk records what became of a wait's prompt at the agent's terminal.
func (b *Backend) CloseAtDesk(ctx context.Context, id string, outcome bridge.DeskOutcome) error {
	path := "/api/waits/" + url.PathEscape(id) + "/cancel?atDesk=" + string(outcome)
	return b.retry(ctx, func(c *client.Client) error { return c.Do(ctx, http.MethodPost, path, nil, nil) })
}
