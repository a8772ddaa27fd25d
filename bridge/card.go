package bridge

import (
	"slices"
	"time"
)

// Redeliver makes a channel due again if it has failed, has passed the wait over, or has never had it.
func (w Wait) Redeliver(channel string, p Plan) Wait {
	d, routed := w.Deliveries[channel]
	if !routed {
		if d, routed = p.delivery(w, w.CreatedAt); !routed {
			return w
		}
	} else if d.Error == "" && w.DeliveryState(channel) != DeliverySkipped && d.Detail == p.Detail && d.Unmasked == p.Unmasked {
		return w
	}
	d = d.reset()
	d.Detail, d.Unmasked = p.Detail, p.Unmasked
	d.Redraws++
	return w.withDelivery(channel, d)
}

// Redraw has a channel sync an open card again, though the wait has not changed.
func (w Wait) Redraw(channel string) Wait {
	d := w.Deliveries[channel]
	if !w.Open() || d.Receipt.Empty() {
		return w
	}
	d.Redraws++
	return w.withDelivery(channel, d)
}

// RedrawStopped redraws a closed wait's cards if, since old, its agent has stopped waiting or come back. No event records that.
func (w Wait) RedrawStopped(old Wait) Wait {
	if w.Open() || w.Rev() != old.Rev() || w.StoppedWaiting() == old.StoppedWaiting() {
		return w
	}
	for channel, d := range w.Deliveries {
		if !d.Receipt.Empty() {
			d.Redraws++
			w = w.withDelivery(channel, d)
		}
	}
	return w
}

// RedrawDue redraws each card whose [Receipt.RedrawAt] has come.
func (w Wait) RedrawDue(now time.Time) Wait {
	for channel, d := range w.Deliveries {
		if at := d.Receipt.RedrawAt; w.Open() && !at.IsZero() && !now.Before(at) {
			d.Receipt.RedrawAt = time.Time{}
			w = w.withDelivery(channel, d).Redraw(channel)
		}
	}
	return w
}

// Pick ticks or unticks an option on one channel's card. step is the [Wait.Step] that the card showed.
func (w Wait) Pick(channel string, step, option int, on bool) (Wait, error) {
	d, q := w.Deliveries[channel], w.Asking()
	at, ticked := slices.BinarySearch(d.Picked, option)
	switch {
	case !w.Open():
		return w, w.closedError()
	case step != w.Step():
		return w, ErrOtherStep
	case !q.Multiple || option < 0 || option >= len(q.Options):
		return w, Invalid("option", "is not one that this question lets you tick")
	case on == ticked:
		return w, nil
	case on:
		d.Picked = slices.Insert(slices.Clone(d.Picked), at, option)
	default:
		d.Picked = slices.Delete(slices.Clone(d.Picked), at, at+1)
	}
	d.Redraws++
	return w.withDelivery(channel, d), nil
}

// HandOver moves a delivery to another channel, unless that has a card of its own. An open
// card is redrawn, since its buttons and link may name the channel.
func (w Wait) HandOver(from, to string) Wait {
	d, routed := w.Deliveries[from]
	if !routed || !w.Deliveries[to].SentAt.IsZero() {
		return w
	}
	return w.WithoutDelivery(from).withDelivery(to, d).Redraw(to)
}

// WithoutDelivery forgets a channel's cards.
func (w Wait) WithoutDelivery(channel string) Wait {
	w = w.edit()
	delete(w.Deliveries, channel)
	return w
}

// Summarized records that a summary has told a channel of the notification.
func (w Wait) Summarized(channel, summaryID string, now time.Time) Wait {
	d := w.Deliveries[channel].reset()
	d.Summary, d.Shown, d.SentAt, d.TriedAt = summaryID, w.Rev()+d.Redraws, now, now
	return w.withDelivery(channel, d)
}

// Lag returns how long the wait's latest change has waited for a channel. A retry that is
// backing off counts, and a delivery that is held back on purpose does not.
func (w Wait) Lag(channel string, now time.Time) time.Duration {
	d := w.Deliveries[channel]
	due := w.Due(d)
	switch {
	case due.IsZero():
		return 0
	case d.Failures > 0:
		return now.Sub(d.FailingSince)
	}
	// The lane sorts by a wait's age, which says nothing of when it changed.
	changed := slices.MaxFunc([]time.Time{due, w.Events[len(w.Events)-1].At}, time.Time.Compare)
	return max(now.Sub(changed), 0)
}

// Priority says which of a channel's lanes a delivery waits in.
type Priority string

// The priorities, highest first. They are part of the stored format.
const (
	// PriorityFirst is for questions, and for what askbridge itself has to say.
	PriorityFirst Priority = ""
	// PriorityBurst is for the questions of an agent that asks many while nobody answers.
	PriorityBurst Priority = "burst"
	// PriorityNotification is for agents' notifications.
	PriorityNotification Priority = "news"
)

// Lane names the index that holds a channel's deliveries of this priority.
func (p Priority) Lane(channel string) string {
	if p == PriorityFirst {
		return ChannelLane(channel)
	}
	return lanePrefix + string(p) + ":" + channel
}

// ChannelLanes names all of a channel's lanes, in the order in which they are worked.
func ChannelLanes(channel string) []string {
	return []string{PriorityFirst.Lane(channel), PriorityBurst.Lane(channel), PriorityNotification.Lane(channel)}
}

// Prioritize moves the wait to another of a channel's lanes.
func (w Wait) Prioritize(channel string, p Priority) Wait {
	d := w.Deliveries[channel]
	if d.Priority == p {
		return w
	}
	d.Priority = p
	return w.withDelivery(channel, d)
}

// Postpone keeps a channel from sending the wait before a time.
func (w Wait) Postpone(channel string, until time.Time) Wait {
	d := w.Deliveries[channel]
	if d.NotBefore.Equal(until) {
		return w
	}
	d.NotBefore = until
	return w.withDelivery(channel, d)
}

// Source names whom a limit applies to. It leaves out the session, since a shell loop has a new one each time.
func (a Asker) Source() string {
	return Digest(a.Credential, a.Host, a.Dir, a.Project, a.Branch, a.Name())
}
