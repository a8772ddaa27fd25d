package hook

import (
	"context"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// stillHalted is for the calls that follow an interrupt.
const stillHalted = "The user has interrupted this turn through askbridge. Call no more tools: say briefly where things stand, and end your turn."

// step gives a working agent its messages through tell, or stops it. It reports whether it has printed anything.
func (h Hook) step(ctx context.Context, a Agent, tell func(text string) error) (printed bool, err error) {
	if a.ID == "" || !a.Step && a.Halt == nil {
		return false, nil
	}
	queued := h.peek(ctx, a)
	interrupted := len(throughInterrupt(queued)) > 0
	if interrupted && a.Begins && a.Task != "" && !a.Subagent {
		// It was meant for the turn before this prompt, whose end the server had not heard of.
		h.deliverMessages(ctx, a, func([]bridge.Message) (int, error) { return 0, errIdle })
		interrupted = false
	}
	if interrupted {
		// This comes before the interrupt is taken, so a parallel call sees one or the other.
		h.halt(a)
	}
	now, _ := h.State.status(a.ID)
	if a.Subagent && a.Halt != nil && (interrupted || now.Halted) {
		return true, a.Halt(stillHalted)
	}
	if !a.Subagent && (interrupted || a.Step && len(queued) > 0 && !now.Halted) {
		printed = h.deliverMessages(ctx, a, func(messages []bridge.Message) (int, error) {
			// What was sent after an interrupt is for the next turn.
			if stopping := throughInterrupt(messages); len(stopping) > 0 {
				h.halt(a)
				if messages, now.Halted = stopping, true; a.Halt != nil {
					tell = a.Halt
				}
			} else if !a.Step {
				return 0, nil
			}
			return len(messages), tell(bridge.ForModel(messages...))
		})
	}
	if !now.Halted || a.Halt == nil {
		return printed, nil
	}
	if !printed {
		err = a.Halt(stillHalted)
	}
	if a.HaltEnds {
		// Only now, since the server refuses an interrupt that is still queued for an idle agent.
		_, _ = h.State.update(a.ID, func(s status) status { // The turn ends all the same.
			s.State, s.At = bridge.AgentIdle, time.Now()
			return s
		})
	}
	return true, err
}

// halt notes that the turn has been interrupted.
func (h Hook) halt(a Agent) {
	_, _ = h.State.update(a.ID, func(s status) status { // This call is stopped all the same.
		s.Halted = true
		return s
	})
}

// throughInterrupt returns the messages up to the last interrupt, or none if there is no interrupt.
func throughInterrupt(messages []bridge.Message) []bridge.Message {
	for i, m := range slices.Backward(messages) {
		if m.Interrupt {
			return messages[:i+1]
		}
	}
	return nil
}
