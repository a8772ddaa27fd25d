package waits

import (
	"context"
	"errors"

	"github.com/askbridge/askbridge/bridge"
)

// withFiles runs a write that may give files to the wait with an id, and deletes those that the wait does not then name.
func (m *Manager) withFiles(ctx context.Context, id string, files []bridge.Attachment, write func() (bridge.Wait, error)) (w bridge.Wait, err error) {
	err = m.files.Attach(ctx, id, files, func() (named []bridge.Attachment, err error) {
		w, err = write()
		for a := range w.Attachments() {
			named = append(named, *a)
		}
		return named, err
	})
	return w, err
}

// usableFiles returns those of an answer's files that can be used, and an error for each of the others.
// It saves any that is not stored yet.
func (m *Manager) usableFiles(ctx context.Context, all []bridge.Attachment) (usable []bridge.Attachment, refused []error, err error) {
	for _, a := range all {
		if err := a.Check(len(usable)); err != nil {
			refused = append(refused, err)
			m.files.DiscardFiles(ctx, a)
			continue
		}
		if a.Open != nil {
			if a, err = m.files.SaveFile(ctx, a.Name, a.Open()); err != nil {
				return nil, refused, err
			}
		}
		usable = append(usable, a)
	}
	return usable, refused, nil
}

// Exists reports whether a wait is stored, even if it cannot be read.
func (m *Manager) Exists(ctx context.Context, id string) (bool, error) {
	_, err := m.store.Wait(ctx, id)
	if errors.Is(err, bridge.ErrNotFound) || errors.Is(err, bridge.ErrDamaged) {
		return errors.Is(err, bridge.ErrDamaged), nil
	}
	return err == nil, err
}
