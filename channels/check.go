package channels

import (
	"context"
	"errors"
)

// ErrInUse is wrapped by each error which says that another program listens to a channel's account.
// Its text is the way out.
var ErrInUse = errors.New("let the machines share one server, by setting ASKBRIDGE_URL to its address on the others")

// Checker is a [bridge.Channel] that can try its settings on its service without showing anyone anything.
type Checker interface {
	// Check says what it has confirmed. Its error names the fix and holds no secret.
	Check(ctx context.Context) (confirmed string, err error)
}

// InUseChecker is a [bridge.Listener] whose account only one program can listen to.
type InUseChecker interface {
	// CheckInUse listens briefly and takes nothing. It must not run while askbridge
	// listens, which it would mistake for another program.
	CheckInUse(ctx context.Context) error
}
