package delivery

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/events"
	"github.com/askbridge/askbridge/bridge/internal/run"
	"github.com/askbridge/askbridge/bridge/policy"
	"github.com/askbridge/askbridge/bridge/roster"
	"github.com/askbridge/askbridge/bridge/waits"
)

// steadyAfter is how long a listener must have run for its next failure to count as the first.
const steadyAfter = 30 * time.Second

// inbox runs one listener, and is the [bridge.Inbox] that it is given.
type inbox struct {
	*Dispatcher
	*waits.Manager
	*policy.Holder
	*events.Log
	*roster.Roster
	bridge.Files
	listener bridge.Listener
	health   *reporter
	// caughtUp releases the deadlines that were held for this listener.
	caughtUp func()
}

// listenerKey names a listener's lease, its health and its documents.
func listenerKey(l bridge.Listener) string { return "listener:" + l.Name() }

func (in *inbox) run(ctx context.Context) {
	in.health = in.startReporter(ctx, listenerKey(in.listener))
	for failures := 1; ; failures++ {
		started := time.Now()
		var untilGap context.Context
		untilGap, in.caughtUp = in.Listening(in.listener.Name())
		err := in.listen(ctx, untilGap)
		if ctx.Err() != nil {
			return
		}
		if untilGap.Err() != nil {
			continue
		}
		in.Report(ctx, err)
		if time.Since(started) > steadyAfter {
			failures = 1
		}
		if !run.Sleep(ctx, bridge.Backoff(failures, 0, rand.Float64()), nil) {
			return
		}
	}
}

// listen runs the listener until either context ends.
func (in *inbox) listen(ctx, untilGap context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(untilGap, stop)()
	return in.listener.Listen(ctx, in)
}

func (in *inbox) Report(ctx context.Context, err error) {
	if err == nil {
		in.caughtUp()
	}
	in.health.report(ctx, err)
}

func (in *inbox) CountOpen(ctx context.Context) (int, error) {
	return in.store.Count(ctx, bridge.IndexOpen)
}

func (in *inbox) Load(ctx context.Context, name string) ([]byte, error) {
	return in.store.Load(ctx, listenerKey(in.listener), name)
}

func (in *inbox) Save(ctx context.Context, name string, value []byte) error {
	return in.store.Save(ctx, listenerKey(in.listener), name, value)
}
