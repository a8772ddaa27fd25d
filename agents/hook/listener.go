package hook

import (
	"context"
	"os"
	"sync"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// haltTimeout is how long a program may take to end a halted turn. After that it is busy with something else.
const haltTimeout = 15 * time.Second

// listen is a hook that stays until it has given its agent a message, or the agent has gone. An agent has one at a time.
func (h Hook) listen(ctx context.Context, e Event, origin Origin) (exitCode int, err error) {
	if e.Agent.Wake == nil {
		return 0, nil
	}
	if err := os.MkdirAll(string(h.State), 0o700); err != nil {
		return 0, err
	}
	unlock, ok := h.State.tryLock(e.Agent.ID, listenerLock)
	defer unlock()
	if !ok {
		return 0, nil
	}
	var watching sync.WaitGroup
	defer watching.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	watching.Go(func() {
		defer stop()
		until(ctx, bridge.Forever, func() bool {
			// A conversation that is being resumed had gone before this started.
			now, _ := h.State.status(e.Agent.ID)
			return origin.Agent.ended() || now.State == bridge.AgentGone && now.At.After(origin.At)
		})
	})
	ready := func(s status) bool { return s.wakeable() && !e.Agent.stopping(s) }
	if e.Agent.Halt != nil {
		ready = func(s status) bool { return s.State != "" && s.State != bridge.AgentGone }
	}
	if h.awaitMessages(ctx, e, ready) {
		return e.Agent.ExitCode, nil
	}
	return 0, nil
}

func (s status) wakeable() bool { return s.Wakes && s.State == bridge.AgentIdle }

// stopping reports whether the program has yet to end a turn that a hook has halted. A message would end with that turn.
func (a Agent) stopping(s status) bool {
	if !s.Halted || a.Observe == nil || time.Since(s.At) > haltTimeout {
		return false
	}
	state, _ := a.Observe()
	return state == bridge.AgentWorking
}

// awaitMessages gives the agent some messages, at a time when its status allows. It returns false if ctx ends first.
func (h Hook) awaitMessages(ctx context.Context, e Event, allows func(status) bool) bool {
	a := e.Agent
	ready := func() bool {
		now, _ := h.State.status(a.ID)
		return allows(now)
	}
	for every := time.Duration(0); pause(ctx, every) && until(ctx, bridge.Forever, ready); {
		queued, err := h.Server.Peek(ctx, a.caller(), 0, bridge.Forever)
		if every = watchEvery; err != nil {
			every = retryEvery
		}
		if len(queued) > 0 && ready() && h.wake(ctx, e, func(text string) error { return a.Wake(ctx, text) }) {
			return true
		}
	}
	return false
}

// wake gives the queued messages to an agent that is idle, or that takes them at any time.
func (h Hook) wake(ctx context.Context, e Event, say func(text string) error) (delivered bool) {
	a := e.Agent
	return h.deliverMessages(ctx, a, func(messages []bridge.Message) (int, error) {
		now, _ := h.State.status(a.ID)
		if stopping := throughInterrupt(messages); now.State != bridge.AgentIdle && a.Halt != nil && len(stopping) > 0 {
			return len(stopping), a.Halt(bridge.ForModel(stopping...))
		} else if len(stopping) > 0 {
			return 0, errIdle
		}
		text := bridge.ForModel(messages...)
		if now.State != bridge.AgentIdle {
			return len(messages), say(text)
		}
		ended := h.State.endedBy(Event{Conversation: e.Conversation, Ends: EndsOnly(Idle, bridge.DeskMessaged)})
		_ = endPrompts(ended) // The turn's first event would end them too.
		return len(messages), h.sendOn(a, messages[len(messages)-1].Text, func() error { return say(text) })
	})
}

// sendOn starts an idle agent on a task. The status changes first, or it could overwrite that of the turn's own events.
func (h Hook) sendOn(a Agent, task string, deliver func() error) error {
	change := func(state bridge.AgentState, task string) {
		_, _ = h.State.update(a.ID, func(s status) status { // The next event writes it too.
			return s.after(Agent{State: state, At: time.Now(), Begins: true, Task: task, Wakes: s.Wakes})
		})
	}
	if a.ID == "" {
		return deliver()
	}
	change(bridge.AgentWorking, task)
	err := deliver()
	if err != nil {
		change(bridge.AgentIdle, "")
	}
	return err
}
