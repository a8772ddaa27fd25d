package waits

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/records"
)

// Answer closes a wait with a person's answer, and returns only once that is
// stored. The first answer wins; a later one gets a ClosedError that says who won,
// along with the wait, which keeps its text. Under a rule, someone whom it does not name gets a
// ForbiddenError, and a yes that is not the last one needed leaves the wait open.
//
// An image that cannot be used holds back nothing but a yes that was typed in a chat: refused
// has an error for each, to show to the person.
func (m *Manager) Answer(ctx context.Context, id string, a bridge.Answer, by bridge.Actor) (w bridge.Wait, refused []error, err error) {
	if err := m.policy.Policy().CheckAnswer(a); err != nil {
		return bridge.Wait{}, nil, err
	}
	by = m.policy.Identify(by)
	if a.Images, refused, err = m.saveImages(ctx, id, a.Images); err != nil {
		return bridge.Wait{}, refused, err
	}
	if len(refused) > 0 && len(a.Images) == 0 && len(a.Selected)+len(a.Steps) == 0 && bridge.Blank(a.Text) {
		return bridge.Wait{}, refused, bridge.Invalid("images", "cannot be used: %v", refused[0])
	}
	w, err = m.store.Update(ctx, id, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
		// After a gap a wait can outlast its deadline, but only for replies that were sent before it.
		if w.Overdue(cmp.Or(a.SentAt, now)) {
			if w = w.Tick(now); !w.Open() {
				// The tick is not stored with a refusal, so such a reply may still come.
				return w, &bridge.ClosedError{Status: w.Status}
			}
		}
		// What is missing may have qualified a yes that was typed in a chat.
		if label, _ := w.Question.Choice(a.Text); len(refused) > 0 && by.User != "" && w.Open() && w.Question.Approves([]string{label}) {
			return w, bridge.Invalid("images", "cannot be used: %v", refused[0])
		}
		policy := m.policy.Policy()
		w, err := policy.Admit(w.UnderRules(policy, now), by)
		if err == nil {
			w, err = w.Accept(a, by, now)
		}
		if err == nil && m.calls.Collecting(w, now) {
			w = w.Collect(w.Call, now)
		}
		return w, err
	})
	closed, late := errors.AsType[*bridge.ClosedError](err)
	if late {
		if w, closed.Kept, err = m.keepLate(ctx, id, a, by); err == nil {
			err = closed
		}
	}
	if _, forbidden := errors.AsType[*bridge.ForbiddenError](err); late || forbidden {
		m.events.Refuse(ctx, id, by, err.Error())
	}
	// When the store failed, the answer may have landed all the same, and needs its images.
	if w.ID != "" {
		used := slices.Collect(w.Images())
		for _, image := range a.Images {
			if !slices.ContainsFunc(used, func(kept *bridge.Image) bool { return kept.ID == image.ID }) {
				m.log.WarnIf(ctx, "delete unused image", m.store.Save(ctx, records.ImageKind(id), image.ID, nil))
			}
		}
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

// saveImages stores the uploads that can be used, ahead of the answer that names them.
func (m *Manager) saveImages(ctx context.Context, id string, uploads []bridge.Image) (saved []bridge.Image, refused []error, err error) {
	if len(uploads) == 0 {
		return nil, nil, nil
	}
	if w, err := m.store.Wait(ctx, id); err != nil || !w.Open() {
		return nil, nil, err
	}
	for i, upload := range uploads {
		upload.Name = bridge.Head(upload.Name, bridge.MaxLabel)
		image, err := m.prepare(upload, len(saved))
		if err != nil {
			refused = append(refused, fmt.Errorf("%s: %w", cmp.Or(upload.Name, fmt.Sprintf("image %d", i+1)), err))
			continue
		}
		image.ID, image.Size = bridge.NewID("image"), len(image.Data)
		if err := m.store.Save(ctx, records.ImageKind(id), image.ID, image.Data); err != nil {
			return nil, refused, err
		}
		image.Data = nil
		saved = append(saved, image)
	}
	return saved, refused, nil
}

func (m *Manager) prepare(upload bridge.Image, accepted int) (bridge.Image, error) {
	switch {
	case m.PrepareImage == nil:
		return bridge.Image{}, errors.New("this server takes no images")
	case accepted == bridge.MaxImages:
		return bridge.Image{}, fmt.Errorf("an answer takes at most %d images", bridge.MaxImages)
	case len(upload.Data) > bridge.MaxImageBytes:
		return bridge.Image{}, fmt.Errorf("it is over %d MiB; send a smaller one", bridge.MaxImageBytes>>20)
	}
	return m.PrepareImage(upload)
}

// Retract takes back the yes that source gave to a wait which is still open. Where there is none it changes nothing.
func (m *Manager) Retract(ctx context.Context, id, source string) (bridge.Wait, error) {
	return m.store.Update(ctx, id, func(w bridge.Wait, now time.Time) (bridge.Wait, error) { return w.Retract(source, now), nil })
}
