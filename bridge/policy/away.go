package policy

import (
	"context"

	"github.com/askbridge/askbridge/bridge"
)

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
		if err == nil && route.Plan.OnlyAway && h.OnAway != nil {
			err = h.OnAway(ctx, route.Name)
		}
	}
	return err
}
