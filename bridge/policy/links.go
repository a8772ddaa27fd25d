package policy

import (
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// justClosed is how long after its wait has closed a reply link still leads on. An old link is thus no key to the inbox.
const justClosed = 10 * time.Minute

// LeadsOn reports whether the page of w's link may list what else is waiting.
func (h *Holder) LeadsOn(w bridge.Wait, link bridge.Link, now time.Time) bool {
	route, _ := h.Route(link.Channel)
	return route.LeadsOn && (w.Open() || w.Status != bridge.Notified && now.Sub(w.ClosedAt) < justClosed)
}

// LinkOn returns the link to another wait that the holder of a link which leads on may have.
// It is one that the same channel has been sent, and answers only if both the link and the channel do.
func (h *Holder) LinkOn(link bridge.Link, other bridge.Wait) (_ bridge.Link, ok bool) {
	route, _ := h.Route(link.Channel)
	group := route.Listener != nil && route.Reader == ""
	link.ReadOnly = link.ReadOnly || group || len(other.Quorum.Approvers) > 0
	return link, !other.Deliveries[link.Channel].SentAt.IsZero() && route.Plan.Projects.Match(other.Asker.Project) && h.ChannelReach(route).Sees(other)
}

// Opens reports whether a link still leads to its wait. It has the reach of its channel.
// Once there are people, a removed channel's link opens nothing, since it may be that of someone who has left.
func (h *Holder) Opens(link bridge.Link, w bridge.Wait) bool {
	route, served := h.Route(link.Channel)
	if !served {
		return w.Asker.Owner == "" && len(h.Policy().People) == 0
	}
	return h.ChannelReach(route).Sees(w)
}
