package bridge

import (
	"errors"
	"reflect"
	"slices"
	"time"
)

// Delivery is the state of one wait on one channel.
type Delivery struct {
	// Person is whose channel it was when the wait was queued there.
	Person   string   `json:"person,omitempty"`
	Priority Priority `json:"priority,omitempty"`
	Receipt  Receipt  `json:"receipt,omitzero"`
	// Summary is the id of the summary that a notification went out in. It then has no receipt of its own.
	Summary string `json:"summary,omitempty"`
	// Reminders holds the receipts of the later cards, and RemindAt is when the next is due.
	Reminders []Receipt `json:"reminders,omitempty"`
	RemindAt  time.Time `json:"remindAt,omitzero"`
	// Requested is set while that reminder, or a channel's test, is one that a person has asked for, which nothing holds back.
	Requested bool `json:"requested,omitempty"`
	// Turn, when set, is the earliest that the first card is posted.
	Turn time.Time `json:"turn,omitzero"`
	// InQuietHours is set when Turn is the end of quiet hours, which no failure elsewhere brings forward.
	InQuietHours bool   `json:"hushed,omitempty"`
	Detail       Detail `json:"detail,omitempty"`
	Unmasked     bool   `json:"unmasked,omitempty"`
	// Picked holds the options that are ticked on this channel's card, by position.
	// They are no answer until a person sends them.
	Picked []int `json:"picked,omitempty"`
	// StepShownAt is when the card caught up with the step that a form has moved to. It is zero until then.
	StepShownAt time.Time `json:"stepShownAt,omitzero"`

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
	behind := !w.Due(d).IsZero()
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

// Due returns when d should next be synced, or the zero time when it has caught up.
// Work sorts by the wait's age, so settling an old card goes ahead of posting new ones.
func (w Wait) Due(d Delivery) time.Time {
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

// Cards returns the receipt of the wait's own card, then those of its reminders.
func (d Delivery) Cards() []Receipt { return append([]Receipt{d.Receipt}, d.Reminders...) }

// HasCards reports whether these are the delivery's cards.
func (d Delivery) HasCards(cards []Receipt) bool { return reflect.DeepEqual(d.Cards(), cards) }

// Attempt is the outcome of one turn at syncing a wait's cards.
type Attempt struct {
	// Shown is what [Delivery.Shown] becomes if the attempt has worked.
	Shown int
	// Cards is as [Delivery.Cards], and has one more when a reminder went out.
	Cards []Receipt
	Err   error
	Plan  Plan
	// Jitter is in [0, 1).
	Jitter float64
}

// Paced reports whether the attempt stopped only because the channel keeps to its own pace, or lets other waits go first.
func (a Attempt) Paced() bool {
	throttled, ok := errors.AsType[*ThrottledError](a.Err)
	_, unfinished := errors.AsType[*UnfinishedError](a.Err)
	return unfinished || ok && throttled.Err == nil
}

// Synced records an attempt on a channel.
func (w Wait) Synced(channel string, a Attempt, now time.Time) Wait {
	d := w.Deliveries[channel]
	posted := d.SentAt.IsZero() && !a.Cards[0].Empty()
	if posted {
		d.SentAt = now
	}
	if posted || len(a.Cards) > len(d.Cards()) {
		if d.RemindAt, d.Requested = (time.Time{}), false; len(a.Cards) <= a.Plan.Reminders {
			d.RemindAt = now.Add(a.Plan.RemindEvery).Truncate(time.Microsecond)
		}
	}
	d.Receipt, d.Reminders, d.TriedAt = a.Cards[0], slices.Clone(a.Cards[1:]), now

	throttled, isThrottled := errors.AsType[*ThrottledError](a.Err)
	_, isPermanent := errors.AsType[*PermanentError](a.Err)
	if unfinished, ok := errors.AsType[*UnfinishedError](a.Err); ok {
		d = d.reset()
		d.NotBefore = now.Add(unfinished.After).Truncate(time.Microsecond)
	}
	if a.Paced() {
		return w.withDelivery(channel, d)
	}
	if a.Err == nil {
		d = d.reset()
		d.Shown = a.Shown
		if w.Progress.Step > 0 && d.StepShownAt.IsZero() && d.Shown == w.Rev()+d.Redraws {
			d.StepShownAt = now
		}
		return w.withDelivery(channel, d)
	}
	if d.Failures++; d.Failures == 1 {
		d.FailingSince = now
	}
	switch failing := now.Sub(d.FailingSince); {
	case isPermanent || failing >= giveUpAfter:
		d = d.reset()
		d.Shown, d.RemindAt = a.Shown, time.Time{}
	case isThrottled:
		d.NotBefore = now.Add(throttled.After).Truncate(time.Microsecond)
	default:
		d.NotBefore = now.Add(Backoff(d.Failures, failing, a.Jitter))
	}
	d.Error = a.Err.Error()
	return w.withDelivery(channel, d).Escalate(now)
}

// deliveriesSince returns a log entry for each card that has gone out since old, and for each new error.
func (w Wait) deliveriesSince(old Wait) (entries []LogEntry) {
	for channel, d := range w.Deliveries {
		was := old.Deliveries[channel]
		log := func(event EventType, key string, value any) {
			entries = append(entries, LogEntry{
				At: d.TriedAt, Type: event, WaitID: w.ID, Session: w.Asker.Session, Data: map[string]any{"channel": channel, key: value},
				Audience: new(w.Audience()),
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

func (w Wait) withDelivery(channel string, d Delivery) Wait {
	w = w.edit()
	w.setDelivery(channel, d)
	return w
}

func (w *Wait) setDelivery(channel string, d Delivery) {
	if w.Deliveries == nil {
		w.Deliveries = map[string]Delivery{}
	}
	w.Deliveries[channel] = d
}

const (
	firstRetry = time.Second
	// Retries stay close together for the first hour, while someone may be waiting
	// for the card, and spread out after it.
	eagerPeriod  = time.Hour
	eagerBackoff = 30 * time.Second
	lateBackoff  = 5 * time.Minute
	giveUpAfter  = 24 * time.Hour
)

// Backoff returns the pause after the nth failure in a row, between half of a
// doubling ceiling and all of it.
func Backoff(n int, failing time.Duration, jitter float64) time.Duration {
	ceiling := eagerBackoff
	if failing >= eagerPeriod {
		ceiling = lateBackoff
	}
	d := min(firstRetry<<min(n-1, 16), ceiling)
	return (d/2 + time.Duration(jitter*float64(d/2))).Truncate(time.Millisecond)
}
