package slack

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// Check implements [channels.Checker]. It asks for a socket's address and leaves it
// unused, because a second socket would be handed some of the taps.
func (c *channel) Check(ctx context.Context) (string, error) {
	if _, err := c.api.AuthTestContext(ctx); err != nil {
		return "", c.explain(err)
	}
	if _, _, err := c.api.StartSocketModeContext(ctx); err != nil {
		return "", c.secrets.Scrub(classify(err, "app_token"))
	}
	return "both tokens work", nil
}

// CheckInUse implements [channels.InUseChecker]. Slack says how many sockets an app has only in its
// hello, so this opens one and leaves at once. It acknowledges nothing, so any event is sent again.
func (l *listener) CheckInUse(ctx context.Context) error {
	c := l.all()[0]
	sock, err := connect(ctx, c, ackWithin)
	if err != nil {
		return c.secrets.Scrub(err)
	}
	defer sock.conn.Close()
	// Waiting for Slack to hang up keeps this socket out of the next one's count.
	deadline := time.Now().Add(ackWithin)
	goodbye := websocket.FormatCloseMessage(websocket.CloseNormalClosure, "")
	if errors.Join(sock.conn.SetReadDeadline(deadline), sock.conn.WriteControl(websocket.CloseMessage, goodbye, deadline)) == nil {
		_, _ = io.Copy(io.Discard, sock.conn.NetConn()) // a time-out changes nothing that was learned
	}
	if sock.others > 0 {
		return errShared
	}
	return nil
}

var errShared = fmt.Errorf("slack: another program is connected to this app, and takes some of the answers; stop it, give this askbridge its own Slack app, or %w", channels.ErrInUse)

// sharedInbox keeps a listener from being called healthy while another program shares its app.
// The listener itself goes on as usual, since it still gets some of the answers.
type sharedInbox struct {
	bridge.Inbox
	shared *atomic.Bool
}

func (in sharedInbox) Report(ctx context.Context, err error) {
	if err == nil && in.shared.Load() {
		err = errShared
	}
	in.Inbox.Report(ctx, err)
}
