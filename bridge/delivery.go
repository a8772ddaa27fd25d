package bridge

import (
	"errors"
	"reflect"
	"slices"
	"time"
)

// Delivery is the state of one wait on one channel.
type Delivery struct {
	Priority Priority `json:"priority,omitempty"`
	Receipt  Receipt  `json:"receipt,omitzero"`
	// Summary is the id of the summary that a notification went out in. It then has no receipt of its own.
	Summary string `json:"summary,omitempty"`
	// Reminders holds the receipts of the later cards, and RemindAt is when the next is due.
	Reminders []Receipt `json:"reminders,omitempty"`
	RemindAt  time.Time `json:"remindAt,omitzero"`
	// Turn, when set, is the earliest that the first card is posted.
	Turn time.Time `json:"turn,omitzero"`
	// Hushed is set when Turn is the end of quiet hours, which no failure elsewhere brings forward.
	Hushed   bool   `json:"hushed,omitempty"`
	Detail   Detail `json:"detail,omitempty"`
	Unmasked bool   `json:"unmasked,omitempty"`
	// Picked holds the options that are ticked on this channel's card, by position.
	// They are no answer until a person sends them.
	Picked []int `json:"picked,omitempty"`

	// Redraws counts changes to this card alone. Shown is the sum of it and the
	// wait's Rev when the channel last caught up.
	Redraws int       `json:"redraws,omitempty"`
	Shown   int       `json:"shown,omitempty"`
	SentAt  time.Time `json:"sentAt,omitzero"`
	// TriedAt is the time of the last attempt.
	TriedAt time.Time `json:"triedAt,omitzero"`

	NotBefore    time.Time `json:"notBefore,omitzero"`
	Failures     int       `json:"failures,omitempty"`
	FailingSince time.Time `json:"failingSince,omitzero"`
	Error        string    `json:"error,omitempty"`
}

// DeliveryState sums up a delivery for a person.
type DeliveryState string

// The states of a delivery.
const (
	DeliveryQueued   DeliveryState = "queued"
	DeliverySent     DeliveryState = "sent"
	DeliveryRetrying DeliveryState = "retrying"
	DeliveryFailed   DeliveryState = "failed"
	// DeliverySkipped means that the channel had nothing to send, as when the wait closed before its turn.
	DeliverySkipped DeliveryState = "skipped"
)

// DeliveryState returns how the wait stands on a channel that it goes to.
func (w Wait) DeliveryState(channel string) DeliveryState {
	d := w.Deliveries[channel]
	behind := !w.due(d).IsZero()
	switch {
	case d.Error != "" && behind:
		return DeliveryRetrying
	case d.Error != "":
		return DeliveryFailed
	case !d.SentAt.IsZero():
		return DeliverySent
	case behind:
		return DeliveryQueued
	default:
		return DeliverySkipped
	}
}

// due returns when d should next be synced, or the zero time when it has caught up.
// Work sorts by the wait's age, so settling an old card goes ahead of posting new ones.
func (w Wait) due(d Delivery) time.Time {
	from := d.Turn
	switch {
	case d.Receipt.Empty() && !w.Open() && w.ClosedAt.Before(d.Turn):
		return time.Time{}
	case d.Shown != w.Rev()+d.Redraws:
	case w.Open() && !d.RemindAt.IsZero():
		from = d.RemindAt
	default:
		return time.Time{}
	}
	return slices.MaxFunc([]time.Time{w.CreatedAt, from, d.NotBefore}, time.Time.Compare)
}

// cards returns the receipt of the wait's own card, then those of its reminders.
func (d Delivery) cards() []Receipt { return append([]Receipt{d.Receipt}, d.Reminders...) }

// holds reports whether these are the delivery's cards.
func (d Delivery) holds(cards []Receipt) bool { return reflect.DeepEqual(d.cards(), cards) }

