package policy

import (
	"context"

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

// SaveSetting stores a shared value, or deletes it when it is empty. The value,
// which may hold a secret, is not logged.
func (h *Holder) SaveSetting(ctx context.Context, group, name, value string, by bridge.Actor) error {
	if err := h.store.Save(ctx, settingsKind(group), name, []byte(value)); err != nil {
		return err
	}
	h.events.Record(ctx, bridge.LogEntry{Type: bridge.EventSettings, Data: map[string]any{"group": group, "name": name, "by": by.By, "via": by.Via}})
	return nil
}

// AwaySettings is the group of [Holder.Settings] that holds what [Holder.SetAway] stores.
const AwaySettings = "presence"

const awayName = "away"

// Away reports whether people have said that they are away from the desk.
func (h *Holder) Away(ctx context.Context) (bool, error) {
	value, err := h.store.Load(ctx, settingsKind(AwaySettings), awayName)
	return value != nil, err
}

// SetAway turns away on or off, for every node. Turning it on sends the open waits
// to the channels that are kept for it.
func (h *Holder) SetAway(ctx context.Context, away bool, by bridge.Actor) error {
	if !away {
		return h.SaveSetting(ctx, AwaySettings, awayName, "", by)
	}
	err := h.SaveSetting(ctx, AwaySettings, awayName, "on", by)
	for _, route := range h.Routes() {
		if err == nil && route.Plan.OnlyAway {
			err = h.OnAway(ctx, route.Name)
		}
	}
	return err
}
