package remote

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/client"
)

// refusedPause keeps a process whose key was revoked from filling the server's log.
const refusedPause = 10 * time.Second

// presence is the open stream that tells the server that a session is alive. The process's own
// session has one until Close. An editor starts conversations without end and never says
// that one is over, so a conversation has its stream only while it has a call or a wait.
type presence struct {
	session string
	start   sync.Once
	// held closes once the server has first had the stream.
	held     chan struct{}
	lifetime context.Context
	end      context.CancelFunc

	// Backend.mu guards these two.
	calls int
	// waits has those whose outcome the session has yet to get. True marks one that has been seen closed.
	waits map[string]bool
}

// enter counts a call in a session. The call ends with exit.
func (b *Backend) enter(session string) *presence {
	b.mu.Lock()
	defer b.mu.Unlock()
	p := b.sessions[session]
	if p == nil {
		p = &presence{session: session, held: make(chan struct{}), waits: map[string]bool{}}
		p.lifetime, p.end = context.WithCancel(b.lifetime)
		b.sessions[session] = p
	}
	p.calls++
	return p
}

// exit ends a call, and notes whether the session is still owed the outcome of its wait.
func (b *Backend) exit(p *presence, waitID string, owed bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	p.calls--
	if delete(p.waits, waitID); owed {
		p.waits[waitID] = false
	}
	b.endIfIdle(p)
}

// endIfIdle closes the stream of a conversation that has no use for it. The caller holds the lock.
func (b *Backend) endIfIdle(p *presence) {
	if conversation := strings.Contains(p.session, "/"); conversation && p.calls == 0 && len(p.waits) == 0 && b.sessions[p.session] == p {
		p.end()
		delete(b.sessions, p.session)
	}
}

// hold opens the session's stream, which then outlasts restarts of the server. It returns
// once the session is held, so that the server never sees a wait whose agent seems gone.
func (b *Backend) hold(ctx context.Context, p *presence) {
	p.start.Do(func() {
		settle := sync.OnceFunc(func() { close(p.held) })
		b.holders.Go(func() {
			for every := time.Duration(0); pause(p.lifetime, every); {
				// An idle session does not start the server, or `askbridge stop` would never last.
				err := b.try(p.lifetime, false, func(c *client.Client) error { return c.Hold(p.lifetime, p.session, settle) })
				settle()
				every = time.Second
				if refusal, ok := errors.AsType[*client.Error](err); ok && refusal.HTTPStatus == http.StatusUnauthorized {
					every = refusedPause
				}
			}
		})
		b.holders.Go(func() {
			for pause(p.lifetime, max(b.cfg.Waits.Grace, time.Second)) {
				b.forgetClosed(p)
			}
		})
	})
	select {
	case <-p.held:
	case <-ctx.Done():
	case <-time.After(time.Second): // A proxy may be buffering the stream.
	}
}

// forgetClosed drops the waits that the session never came back for. It runs once in each grace,
// and drops a wait on the run after the one that finds it closed: by then its answer is stale.
func (b *Backend) forgetClosed(p *presence) {
	b.mu.Lock()
	maps.DeleteFunc(p.waits, func(_ string, closed bool) bool { return closed })
	waits := maps.Clone(p.waits)
	b.endIfIdle(p)
	b.mu.Unlock()

	for id := range waits {
		err := translate(b.try(p.lifetime, false, func(c *client.Client) error {
			return c.Do(p.lifetime, http.MethodGet, "/api/waits/"+url.PathEscape(id), nil, nil)
		}))
		_, closed := errors.AsType[*bridge.ClosedError](err)
		b.mu.Lock()
		if _, owed := p.waits[id]; owed && (closed || errors.Is(err, bridge.ErrNotFound)) {
			p.waits[id] = true
		}
		b.mu.Unlock()
	}
}