// attempt is the outcome of one turn at syncing a wait's cards.
type attempt struct {
	shown int
	// cards is as Delivery.cards, and has one more when a reminder went out.
	cards []Receipt
	err   error
	plan  Plan
	// jitter is in [0, 1).
	jitter float64
}

// paced reports whether the attempt stopped only because the channel keeps to its own pace.
func (a attempt) paced() bool {
	throttled, ok := errors.AsType[*ThrottledError](a.err)
	return ok && throttled.Err == nil
}

// synced records an attempt on a channel.
func (w Wait) synced(channel string, a attempt, now time.Time) Wait {
	d := w.Deliveries[channel]
	posted := d.SentAt.IsZero() && !a.cards[0].Empty()
	if posted {
		d.SentAt = now
	}
	if posted || len(a.cards) > len(d.cards()) {
		if d.RemindAt = (time.Time{}); len(a.cards) <= a.plan.Reminders {
			d.RemindAt = now.Add(a.plan.RemindEvery).Truncate(time.Microsecond)
		}
	}
	d.Receipt, d.Reminders, d.TriedAt = a.cards[0], slices.Clone(a.cards[1:]), now

	throttled, isThrottled := errors.AsType[*ThrottledError](a.err)
	_, isPermanent := errors.AsType[*PermanentError](a.err)
	if a.paced() {
		return w.withDelivery(channel, d)
	}
	if a.err == nil {
		d = d.reset()
		d.Shown = a.shown
		return w.withDelivery(channel, d)
	}
	if d.Failures++; d.Failures == 1 {
		d.FailingSince = now
	}
	switch failing := now.Sub(d.FailingSince); {
	case isPermanent || failing >= giveUpAfter:
		d = d.reset()
		d.Shown, d.RemindAt = a.shown, time.Time{}
	case isThrottled:
		d.NotBefore = now.Add(throttled.After).Truncate(time.Microsecond)
	default:
		d.NotBefore = now.Add(backoff(d.Failures, failing, a.jitter))
	}
	d.Error = a.err.Error()
	return w.withDelivery(channel, d).escalate(now)
}

// deliveriesSince returns a log entry for each card that has gone out since old, and for each new error.
func (w Wait) deliveriesSince(old Wait) (entries []LogEntry) {
	for channel, d := range w.Deliveries {
		was := old.Deliveries[channel]
		log := func(event EventType, key string, value any) {
			entries = append(entries, LogEntry{
				At: d.TriedAt, Type: event, WaitID: w.ID, Session: w.Asker.Session, Data: map[string]any{"channel": channel, key: value},
			})
		}
		if !d.SentAt.Equal(was.SentAt) || len(d.Reminders) > len(was.Reminders) {
			log(EventDelivered, "reminder", len(d.Reminders))
		}
		if d.Error != "" && was.Error == "" {
			log(EventUndelivered, "error", d.Error)
		}
	}
	return entries
}

// Empty reports whether the channel has recorded nothing.
func (r Receipt) Empty() bool { return len(r.Refs) == 0 && len(r.State) == 0 }

func (d Delivery) reset() Delivery {
	d.NotBefore, d.Failures, d.FailingSince, d.Error = time.Time{}, 0, time.Time{}, ""
	return d
}

// redeliver makes a channel due again if it has failed, has passed the wait over, or has never had it.
func (w Wait) redeliver(channel string, p Plan) Wait {
	d, routed := w.Deliveries[channel]
	if !routed {
		if d, routed = p.delivery(w); !routed {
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

// pick ticks or unticks an option on one channel's card.
func (w Wait) pick(channel string, option int, on bool) (Wait, error) {
	d := w.Deliveries[channel]
	at, ticked := slices.BinarySearch(d.Picked, option)
	switch {
	case !w.Open():
		return w, w.closedError()
	case !w.Question.Multiple || option < 0 || option >= len(w.Question.Options):
		return w, invalid("option", "is not one that this question lets you tick")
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

func (w Wait) withDelivery(channel string, d Delivery) Wait {
	w = w.edit()
	setIn(&w.Deliveries, channel, d)
	return w
}
