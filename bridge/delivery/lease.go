package delivery

import (
	"context"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// leaseMargin is how long before its end a lease that cannot be renewed is given
// up. It covers the time that a send in flight gets to finish.
const leaseMargin = finishSend + time.Second

// whileLeased runs f whenever this node holds the named lease, until ctx ends.
// f must return when its context ends.
func (s *Dispatcher) whileLeased(ctx context.Context, name string, f func(context.Context)) {
	for {
		asked := time.Now()
		held, err := s.store.Lease(ctx, name, s.node, bridge.LeaseTTL)
		s.log.WarnIf(ctx, "take lease", err, "lease", name)
		if held && leaseLeft(asked) > 0 {
			s.holdLease(ctx, name, asked, f)
		}
		if !run.Sleep(ctx, bridge.LeaseRenewal, nil) {
			return
		}
	}
}

// leaseLeft returns how much longer a lease may be used. It counts from the request,
// because the store's clock starts then, however late the reply comes.
func leaseLeft(asked time.Time) time.Duration {
	return bridge.LeaseTTL - leaseMargin - time.Since(asked)
}

func (s *Dispatcher) holdLease(ctx context.Context, name string, asked time.Time, f func(context.Context)) {
	held, lose := context.WithCancel(ctx)
	defer lose()
	// A timer of its own, so that a renewal which hangs cannot keep f running.
	lapse := time.AfterFunc(leaseLeft(asked), lose)
	defer lapse.Stop()
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer lose()
		f(held)
	}()

	for run.Sleep(held, bridge.LeaseRenewal, nil) {
		asked = time.Now()
		switch renewed, err := s.store.Lease(held, name, s.node, bridge.LeaseTTL); {
		case renewed:
			lapse.Reset(leaseLeft(asked))
		case err == nil:
			lose()
		}
	}
	<-done

	// Letting go spares the next node the wait. If it fails, the lease runs out anyway.
	release, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_, _ = s.store.Lease(release, name, s.node, 0)
}
