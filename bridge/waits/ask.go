package waits

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// Ask stores a wait, or attaches to the live one that the request repeats.
// Nobody is told of a wait until it is stored.
func (m *Manager) Ask(ctx context.Context, r bridge.Request) (bridge.Ticket, error) {
	began, policy := time.Now(), m.policy.Policy()
	r.Asker = policy.Bound(r.Asker)
	fresh, err := policy.NewWait(r, m.policy.Routes(), m.presence.Node(), run.Now())
	if err != nil {
		return bridge.Ticket{}, err
	}
	if fresh.Agent, err = m.roster.Introduce(ctx, r.Asker); err != nil {
		return bridge.Ticket{}, err
	}
	if fresh, err = m.underGrants(ctx, m.reviewCover(fresh, fresh.CreatedAt)); err != nil {
		return bridge.Ticket{}, err
	}
	w, err := m.withFiles(ctx, fresh.ID, r.Question.Attachments, func() (bridge.Wait, error) { return m.attachOrCreate(ctx, r, fresh) })
	if err != nil {
		return bridge.Ticket{}, err
	}
	// The settings may have changed since it was routed, and runRules has then passed it by.
	if w.ID == fresh.ID && m.policy.Reroute(w.UnderRules(m.policy.Policy(), w.CreatedAt), w.CreatedAt).Version != w.Version {
		_, err := m.store.Update(ctx, w.ID, m.underSettings)
		m.log.WarnIf(ctx, "apply the rules to a new wait", err)
	}
	if r.Attended {
		m.presence.Heard(w.Asker.Caller())
		m.presence.StayClosed(w.Asker.Caller(), began)
	}
	ticket := bridge.Ticket{WaitID: w.ID, Session: w.Asker.Session, Attached: w.ID != fresh.ID, Deadline: w.Deadline, Wait: &w}
	if w.Fingerprint != fresh.Fingerprint {
		ticket.Earlier = &w.Question
	}
	return ticket, nil
}

// Notify tells people something on each channel that may have it, and waits for nothing.
func (m *Manager) Notify(ctx context.Context, from bridge.Asker, title, message string, files ...bridge.Attachment) (id string, err error) {
	return m.notify(ctx, from, nil, title, message, files)
}

// NotifyUndelivered is Notify for news that the agent did not get a wait's answer. It goes to those who answered as
// well as to the owner, and then begins with their names.
func (m *Manager) NotifyUndelivered(ctx context.Context, from bridge.Asker, waitID, title, message string, files ...bridge.Attachment) (id string, err error) {
	w, err := m.store.Wait(ctx, waitID)
	if err != nil {
		return "", err
	}
	from = m.policy.Policy().Bound(from)
	if asker := (bridge.Caller{Credential: from.Credential, Owner: from.Owner, Confined: true}); !asker.Resuming(w).Sees(w) {
		return "", bridge.ErrNotFound
	}
	var answered []string
	if w.Status == bridge.Answered && !w.Collected() {
		route, _ := m.policy.Route(w.ClosedBy.Via) // A reply link names nobody, but its channel may.
		answered = append(w.Quorum.Voters(), cmp.Or(w.ClosedBy.Person, route.Plan.Person))
		slices.Sort(answered)
		answered = slices.DeleteFunc(slices.Compact(answered), bridge.Blank)
	}
	colleagues := slices.DeleteFunc(slices.Clone(answered), func(name string) bool { return name == from.Owner })
	if len(colleagues) > 0 {
		message = "For " + strings.Join(answered, ", ") + ": " + message
	}
	return m.notify(ctx, from, colleagues, title, message, files)
}

func (m *Manager) notify(ctx context.Context, from bridge.Asker, sharedWith []string, title, message string, files []bridge.Attachment) (id string, err error) {
	if err := cmp.Or(bridge.CheckNotification(from, title, message), bridge.CheckAttachments(files)); err != nil {
		return "", err
	}
	policy := m.policy.Policy()
	from = policy.Bound(from)
	w := bridge.NewNotification(from, title, message, policy.RoutesFor(bridge.Audience{Owner: from.Owner, SharedWith: sharedWith}, m.policy.Routes()), run.Now())
	w.Question.Attachments, w.SharedWith = files, sharedWith
	if w.Agent, err = m.roster.Introduce(ctx, from); err != nil {
		return "", err
	}
	for channel := range w.Deliveries {
		w = w.Prioritize(channel, bridge.PriorityNotification)
	}
	stored, err := m.withFiles(ctx, w.ID, files, func() (bridge.Wait, error) { return m.store.Create(ctx, w, nil) })
	return stored.ID, err
}

// create stores fresh. If that is asked in rounds, it replaces the waits that its session left between rounds:
// they close, and fresh makes no sound, as the person has been called already. But if one of them
// has been answered, create returns that one and stores nothing, since the agent must hear it first.
func (m *Manager) create(ctx context.Context, fresh bridge.Wait, caps map[string]int) (bridge.Wait, error) {
	if fresh.Overtime.Length == 0 {
		return m.store.Create(ctx, fresh, caps)
	}
	var left []bridge.Wait
	// A wait that is answered between the two reads is in the second.
	for _, status := range []bridge.Status{bridge.Pending, bridge.Answered} {
		waits, err := m.store.List(ctx, bridge.Span{Index: bridge.SessionIndex(status, fresh.Asker.Credential, fresh.Asker.Session)})
		if err != nil {
			return bridge.Wait{}, err
		}
		left = append(waits, left...)
	}
	for _, w := range left {
		if !w.BetweenRounds() {
			continue
		}
		w, err := m.store.Update(ctx, w.ID, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
			return w.Supersede(m.policy.Policy().Grace, now)
		})
		switch {
		case errors.Is(err, bridge.ErrMovedOn) || errors.Is(err, bridge.ErrNotFound):
		case err != nil || w.Status == bridge.Answered:
			return w, err
		default:
			fresh.Quiet = true
		}
	}
	return m.store.Create(ctx, fresh, caps)
}
