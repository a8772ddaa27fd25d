package roster

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// quoteLength is how much of a question a reply to it carries.
const quoteLength = 200

// Tell stores a person's message for an agent, and returns only once it is stored. Of m it reads Text,
// Attachments, Interrupt, About, Correction and Source. To an agent that has gone, the message is stored as undeliverable.
// Someone who may not message the agent gets a ForbiddenError, or ErrNoAgent if it is outside their reach.
func (r *Roster) Tell(ctx context.Context, agentID string, m bridge.Message, by bridge.Actor) (bridge.Message, error) {
	m = bridge.Message{
		ID: bridge.NewID("message"), Actor: r.policy.Identify(by),
		Text: m.Text, Attachments: m.Attachments, Interrupt: m.Interrupt, About: m.About, Correction: m.Correction, Source: m.Source,
	}
	if m.Source != "" {
		m.ID = "message-" + bridge.Digest(agentID, by.Via, m.Source)
	}
	err := r.policy.Policy().CheckMessage(m)
	if err == nil {
		err = r.checkOpenWaits(ctx, agentID, m.Actor)
	}
	if err == nil && m.About != "" {
		m.Quote, err = r.quote(ctx, agentID, m)
	}
	if err != nil {
		return bridge.Message{}, r.hidden(ctx, agentID, m.Actor, err)
	}

	err = r.files.Attach(ctx, owner(agentID, m.ID), m.Attachments, func() (_ []bridge.Attachment, err error) {
		m, err = r.enqueue(ctx, agentID, m)
		return m.Attachments, err
	})
	if err != nil {
		return bridge.Message{}, err
	}
	if m.Correction && m.About != "" {
		_, err := r.store.Update(ctx, m.About, func(w bridge.Wait, _ time.Time) (bridge.Wait, error) { return w.Corrected(m), nil })
		r.log.WarnIf(ctx, "note a correction beside its answer", err, "wait", m.About)
	}
	return m, nil
}

// hidden returns ErrNoAgent in place of a refusal that would show someone that an agent outside their reach exists.
func (r *Roster) hidden(ctx context.Context, agentID string, by bridge.Actor, refusal error) error {
	if r.policy.Reach(by).All() {
		return refusal
	}
	a, err := r.read(ctx, agentID)
	if err != nil {
		return err
	}
	return cmp.Or(r.policy.MayMessage(by, a), refusal)
}

// checkOpenWaits refuses someone whom a rule keeps from one of the agent's open questions. Each names its own project.
func (r *Roster) checkOpenWaits(ctx context.Context, agentID string, by bridge.Actor) error {
	for w, err := range r.store.Each(ctx, bridge.Span{Index: bridge.IndexOpen}) {
		if err == nil && w.Agent.ID == agentID {
			err = r.policy.Policy().AdmitMessage(by, w.Asker.AsAgent())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// enqueue stores a message unless its id is taken, and returns the one that is stored.
func (r *Roster) enqueue(ctx context.Context, agentID string, m bridge.Message) (bridge.Message, error) {
	var last *transaction
	_, err := r.update(ctx, agentID, func(t *transaction, a bridge.Agent) (bridge.Agent, error) {
		last = t
		if err := r.policy.MayMessage(m.Actor, a); err != nil {
			return a, err
		}
		if _, err := t.message(ctx, agentID, m.ID); !errors.Is(err, bridge.ErrNotFound) {
			return a, err
		}
		a, queued, err := a.Enqueue(m, t.now)
		t.record(a, a.Describe(queued, t.now))
		return a, cmp.Or(err, t.put(ctx, messageKind(agentID), m.ID, queued))
	})
	if err != nil {
		return bridge.Message{}, err
	}
	return last.message(ctx, agentID, m.ID) // This reads nothing, so it cannot fail.
}

// quote returns how the wait that a message replies to began. The wait may be under a stricter rule than its agent.
func (r *Roster) quote(ctx context.Context, agentID string, m bridge.Message) (string, error) {
	w, err := r.store.Wait(ctx, m.About)
	switch {
	case err != nil:
		return "", err
	case errors.Is(r.policy.MayAct(m.Actor, w), bridge.ErrNotFound):
		return "", bridge.ErrNotFound
	case w.Agent.ID != agentID:
		return "", bridge.Invalid("about", "is not a wait of this agent's")
	}
	return bridge.Label(cmp.Or(w.Question.Text, w.Question.Context), quoteLength), r.policy.AdmitMessage(m.Actor, w.Asker.AsAgent())
}

// Interrupt is Tell with a message that only asks the agent to stop.
func (r *Roster) Interrupt(ctx context.Context, agentID string, by bridge.Actor) (bridge.Message, error) {
	return r.Tell(ctx, agentID, bridge.Message{Interrupt: true}, by)
}

// Message returns a message as it now stands, or ErrNotFound once retention has deleted it.
func (r *Roster) Message(ctx context.Context, agentID, id string) (bridge.Message, error) {
	return r.begin().message(ctx, agentID, id)
}

// Messages returns an agent's messages, oldest first, without those from when it had another owner.
func (r *Roster) Messages(ctx context.Context, agentID string) ([]bridge.Message, error) {
	a, err := r.read(ctx, agentID)
	if err != nil {
		return nil, err
	}
	messages, err := r.allMessages(ctx, agentID)
	return slices.DeleteFunc(messages, func(m bridge.Message) bool { return m.Seq <= a.SentEarlier }), err
}

func (r *Roster) allMessages(ctx context.Context, agentID string) (messages []bridge.Message, err error) {
	ids, err := r.store.Names(ctx, messageKind(agentID))
	for _, id := range ids {
		switch m, err := r.Message(ctx, agentID, id); {
		case err == nil:
			messages = append(messages, m)
		case !unreadable(err):
			return nil, err
		}
	}
	slices.SortFunc(messages, func(a, b bridge.Message) int { return a.Seq - b.Seq })
	return messages, err
}
