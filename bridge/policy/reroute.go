package policy

import (
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// Reroute queues an open wait on each channel that it has come to concern.
func (h *Holder) Reroute(w bridge.Wait, _ time.Time) bridge.Wait {
	for _, route := range h.Routes() {
		if _, routed := w.Deliveries[route.Name]; !routed && w.Open() && h.ChannelReach(route).Sees(w) {
			w = w.Redeliver(route.Name, route.Plan)
		}
	}
	return w
}
