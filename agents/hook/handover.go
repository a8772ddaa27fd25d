package hook

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// errIdle refuses the interrupts among some messages, and leaves the rest queued.
var errIdle = errors.New(bridge.ReasonIdle)

// handed is a claim whose messages the agent has been given, as the server has yet to be told.
//
// An agent reads a hook's output only if the hook lives to exit. So a hook does not stay to tell the
// server: it writes this down as it ends, and the watcher or the next hook passes it on.
type handed struct {
	Claim string
	// IDs has a space between each two, which keeps a status comparable.
	IDs string
}

// deliverMessages takes an agent's messages, and has give hand over the first n.
// If the process is killed before it has noted that, the server queues them again.
func (h Hook) deliverMessages(ctx context.Context, a Agent, give func([]bridge.Message) (n int, err error)) (delivered bool) {
	// The server's claim runs out after a time, and this lock does not.
	unlock, ok := h.State.tryLock(a.ID, messagesLock)
	defer unlock()
	if !ok || !h.confirmHanded(ctx, a) {
		return false
	}
	claim := bridge.NewID("claim")
	messages, err := h.Server.Take(context.WithoutCancel(ctx), a.caller(), claim)
	if len(messages) == 0 {
		return false
	}
	// An agent reads no more of a hook that it has told to stop, and a server that has gone still has the messages' files.
	if ctx.Err() != nil || errors.Is(err, bridge.ErrUnavailable) {
		_ = h.settle(context.WithoutCancel(ctx), a, bridge.Outcome{Claim: claim}) // Otherwise the claim runs out.
		return false
	}
	n, err := give(messages)
	if err == nil && n > 0 {
		_, _ = h.State.update(a.ID, func(s status) status { // Otherwise the claim runs out.
			s.Handed = handed{Claim: claim, IDs: strings.Join(ids(messages[:n]), " ")}
			return s
		})
		return true
	}
	outcome := bridge.Outcome{Claim: claim, State: bridge.MessageUndeliverable, IDs: ids(messages[:n])}
	if err != nil {
		outcome.Reason = bridge.Label(err.Error(), bridge.MaxAgentText)
	}
	if errors.Is(err, errIdle) {
		outcome.IDs = ids(slices.DeleteFunc(messages, func(m bridge.Message) bool { return !m.Interrupt }))
	}
	_ = h.settle(context.WithoutCancel(ctx), a, outcome) // Otherwise the claim runs out.
	return false
}

// confirmHanded tells the server of any messages that a hook has handed over. It returns false if that is still to do.
func (h Hook) confirmHanded(ctx context.Context, a Agent) bool {
	now, _ := h.State.status(a.ID)
	if now.Handed.Claim == "" {
		return true
	}
	err := h.settle(ctx, a, bridge.Outcome{Claim: now.Handed.Claim, State: bridge.MessageDelivered, IDs: strings.Fields(now.Handed.IDs)})
	if errors.Is(err, bridge.ErrUnavailable) || err != nil && ctx.Err() != nil {
		return false
	}
	_, _ = h.State.update(a.ID, func(s status) status { // It is safe to tell the server again.
		if s.Handed == now.Handed {
			s.Handed = handed{}
		}
		return s
	})
	return true
}

// settle says what became of some of a claim's messages, and gives back the rest.
func (h Hook) settle(ctx context.Context, a Agent, o bridge.Outcome) error {
	if len(o.IDs) > 0 {
		if err := h.Server.Settle(ctx, a.caller(), o); err != nil {
			return err
		}
	}
	return h.Server.Settle(ctx, a.caller(), bridge.Outcome{Claim: o.Claim, State: bridge.MessageQueued})
}

func ids(messages []bridge.Message) (all []string) {
	for _, m := range messages {
		all = append(all, m.ID)
	}
	return all
}
