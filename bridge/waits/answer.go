package waits

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// Answer closes a wait with a person's answer, and returns only once that is
// stored. The first answer wins; a later one gets a ClosedError that says who won,
// along with the wait, which keeps its text. Under a rule, someone whom it does not name gets a
// ForbiddenError, and a yes that is not the last one needed leaves the wait open.
//
// A file that cannot be used holds back nothing but a yes that was typed in a chat: refused
// has an error for each, to show to the person.
func (m *Manager) Answer(ctx context.Context, id string, a bridge.Answer, by bridge.Actor) (w bridge.Wait, refused []error, err error) {
	if err := m.policy.Policy().CheckAnswer(a); err != nil {
		return bridge.Wait{}, nil, err
	}
	by = m.policy.Identify(by)
	if a.Attachments, refused, err = m.usableFiles(ctx, a.Attachments); err != nil {
		return bridge.Wait{}, refused, err
	}
	if len(refused) > 0 && len(a.Attachments) == 0 && len(a.Selected)+len(a.Steps) == 0 && !a.ForSession && bridge.Blank(a.Text) {
		return bridge.Wait{}, refused, bridge.Unusable(refused[0])
	}
	accept := func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
		// After a gap a wait can outlast its deadline, but only for replies that were sent before it.
		if w.Overdue(cmp.Or(a.SentAt, now)) {
			if w = w.Tick(now); !w.Open() {
				// The tick is not stored with a refusal, so such a reply may still come.
				return w, &bridge.ClosedError{Status: w.Status}
			}
		}
		// What is missing may have qualified a yes that was typed in a chat.
		if label, _ := w.Asking().Choice(a.Text); len(refused) > 0 && by.User != "" && w.Open() && w.Asking().Approves([]string{label}) {
			return w, bridge.Unusable(refused[0])
		}
		policy := m.policy.Policy()
		w, err := policy.Admit(w.UnderRules(policy, now), by)
		wasOpen := w.Open()
		if err == nil && a.ForSession {
			err = m.policy.MayGrant(by, w)
		}
		if err == nil {
			w, err = w.Accept(a, by, now)
		}
		if err == nil && wasOpen {
			err = policy.AdmitSteps(w, a.ForStep)
		}
		if err == nil && m.calls.Collecting(w, now) {
			w = w.Collect(w.Call, now)
		}
		return w, err
	}
	w, err = m.withFiles(ctx, id, a.Attachments, func() (bridge.Wait, error) { return m.updateAs(ctx, id, by, accept) })
	closed, late := errors.AsType[*bridge.ClosedError](err)
	if late {
		if w, closed.Kept, err = m.keepLate(ctx, id, a, by); err == nil {
			err = closed
		}
	}
	if _, forbidden := errors.AsType[*bridge.ForbiddenError](err); late || forbidden {
		entry := bridge.Refused(id, by, err.Error())
		if w.ID != "" {
			entry.Audience = new(w.Audience())
		}
		m.events.RecordRefusal(ctx, entry)
	}
	return w, refused, err
}

func (m *Manager) keepLate(ctx context.Context, id string, a bridge.Answer, by bridge.Actor) (w bridge.Wait, kept bool, err error) {
	w, err = m.store.Update(ctx, id, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
		w, kept = w.KeepLate(a, by, now)
		return w, nil
	})
	return w, kept, err
}

// Retract takes back the yes that source gave to a wait which is still open. Where there is none it changes nothing.
func (m *Manager) Retract(ctx context.Context, id, source string) (bridge.Wait, error) {
	return m.store.Update(ctx, id, func(w bridge.Wait, now time.Time) (bridge.Wait, error) { return w.Retract(source, now), nil })
}
