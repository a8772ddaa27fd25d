package slack

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
	"github.com/slack-go/slack/socketmode"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

const (
	// dialRate is how many connections are tried a minute, after a first few at once.
	dialRate  = 12
	dialBurst = 4
	maxFrame  = 4 << 20
)

var (
	errSilent = timeoutError{errors.New("slack: the socket stopped answering, and is being replaced; if this keeps happening, look for a proxy or firewall that drops idle connections")}
	errOff    = errors.New(`slack: Socket Mode is off, so no answer can arrive; turn it on under "Socket Mode" in the app's settings`)
)

// timeoutError matches context.DeadlineExceeded, and keeps its own words.
type timeoutError struct{ error }

func (timeoutError) Is(target error) bool { return target == context.DeadlineExceeded }

// runSocket keeps a socket open until ctx ends.
//
// It does not use socketmode.Client, which closes a socket that Slack is about to
// refresh before it opens the next. Slack does not resend a tap that falls in the gap.
func (r *receiver) runSocket(ctx context.Context) {
	dials := channels.NewPacer(dialRate, dialBurst)
	var previous *socket
	var own atomic.Int32
	// sharedSince is when Slack began to count a socket that is not ours, or zero.
	var sharedSince time.Time
	for ctx.Err() == nil {
		if turn, ok := errors.AsType[*bridge.ThrottledError](dials.Take()); ok {
			channels.Sleep(ctx, turn.After)
			continue
		}
		open := int(own.Load())
		// The socket has the first route's proxy and api_url.
		sock, err := connect(ctx, r.all()[0], r.timing.silence)
		if err != nil {
			r.fail(ctx, err)
			continue
		}
		own.Add(1)
		r.tasks.Go(func() {
			defer own.Add(-1)
			r.read(ctx, sock)
		})
		if old := previous; old != nil {
			r.tasks.Go(func() {
				channels.Sleep(ctx, ackWithin) // the old socket may still owe acknowledgements
				old.conn.Close()
			})
		}
		// Slack counts a dead socket until it notices, so another's shows only by staying. The count
		// comes only with a new socket, so sockets are replaced to count again, and sooner while it is too high.
		recount := r.timing.recount
		if sock.others <= open {
			sharedSince = time.Time{}
		} else {
			sharedSince = cmp.Or(sharedSince, time.Now())
			recount = r.timing.silence
			r.connection.unbroken.Store(false)
			r.conversation.InUseElsewhere()
			if previous == nil {
				// Until the count is confirmed, this is only the last error of a healthy channel.
				r.in.Report(ctx, errShared)
			}
		}
		r.shared.Store(!sharedSince.IsZero() && time.Since(sharedSince) >= r.timing.silence)
		r.connected(ctx, r.checkBots(ctx))
		select {
		case <-time.After(recount):
		case err := <-sock.ended:
			if err != nil {
				r.fail(ctx, err)
			}
		}
		previous = sock
	}
}

// fail reports why there is no socket, and waits out any pause that comes with it.
func (r *receiver) fail(ctx context.Context, err error) {
	r.disconnected(ctx, r.all()[0].secrets.Scrub(err))
	if throttled, ok := errors.AsType[*bridge.ThrottledError](err); ok {
		channels.Sleep(ctx, throttled.After)
	}
}

// checkBots shows a bad bot token in the channel's health before the first question meets it.
func (r *receiver) checkBots(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, ackWithin)
	defer cancel()
	for _, c := range r.all() {
		if _, err := c.self(ctx); permanent(err) {
			return fmt.Errorf("channel %s: %w", c.Name, c.explain(err))
		}
	}
	return nil
}

// connect opens a socket and reads Slack's hello.
func connect(ctx context.Context, c *channel, silence time.Duration) (*socket, error) {
	sock, err := dial(ctx, c, silence)
	if err != nil {
		return nil, classify(fmt.Errorf("open the socket: %w", err), "app_token")
	}
	defer context.AfterFunc(ctx, func() { sock.conn.Close() })()
	hello, err := sock.next()
	if err == nil && hello.Type != socketmode.RequestTypeHello {
		err = errors.New("slack: the socket did not start with hello, and is being replaced")
	}
	if err != nil {
		sock.conn.Close()
		return nil, err
	}
	sock.others = hello.NumConnections - 1
	return sock, nil
}

// read dispatches a socket's envelopes until it closes.
func (r *receiver) read(ctx context.Context, sock *socket) {
	defer sock.conn.Close()
	defer context.AfterFunc(ctx, func() { sock.conn.Close() })()
	for {
		frame, err := sock.next()
		switch {
		case err != nil:
			sock.end(err)
			return
		case frame.Type == socketmode.RequestTypeDisconnect:
			sock.end(nil)
		case frame.EnvelopeID != "":
			r.dispatch(ctx, frame, func(payload any) { sock.ack(frame.EnvelopeID, payload) })
		}
	}
}

// socket is one Socket Mode connection.
type socket struct {
	conn    *websocket.Conn
	silence time.Duration
	// others is how many more sockets the app had when this one opened.
	others int
	// ended says that it is time for another socket. Nil means that this one works meanwhile.
	ended   chan error
	writing sync.Mutex
}

func dial(ctx context.Context, c *channel, silence time.Duration) (*socket, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	_, url, err := c.api.StartSocketModeContext(ctx)
	if err != nil {
		return nil, err
	}
	if url == "" {
		return nil, errNoResult
	}
	conn, _, err := c.dialer.DialContext(ctx, url, nil) //nolint:bodyclose // the dialer leaves no body to close
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(maxFrame)
	pong := conn.PingHandler()
	conn.SetPingHandler(func(data string) error {
		return errors.Join(conn.SetReadDeadline(time.Now().Add(silence)), pong(data))
	})
	return &socket{conn: conn, silence: silence, ended: make(chan error, 1)}, nil
}

// next returns the next frame that can be read, or why there will be no more.
func (s *socket) next() (socketmode.Request, error) {
	for {
		var frame socketmode.Request
		_ = s.conn.SetReadDeadline(time.Now().Add(s.silence)) // on a closed socket, the read fails too
		_, data, err := s.conn.ReadMessage()
		switch timeout, ok := errors.AsType[net.Error](err); {
		case ok && timeout.Timeout():
			return frame, errSilent
		case err != nil:
			return frame, classify(fmt.Errorf("the socket closed: %w", err), "app_token")
		case json.Unmarshal(data, &frame) != nil:
			continue
		case frame.Reason == "link_disabled":
			return frame, errOff
		}
		return frame, nil
	}
}

func (s *socket) end(err error) {
	select {
	case s.ended <- err:
	default:
	}
}

// ack acknowledges an envelope. If it cannot, it closes the socket, which its reader then reports.
func (s *socket) ack(envelope string, payload any) {
	s.writing.Lock()
	defer s.writing.Unlock()
	err := errors.Join(
		s.conn.SetWriteDeadline(time.Now().Add(ackWithin)),
		s.conn.WriteJSON(socketmode.Response{EnvelopeID: envelope, Payload: payload}),
	)
	if err != nil {
		s.conn.Close()
	}
}
