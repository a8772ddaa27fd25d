package policy

import (
	"context"
	"errors"

	"github.com/askbridge/askbridge/bridge"
)

func settingsKind(group string) string { return "settings:" + group }

// Settings returns a group of the values that all nodes share, by name.
func (h *Holder) Settings(ctx context.Context, group string) (map[string]string, error) {
	names, err := h.store.Names(ctx, settingsKind(group))
	if err != nil {
		return nil, err
	}
	values := make(map[string]string, len(names))
	for _, name := range names {
		value, err := h.store.Load(ctx, settingsKind(group), name)
		if err != nil {
			return nil, err
		}
		if value != nil {
			values[name] = string(value)
		}
	}
	return values, nil
}

// SaveSetting stores a shared value, or deletes it when it is empty. The value may hold a
// secret, so the log gets only what its group's describer shows.
func (h *Holder) SaveSetting(ctx context.Context, group, name, value string, by bridge.Actor) error {
	for h.events.Describers[group] != nil {
		old, err := h.store.Load(ctx, settingsKind(group), name)
		if err == nil {
			err = h.ReplaceSetting(ctx, group, name, string(old), value, by)
		}
		if !errors.Is(err, bridge.ErrConflict) {
			return err
		}
	}
	if err := h.store.Save(ctx, settingsKind(group), name, []byte(value)); err != nil {
		return err
	}
	h.logChange(ctx, group, name, by)
	return nil
}

// ReplaceSetting is SaveSetting for a value that must still be old. It returns [bridge.ErrConflict] if it is not.
func (h *Holder) ReplaceSetting(ctx context.Context, group, name, old, value string, by bridge.Actor) error {
	var changes []bridge.LogEntry
	if describe := h.events.Describers[group]; describe != nil {
		changes = describe.Changes(name, old, value, by)
	}
	err := h.store.Swap(ctx, []bridge.Swap{{Kind: settingsKind(group), Name: name, Old: []byte(old), New: []byte(value)}}, changes...)
	if errors.Is(err, bridge.ErrConflict) {
		// A write whose reply was lost looks like a conflict.
		if stored, loadErr := h.store.Load(ctx, settingsKind(group), name); loadErr == nil && string(stored) == value {
			err = nil
		}
	}
	if err == nil {
		h.logChange(ctx, group, name, by)
	}
	return err
}

func (h *Holder) logChange(ctx context.Context, group, name string, by bridge.Actor) {
	entry := bridge.LogEntry{Type: bridge.EventSettings, Data: map[string]any{"group": group, "name": name, "by": by.By, "via": by.Via}}
	if by.Person != "" {
		entry.Audience = &bridge.Audience{Owner: by.Person} // Their other devices follow the change.
	}
	h.events.Record(ctx, entry)
}
