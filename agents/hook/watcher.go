package hook

import (
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/workspace"
)

const (
	// retryEvery is the pause after a request that failed.
	retryEvery = time.Second
	// eventDelay is how long an event has to report a change, before the program's own note of it is used.
	eventDelay = 2 * time.Second
	// renewEvery is how often an agent whose status stands is reported all the same, and its files kept from being cleared away.
	renewEvery = time.Hour
)

// follow writes down what an event tells of its agent, and makes sure that the agent has a watcher.
// It sets a.Subagent where only the earlier events show that.
func (h Hook) follow(a *Agent, j job) error {
	now, err := h.State.update(a.ID, func(s status) status { return s.after(*a) })
	if err != nil || a.Subagent && a.Call == nil || now.State == "" || now.State == bridge.AgentGone {
		return err
	}
	a.Subagent = a.Subagent || now.Subagents > 0 && a.Delegates <= 0
	if unlock, unwatched := h.State.tryLock(a.ID, watcherLock); unwatched {
		unlock()
		j.Watch = true
		err = h.detach(j)
	}
	return errors.Join(err, h.State.join(j.Origin.Agent, *a))
}

// watch is the one detached process of an agent. It keeps the server up to date, and its
// connection shows that the agent is alive. It returns once the agent has gone.
func (h Hook) watch(ctx context.Context, e Event, origin Origin) {
	a := e.Agent
	unlock, ok := h.State.tryLock(a.ID, watcherLock)
	if !ok {
		return
	}
	defer unlock()
	var listening sync.WaitGroup
	defer listening.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if a.Detached {
		e.Agent.Halt = nil // It was for the event that started this.
		listening.Go(func() {
			for ctx.Err() == nil {
				h.awaitMessages(ctx, e, status.wakeable)
			}
		})
	}

	session := bridge.NewID("watch") // A new one tells the server that the conversation has been resumed.
	h.Server.Hold(ctx, session)
	reported := flock.New(h.State.Path(a.ID, reportedLock))
	defer reported.Close()
	var told status
	var toldAt time.Time
	for every := time.Duration(0); pause(ctx, every); {
		every = watchEvery
		now := h.observe(a, origin.Agent)
		if now.Silent && now.State != bridge.AgentGone {
			if _, silent := h.tryPeek(ctx, a); !silent {
				h.setSilent(a, false)
			}
			continue
		}
		if now.State == "" || now == told && time.Since(toldAt) < renewEvery {
			continue
		}
		from := workspace.At(e.Dir)
		from.Client, from.Session, from.Conversation = h.Client, session, a.ID
		limited, cancel := context.WithTimeout(ctx, requestTimeout)
		confirmed := h.confirmHanded(limited, a)
		_, err := h.Server.Report(limited, bridge.Report{Asker: from, State: now.State, Task: now.Task, LastMessage: now.LastMessage, Wakes: now.Wakes})
		cancel()
		if err == nil {
			_ = reported.Lock() // Without it, the agent only gets no grants.
		}
		switch {
		case now.State == bridge.AgentGone:
			return // If the report failed, the end of the connection says the same.
		case err != nil || !confirmed:
			every = retryEvery
		default:
			told, toldAt = now, time.Now()
		}
		h.State.renew(a.ID)
	}
}

// observe returns an agent's status, with what no event tells: that it was killed, or stopped or answered at its terminal.
func (h Hook) observe(a Agent, process Process) status {
	now, ok := h.State.status(a.ID)
	if !ok || process.ended() {
		now.State = bridge.AgentGone
		return now
	}
	if a.Observe != nil {
		state, at := a.Observe()
		stopped := state == bridge.AgentIdle && (now.State == bridge.AgentWorking || now.State == bridge.AgentWaiting)
		if at.After(now.At) && time.Since(at) > eventDelay && (stopped || state == bridge.AgentWorking && now.State == bridge.AgentWaiting) {
			now, _ = h.State.update(a.ID, func(s status) status { return s.after(Agent{State: state, At: at, Wakes: s.Wakes}) }) // The next look tries again.
		}
	}
	return now
}

func (s State) renew(agent string) {
	for _, name := range []string{statusFile, statusLock, watcherLock, reportedLock, listenerLock, messagesLock} {
		_ = os.Chtimes(s.Path(agent, name), time.Time{}, time.Now()) // Not every agent has each.
	}
}
