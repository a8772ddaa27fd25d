package hook

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

const (
	// requestTimeout bounds a request for which an agent may be standing still.
	requestTimeout = 10 * time.Second
	// silenceLasts is how long hooks leave a server alone once it has kept one waiting that long.
	silenceLasts = 2 * time.Minute

	// stillHalted is for the calls that follow an interrupt.
	stillHalted = "The user has interrupted this turn through askbridge. Call no more tools: say briefly where things stand, and end your turn."
)

// errIdle refuses the interrupts among some messages, and leaves the rest queued.
var errIdle = errors.New(bridge.ReasonIdle)

// peek returns an agent's queued messages. A server that cannot be reached has none.
func (h Hook) peek(ctx context.Context, a Agent) []bridge.Message {
	if now, _ := h.State.status(a.ID); a.ID == "" || time.Since(now.SilentAt) < silenceLasts {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	started := time.Now()
	messages, err := h.Server.Peek(ctx, a.caller(), 0, 0)
	if err != nil && time.Since(started) > time.Second {
		_, _ = h.State.update(a.ID, func(s status) status { // Otherwise the next hook waits too.
			s.SilentAt = time.Now()
			return s
		})
	}
	return messages
}

// step gives a working agent its messages through tell, or stops it. It reports whether it has printed anything.
func (h Hook) step(ctx context.Context, a Agent, tell func(text string) error) (printed bool, err error) {
	if a.ID == "" || !a.Step && a.Halt == nil {
		return false, nil
	}
	queued := h.peek(ctx, a)
	interrupted := len(throughInterrupt(queued)) > 0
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

// deliverMessages takes an agent's messages, and has give hand over the first n. Only then does it tell the
// server what became of them. If the process is killed before that, the server queues them again.
func (h Hook) deliverMessages(ctx context.Context, a Agent, give func([]bridge.Message) (n int, err error)) (delivered bool) {
	// The server's claim runs out after a time, and this lock does not.
	unlock, ok := h.State.tryLock(a.ID, messagesLock)
	defer unlock()
	if !ok {
		return false
	}
	ctx = context.WithoutCancel(ctx)
	claim := bridge.NewID("claim")
	messages, _ := h.Server.Take(ctx, a.caller(), claim) // They stay queued.
	if len(messages) == 0 {
		return false
	}
	n, err := give(messages)
	outcome, settled := bridge.Outcome{Claim: claim, State: bridge.MessageDelivered}, messages[:n]
	if err != nil {
		outcome.State, outcome.Reason = bridge.MessageUndeliverable, bridge.Label(err.Error(), bridge.MaxAgentText)
	}
	if errors.Is(err, errIdle) {
		settled = slices.DeleteFunc(slices.Clone(messages), func(m bridge.Message) bool { return !m.Interrupt })
	}
	for _, m := range settled {
		outcome.IDs = append(outcome.IDs, m.ID)
	}
	if h.Server.Settle(ctx, a.caller(), outcome) == nil && len(settled) < len(messages) {
		_ = h.Server.Settle(ctx, a.caller(), bridge.Outcome{Claim: claim, State: bridge.MessageQueued}) // Otherwise the claim runs out.
	}
	return err == nil && n > 0
}
