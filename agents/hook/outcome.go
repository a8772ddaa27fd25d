package hook

import (
	"cmp"
	"context"
	"errors"
	"os"
	"syscall"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

const (
	watchEvery = 200 * time.Millisecond
	// finalOutcomeTimeout is how long to look for whether an answer at the desk was yes or no.
	// It is under the time that an agent gives a hook to end.
	finalOutcomeTimeout = time.Second
	// shellLife is how long a shell may outlive a hook that has detached. A parent that lives longer is the agent.
	shellLife = 2 * time.Second
)

// outcome returns what became of the prompt, or nothing while it shows.
func (r *relay) outcome() bridge.DeskOutcome {
	r.mu.Lock()
	defer r.mu.Unlock()
	var seen bridge.DeskOutcome
	if r.prompt.Outcome != nil {
		seen = r.prompt.Outcome()
	}
	if told := readOutcome(r.job.File); told == bridge.DeskAllowed || seen == "" {
		seen = told
	}
	if running(r.job.Parent) {
		r.parentIsAgent = r.parentIsAgent || time.Since(r.started) > shellLife
	} else if r.parentIsAgent {
		return cmp.Or(seen, bridge.DeskGone)
	}
	return seen
}

// finalOutcome is outcome, but waits a moment for the sign that tells yes from no.
func (r *relay) finalOutcome(ctx context.Context) bridge.DeskOutcome {
	ctx, cancel := context.WithTimeout(ctx, finalOutcomeTimeout)
	defer cancel()
	for {
		outcome := r.outcome()
		if vague := outcome == "" || outcome == bridge.DeskAnswered; !vague || !pause(ctx, watchEvery/4) {
			return outcome
		}
	}
}

func running(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
