package waits

import (
	"context"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// Retract takes back the yes that source gave to a wait which is still open. Where there is none it changes nothing.
func (m *Manager) Retract(ctx context.Context, id, source string) (bridge.Wait, error) {
	return m.store.Update(ctx, id, func(w bridge.Wait, now time.Time) (bridge.Wait, error) { return w.Retract(source, now), nil })
}
