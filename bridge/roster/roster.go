// Package roster knows the agents, and carries people's messages to them.
//
// An agent is one stored document, which also holds the queue of its messages. Each message is another.
// A change to any of them is one compare-and-swap over all that it read, so nodes need no lock.
package roster

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/files"
	"github.com/askbridge/askbridge/bridge/internal/run"
	"github.com/askbridge/askbridge/bridge/policy"
	"github.com/askbridge/askbridge/bridge/presence"
	"github.com/askbridge/askbridge/bridge/records"
)

// The kinds of document. They are part of the stored format.
const (
	agentKind  = "agents"        // by id
	listedKind = "agents-listed" // the ids of those that are live, or have only just gone
	nameKind   = "agent-names"   // each live agent's id, by its name in lower case
)

// messageKind holds one agent's messages, by id.
func messageKind(agentID string) string { return "messages:" + agentID }

// Roster is one node's way to the agents.
type Roster struct {
	store    *records.Store
	files    *files.Store
	policy   *policy.Holder
	presence *presence.Tracker
	log      *run.Logger

	cache   cache
	watcher watcher
	// joined is woken by a change to the list of agents.
	joined run.Signal
}

// New returns a roster. Notice must be told of the store's writes, and Left of the sessions that close.
func New(store *records.Store, fileStore *files.Store, settings *policy.Holder, sessions *presence.Tracker, log *run.Logger) *Roster {
	return &Roster{store: store, files: fileStore, policy: settings, presence: sessions, log: log, joined: run.NewSignal()}
}

// Introduce returns the asker's agent, and stores it if it is new. For a script it returns nothing.
// An agent that is known costs no write, and seldom a read.
func (r *Roster) Introduce(ctx context.Context, from bridge.Asker) (bridge.AgentRef, error) {
	from = r.policy.Policy().Bound(from)
	if from.AgentID() == "" {
		return bridge.AgentRef{}, nil
	}
	if a, err := r.cached(ctx, from.AgentID()); err == nil && reflect.DeepEqual(a, a.Heard(from, run.Now())) {
		return a.Ref(), nil
	}
	a, err := r.upsert(ctx, from.AgentID(), func(a bridge.Agent, now time.Time) bridge.Agent { return a.Heard(from, now) })
	return a.Ref(), err
}

// Report applies what a hook says of its agent. One that says nothing new costs no write.
// It is not judged by the cache, since a hook reports each change only once.
func (r *Roster) Report(ctx context.Context, report bridge.Report) (bridge.Agent, error) {
	if err := report.Check(); err != nil {
		return bridge.Agent{}, err
	}
	report.Asker = r.policy.Policy().Bound(report.Asker)
	return r.upsert(ctx, report.Asker.AgentID(), func(a bridge.Agent, now time.Time) bridge.Agent { return a.Reported(report, now) })
}

// upsert applies f to an agent, or to the zero Agent if there is none or its record is damaged.
func (r *Roster) upsert(ctx context.Context, id string, f func(bridge.Agent, time.Time) bridge.Agent) (a bridge.Agent, err error) {
	err = r.transact(ctx, func(t *transaction) error {
		old, err := t.agent(ctx, id)
		if errors.Is(err, bridge.ErrDamaged) {
			r.log.WarnIf(ctx, "replace an agent's record", err)
		} else if err != nil && !errors.Is(err, bridge.ErrNoAgent) {
			return err
		}
		if a = f(old, t.now); old.Owner != "" && a.Owner != old.Owner {
			// To its former owner it has gone, and their queued messages end as such.
			if a, err = t.giveUpMessages(ctx, old, old.Leave(t.now).Refuses); err != nil {
				return err
			}
			a = f(a.WithoutPast(t.now), t.now)
		}
		a, err = t.putAgent(ctx, old, a)
		return err
	})
	return a, err
}

// update applies f to an agent that exists.
func (r *Roster) update(ctx context.Context, id string, f func(*transaction, bridge.Agent) (bridge.Agent, error)) (a bridge.Agent, err error) {
	err = r.transact(ctx, func(t *transaction) error {
		old, err := t.agent(ctx, id)
		if err == nil {
			a, err = f(t, old)
		}
		if err == nil {
			a, err = t.putAgent(ctx, old, a)
		}
		return err
	})
	return a, err
}

// Rename gives an agent a name that no other live agent has. Cards that are already out keep the old one.
func (r *Roster) Rename(ctx context.Context, id, name string, by bridge.Actor) (bridge.Agent, error) {
	name = strings.TrimSpace(name)
	if err := bridge.CheckAgentName(name); err != nil {
		return bridge.Agent{}, err
	}
	return r.update(ctx, id, func(t *transaction, a bridge.Agent) (bridge.Agent, error) {
		if err := r.policy.MayMessage(r.policy.Identify(by), a); err != nil {
			return a, err
		}
		free, err := t.nameIsFree(ctx, name, id)
		if a.Name = name; err == nil && !free {
			err = bridge.Invalid("name", "is another agent's; choose a different one")
		}
		return a, err
	})
}

// Agent returns one agent, live or gone, or ErrNoAgent.
func (r *Roster) Agent(ctx context.Context, id string) (bridge.Agent, error) {
	a, err := r.begin().agent(ctx, id)
	if err != nil {
		return a, err
	}
	agents, err := r.withWaits(ctx, []bridge.Agent{a})
	return agents[0], err
}

// Agents returns the live agents by name, and then those that have gone within the hour.
func (r *Roster) Agents(ctx context.Context) ([]bridge.Agent, error) {
	agents, err := r.all(ctx, listedKind, r.read)
	if err != nil {
		return nil, err
	}
	last := map[bool]int{true: 1}
	slices.SortFunc(agents, func(a, b bridge.Agent) int {
		return cmp.Or(last[a.Gone()]-last[b.Gone()], strings.Compare(a.Name, b.Name))
	})
	return r.withWaits(ctx, agents)
}

func (r *Roster) read(ctx context.Context, id string) (bridge.Agent, error) {
	return r.begin().agent(ctx, id)
}

// all returns the agents whose ids are the names of a kind of document, without any that cannot be read.
func (r *Roster) all(ctx context.Context, kind string, read func(context.Context, string) (bridge.Agent, error)) (agents []bridge.Agent, err error) {
	ids, err := r.store.Names(ctx, kind)
	for _, id := range ids {
		switch a, err := read(ctx, id); {
		case err == nil:
			agents = append(agents, a)
		case errors.Is(err, bridge.ErrDamaged):
			r.log.WarnIf(ctx, "skip an agent", err)
		case !errors.Is(err, bridge.ErrNoAgent):
			return nil, err
		}
	}
	return agents, err
}

// withWaits applies [bridge.Agent.WithWaits] to each agent.
func (r *Roster) withWaits(ctx context.Context, agents []bridge.Agent) ([]bridge.Agent, error) {
	oldestOpen := map[string]bridge.Wait{}
	for w, err := range r.store.Each(ctx, bridge.Span{Index: bridge.IndexOpen, NewestFirst: true}) {
		if err != nil {
			return agents, err
		}
		if w.Open() && !w.StoppedWaiting() {
			oldestOpen[w.Agent.ID] = w
		}
	}
	for i, a := range agents {
		latest, err := records.First(r.store.List(ctx, bridge.Span{Index: bridge.AgentIndex(a.ID), NewestFirst: true, Limit: 1}))
		if err != nil && !errors.Is(err, bridge.ErrNotFound) {
			return agents, err
		}
		agents[i] = a.WithWaits(oldestOpen[a.ID], latest)
	}
	return agents, nil
}
