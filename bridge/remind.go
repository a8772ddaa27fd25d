package bridge

import "time"

// maxCards bounds the cards that a person can ask for, since each is redrawn at every change.
const maxCards = 10

// Remind has a channel post an open wait's card once more, because a person has asked for it there.
func (w Wait) Remind(channel string, now time.Time) (Wait, error) {
	d := w.Deliveries[channel]
	switch {
	case !w.Open():
		return w, w.closedError()
	case d.Receipt.Empty(), d.Requested && !d.RemindAt.IsZero():
		return w, nil
	case len(d.Cards()) >= maxCards:
		return w, Invalid("question", "has %d cards here already; answer one of those", maxCards)
	}
	d.RemindAt, d.Requested = now.Truncate(time.Microsecond), true
	return w.withDelivery(channel, d), nil
}
