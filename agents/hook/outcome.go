package hook

import (
	"cmp"
	"context"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

const (
	watchEvery = 200 * time.Millisecond
	// signTimeout is how long a card whose hook was killed stays open for a sign of why.
	signTimeout = 30 * time.Second
)

// outcome returns what became of the prompt, or nothing while it shows.
func (r *relay) outcome() bridge.DeskOutcome {
	r.mu.Lock()
	defer r.mu.Unlock()
	// The signs come before the event, so reading them second misses none.
	told := r.told()
	if r.prompt.Outcome == nil || told == bridge.DeskAllowed || told == bridge.DeskMessaged {
		return told
	}
	return cmp.Or(r.prompt.Outcome(), told)
}

// told returns the outcome that a later event has given the prompt, or the end of its agent.
func (r *relay) told() bridge.DeskOutcome {
	ended := r.job.Origin.Agent.ended()
	outcome := readOutcome(r.job.File)
	if outcome == "" && ended {
		return bridge.DeskGone
	}
	return outcome
}

// endedAs returns the outcome for the card of a prompt that can no longer be answered.
func (r *relay) endedAs(ctx context.Context) bridge.DeskOutcome {
	// Without Follow no event will come. With it, one comes unless the agent has only dropped the hook.
	if r.Follow && r.link.broken() {
		until(ctx, signTimeout, func() bool { return r.outcome() != "" })
		return cmp.Or(r.outcome(), bridge.DeskContinued)
	}
	return cmp.Or(r.outcome(), bridge.DeskGone)
}

// tellYesOrNo completes a permission's card that says only "answered", once the agent shows what the answer was.
func (r *relay) tellYesOrNo(ctx context.Context, waitID string) {
	until(ctx, r.Timeout, func() bool { return r.told() != "" || r.outcome() != bridge.DeskAnswered })
	if outcome := r.outcome(); outcome == bridge.DeskAllowed || outcome == bridge.DeskDenied {
		_ = r.Server.CloseAtDesk(ctx, waitID, outcome) // "Answered" is true too.
	}
}

// until reports whether a condition came true in time.
func until(ctx context.Context, timeout time.Duration, condition func() bool) bool {
	for giveUp := time.Now().Add(timeout); !condition(); {
		if time.Now().After(giveUp) || !pause(ctx, watchEvery) {
			return false
		}
	}
	return true
}

func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
