package bridge

import (
	"context"
	"math/rand/v2"
	"time"
)

// inbox runs one listener, and is the Inbox that it is given.
type inbox struct {
	*Service
	listener Listener
	health   *reporter
	// since is the gap after which the listener last started.
	since *gap
}

// listenerKey names a listener's lease, its health and its documents.
func listenerKey(l Listener) string { return "listener:" + l.Name() }

func (in *inbox) run(ctx context.Context) {
	in.health = in.startReporter(ctx, listenerKey(in.listener))
	for failures := 1; ; failures++ {
		started := time.Now()
		err := in.listen(ctx)
		if ctx.Err() != nil {
			return
		}
		if in.since.over.Err() != nil {
			continue
		}
		in.Report(ctx, err)
		if time.Since(started) > eagerBackoff {
			failures = 1
		}
		if !sleep(ctx, backoff(failures, 0, rand.Float64()), nil) {
			return
		}
	}
}

// listen runs the listener until the next gap. Its connection is then likely dead, and would take long to show it.
func (in *inbox) listen(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	in.since = in.gaps.latest()
	defer context.AfterFunc(in.since.over, stop)()
	return in.listener.Listen(ctx, in)
}

func (in *inbox) Report(ctx context.Context, err error) {
	if err == nil {
		in.since.caughtUp.Store(in.listener.Name(), true)
	}
	in.health.report(ctx, err)
}

func (in *inbox) Load(ctx context.Context, name string) ([]byte, error) {
	return in.store.Load(ctx, listenerKey(in.listener), name)
}

func (in *inbox) Save(ctx context.Context, name string, value []byte) error {
	return in.store.Save(ctx, listenerKey(in.listener), name, value)
}
