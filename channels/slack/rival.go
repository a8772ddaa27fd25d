package slack

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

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
