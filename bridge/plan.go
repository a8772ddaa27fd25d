package bridge

import (
	"path"
	"slices"
	"strings"
	"time"
)

// Plan says which waits a channel gets, when, and how much of them. The zero Plan sends all of each, at once, with secrets masked.
type Plan struct {
	// Person is whose channel it is. A channel that is nobody's is shared. See [Policy.ChannelReach].
	Person   string
	Projects Projects
	// After holds a wait back for this long, so that quieter channels have their chance first.
	After time.Duration
	// OnlyAway posts only while away is on.
	OnlyAway bool
	Quiet    QuietHours
	// Reminders is how many more cards an open wait gets, RemindEvery apart.
	Reminders   int
	RemindEvery time.Duration
	Detail      Detail
	// Unmasked sends likely secrets as they are.
	Unmasked bool
}

// Projects is a list of patterns such as "shop-*". An empty one matches every project.
type Projects []string

// Match reports whether a project is among them, in any letter case.
func (p Projects) Match(project string) bool {
	// To path.Match a slash is special, and "shop-*" would miss "shop-a/b".
	flat := func(s string) string { return strings.ReplaceAll(strings.ToLower(s), "/", "\x00") }
	return len(p) == 0 || slices.ContainsFunc(p, func(pattern string) bool {
		matched, _ := path.Match(flat(pattern), flat(project))
		return matched
	})
}

// QuietHours is a part of each day in which a channel gets no new message. It may span midnight.
type QuietHours struct {
	// From and To are times of day. When they are equal there are no quiet hours.
	From, To time.Duration
	Zone     *time.Location
}

// End returns when the quiet hours around now end, or the zero time outside them.
func (q QuietHours) End(now time.Time) time.Time {
	if q.From == q.To {
		return time.Time{}
	}
	local := now.In(q.Zone)
	hour, minute, _ := local.Clock()
	at := time.Duration(hour)*time.Hour + time.Duration(minute)*time.Minute
	if between := min(q.From, q.To) <= at && at < max(q.From, q.To); between != (q.From < q.To) {
		return time.Time{}
	}
	year, month, day := local.Date()
	if at >= q.To {
		day++
	}
	end := time.Date(year, month, day, 0, int(q.To.Minutes()), 0, 0, q.Zone).UTC()
	if !end.After(now) {
		// The clocks have gone back, and this is the second time round.
		return end.Add(time.Hour)
	}
	return end
}

// Detail is how much of a wait may reach a channel's servers.
type Detail string

// The levels of detail.
const (
	DetailFull Detail = ""
	// DetailQuestion keeps the context back.
	DetailQuestion Detail = "question"
	// DetailLink keeps back all that the agent or the person wrote.
	DetailLink Detail = "link"
)

// delivery returns how a wait starts on a channel with this plan, if it goes there at all.
func (p Plan) delivery(w Wait, since time.Time) (Delivery, bool) {
	d := Delivery{Person: p.Person, Detail: p.Detail, Unmasked: p.Unmasked}
	if p.After > 0 {
		d.Turn = since.Add(p.After).Truncate(time.Microsecond)
	}
	return d, p.Projects.Match(w.Asker.Project)
}

// Hold puts off the new message that a channel is due to send, if its plan says
// not now. A first card that is skipped because nobody is away is queued again when someone is.
func (w Wait) Hold(channel string, p Plan, away bool, now time.Time) Wait {
	d := w.Deliveries[channel]
	present, quietUntil := p.OnlyAway && !away, p.Quiet.End(now)
	switch first := d.Receipt.Empty(); {
	case !present && quietUntil.IsZero(), !first && !w.ReminderDue(d, now), d.Requested:
		return w
	case first && present:
		d.Shown = w.Rev() + d.Redraws
	case first && w.Status == Notified:
		d.NotBefore = quietUntil
	case first:
		d.Turn, d.InQuietHours = quietUntil, true
	case present:
		d.RemindAt = now.Add(max(p.RemindEvery, time.Second))
	default:
		d.RemindAt = quietUntil
	}
	return w.withDelivery(channel, d)
}

// Release makes a card due that is held for quiet hours which have since been changed.
func (w Wait) Release(channel string, p Plan, now time.Time) Wait {
	d := w.Deliveries[channel]
	if !d.InQuietHours || !d.Turn.After(now) || d.Turn.Equal(p.Quiet.End(now)) {
		return w
	}
	d.Turn, d.InQuietHours = now, false
	return w.withDelivery(channel, d)
}

// ReminderDue reports whether it is time for one more card of the delivery.
func (w Wait) ReminderDue(d Delivery, now time.Time) bool {
	return w.Open() && !d.RemindAt.IsZero() && !now.Before(d.RemindAt)
}

// FailuresUntilDown is how many failures in a row count as an outage.
const FailuresUntilDown = 3

// failed reports whether the channel has not shown the wait, and is unlikely to soon.
func (d Delivery) failed() bool {
	return d.SentAt.IsZero() && d.Error != "" && (d.Failures == 0 || d.Failures >= FailuresUntilDown)
}

// Undelivered reports whether the wait is open, and every channel whose turn has come has failed to show it.
func (w Wait) Undelivered(now time.Time) bool {
	failed := false
	for channel, d := range w.Deliveries {
		switch {
		case d.failed():
			failed = true
		case !d.SentAt.IsZero(), w.DeliveryState(channel) != DeliverySkipped && !d.Turn.After(now):
			return false
		}
	}
	return failed && w.Open()
}

// Escalate gives the next channels their turn at once, when all before them have failed. Any failure may also call for a cover.
func (w Wait) Escalate(now time.Time) Wait {
	var next time.Time
	for _, d := range w.Deliveries {
		if d.failed() {
			w = w.ReviewCover(now)
		}
		if !d.InQuietHours && d.Turn.After(now) && (next.IsZero() || d.Turn.Before(next)) {
			next = d.Turn
		}
	}
	if next.IsZero() || !w.Undelivered(now) {
		return w
	}
	for channel, d := range w.Deliveries {
		if !d.InQuietHours && d.Turn.Equal(next) {
			d.Turn = now
			w = w.withDelivery(channel, d)
		}
	}
	return w
}
