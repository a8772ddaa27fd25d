package bridge

import (
	"errors"
	"slices"
	"time"

	"pgregory.net/rapid"
)

// move is a step that is being taken: the wait before it, and the time.
type move struct {
	*rapid.T
	w   Wait
	now time.Time
}

// promises holds, by name, whether each was kept.
type promises = map[string]bool

// step applies one transition with drawn arguments, and says what that one must do.
type step struct {
	name   string
	weight int
	take   func(m move) (Wait, promises)
}

func oneOf[T any](m move, values ...T) T { return rapid.SampledFrom(values).Draw(m.T, "value") }

func (m move) call() string    { return oneOf(m, "one", "two") }
func (m move) channel() string { return oneOf(m, "phone", "team") }

// left returns the time on the countdown, running or not.
func (m move) left(w Wait) time.Duration {
	if w.Deadline.IsZero() {
		return w.Frozen
	}
	return w.Deadline.Sub(m.now)
}

func steps() []step {
	return []step{
		{"answer", 3, answerStep},
		{"cancel", 1, func(m move) (Wait, promises) {
			next, err := m.w.Cancel(Actor{}, m.now)
			return next, promises{"only an open wait is canceled": (err == nil) == m.w.Open() && (err != nil || next.Status == Canceled)}
		}},
		{"extend", 2, func(m move) (Wait, promises) {
			next, err := m.w.Extend(time.Minute, m.now)
			return next, promises{"extending adds to what is left": err != nil || m.left(next) == m.left(m.w)+time.Minute}
		}},
		{"freeze", 2, func(m move) (Wait, promises) {
			next, err := m.w.Freeze(m.now)
			return next, promises{"freezing keeps what is left": err != nil || next.Deadline.IsZero() && m.left(next) == m.left(m.w)}
		}},
		{"unfreeze", 2, func(m move) (Wait, promises) {
			next, err := m.w.Unfreeze(m.now)
			return next, promises{"unfreezing keeps what is left": err != nil || next.Frozen == 0 && m.left(next) == m.left(m.w)}
		}},
		{"follow", 2, func(m move) (Wait, promises) {
			call := m.call()
			next := m.w.Follow(call, m.now)
			return next, promises{"the newest call takes over a live wait only": m.w.Live() && next.Call == call || !m.w.Live() && next.Call == m.w.Call}
		}},
		{"collect", 3, func(m move) (Wait, promises) {
			call := m.call()
			next := m.w.Collect(call, m.now)
			return next, promises{"the newest call collects, and no other": next.Collected() == (m.w.Collected() || m.w.Status == Answered && m.w.Call == call)}
		}},
		{"abandon", 2, func(m move) (Wait, promises) {
			call := m.call()
			next := m.w.Abandon(call, m.now)
			return next, promises{
				"a call gives back only what it collected": next.Collected() == (m.w.Collected() && m.w.Call != call),
				"an abandoned call cannot collect":         next.Collect(call, m.now).Version == next.Version,
			}
		}},
		{"leave", 2, func(m move) (Wait, promises) {
			next := m.w.Leave(10*time.Minute, m.now)
			return next, promises{
				"only a wait that needs its caller misses it": next.Gone() == (m.w.Gone() || m.w.Live() && m.w.Presence.Node != ""),
				"grace is not restarted":                      !m.w.Gone() || next.Presence == m.w.Presence,
			}
		}},
		{"attend", 2, func(m move) (Wait, promises) {
			next := m.w.Attend(oneOf(m, "s", "t"), oneOf(m, "n", "o"), m.now)
			return next, promises{"coming back ends the grace": !m.w.Live() || !next.Gone() && (next.Presence.Node == "") == (m.w.Presence.Node == "")}
		}},
		{"repeat", 2, repeatStep},
		{"synced", 6, syncStep},
		{"hold", 1, func(m move) (Wait, promises) {
			channel, plan := m.channel(), Plan{OnlyAway: oneOf(m, false, true), Quiet: QuietHours{To: oneOf(m, 0, 2*time.Hour), Zone: time.UTC}}
			next, d := m.w.Hold(channel, plan, oneOf(m, false, true), m.now), m.w.Deliveries[channel]
			unsettled := !d.Receipt.Empty() && d.Shown != m.w.Rev()+d.Redraws
			return next, promises{
				"a card that is out is never held from settling": !unsettled || next.Due(next.Deliveries[channel]).Equal(m.w.Due(d)),
				"only a new message is held":                     d.Receipt.Empty() || m.w.ReminderDue(d, m.now) || next.Version == m.w.Version,
			}
		}},
		{"redeliver", 1, func(m move) (Wait, promises) {
			channel := m.channel()
			next, d := m.w.Redeliver(channel, Plan{}), m.w.Deliveries[channel]
			return next, promises{"a retry queues what had failed": d.Error == "" || !m.w.Open() || !next.Indexes()[ChannelLane(channel)].IsZero()}
		}},
		{"redraw", 1, func(m move) (Wait, promises) {
			next := m.w.Redraw("phone")
			return next, promises{"a redraw is only of an open wait's card": (next.Version != m.w.Version) == (m.w.Open() && !m.w.Deliveries["phone"].Receipt.Empty())}
		}},
		{"pick", 1, func(m move) (Wait, promises) {
			option, on := oneOf(m, 0, 1, 2), oneOf(m, true, false)
			next, err := m.w.Pick("phone", 0, option, on)
			return next, promises{"a tick stays on its card": err != nil || slices.Contains(next.Deliveries["phone"].Picked, option) == on}
		}},
	}
}

func tickStep(m move) (Wait, promises) {
	w, next := m.w, m.w.Tick(m.now)
	passed := func(at time.Time) bool { return w.Open() && !at.IsZero() && !m.now.Before(at) }
	late, gone, mayRunOver := passed(w.Deadline), passed(w.Presence.GraceEnds), w.Overtime.Length > 0 && !w.Overtime.Running
	return next, promises{
		"the clock acts when a time has passed, and only then": (next.Version != w.Version) == (late || gone),
		"only a deadline expires a wait":                       next.Status == w.Status || next.Status == Expired && late && !mayRunOver || next.Status == Interrupted && gone,
		"overtime comes before expiry":                         !late || gone || next.Open() == mayRunOver && next.Overtime.Running == (w.Overtime.Length > 0),
	}
}

func answerStep(m move) (Wait, promises) {
	w, by := m.w, Actor{Person: oneOf(m, "ann", "bob", "cy", "eve", ""), Via: "console"}
	given := oneOf(m, Answer{Text: "yes"}, Answer{Selected: []string{Yes}, Text: "gently"}, Answer{Text: "yes, but"}, Answer{Text: "a"}, Answer{Text: " "})
	given.Source = oneOf(m, "", by.Person+" tap")
	next, err := w.Accept(given, by, m.now)

	yes := w.Question.YesNo && (given.Text == "yes" || given.Selected != nil)
	fits := given.Text != " " && (given.Selected == nil || w.Question.YesNo)
	allowed := w.Quorum.Approvers == nil || slices.Contains(w.Quorum.Approvers, by.Person)
	counts := w.Open() && fits && allowed && (!yes || !slices.Contains(w.Quorum.Voters(), by.Person))
	closes := counts && (!yes || len(w.Quorum.Votes)+1 >= w.Quorum.Needed)
	_, told := errors.AsType[*ClosedError](err)
	return next, promises{
		"an answer counts if it fits, is allowed and is new": (next.Version != w.Version) == counts && (!counts || err == nil),
		"a no closes at once, and a yes with the quorum":     (next.Status != w.Status) == closes && (!closes || next.Status == Answered),
		"only a yes approves":                                !closes || next.Approved() == yes,
		"what was typed reaches the agent":                   !closes || yes || next.Message() == given.Text,
		"a late answer is told so, unless it is the winner":  w.Open() || told != (given.Source != "" && given.Source == w.Answer.Source),
	}
}

func repeatStep(m move) (Wait, promises) {
	fresh := Wait{
		Fingerprint: oneOf(m, m.w.Fingerprint, m.w.Fingerprint, "another"), Asker: Asker{Session: oneOf(m, "s", "t")},
		Presence: Presence{Node: "n"}, CreatedAt: m.now, Deadline: m.now.Add(time.Hour),
	}
	r := Request{Call: m.call(), Attended: oneOf(m, true, true, false)}
	next, err := m.w.Repeat(r, fresh, []string{sessionMatch("", fresh.Asker.Session, fresh.Fingerprint)}, m.now)
	left := m.left(m.w)
	if m.w.Open() && m.w.Overtime.Running {
		left = time.Hour
	}
	return next, promises{
		"only the same question attaches, while the wait is live": (err == nil) == (m.w.Live() && fresh.Fingerprint == m.w.Fingerprint),
		"a repeat takes the wait over":                            err != nil || next.Call == r.Call && next.Asker.Session == fresh.Asker.Session && !next.Gone(),
		"a frozen wait stays frozen":                              (next.Frozen > 0) == (m.w.Frozen > 0),
		"only a new round restarts the countdown":                 err != nil || m.left(next) == left && next.BlocksCalls() == next.Open(),
	}
}

// syncStep ends an attempt that may have begun before the wait's last change.
func syncStep(m move) (Wait, promises) {
	channel, down := m.channel(), errors.New("down")
	d, stale := m.w.Deliveries[channel], oneOf(m, 0, 0, 1)
	a := Attempt{
		Shown: m.w.Rev() + d.Redraws - stale, Cards: d.Cards(), Plan: Plan{Reminders: 2, RemindEvery: 5 * time.Minute}, Jitter: 0.5,
		Err: oneOf[error](m, nil, nil, down, &ThrottledError{After: time.Minute, Err: down}, &PermanentError{Err: down}),
	}
	if card := (Receipt{Refs: []string{m.now.String()}}); a.Err == nil && d.Receipt.Empty() {
		a.Cards[0] = card
	} else if a.Err == nil && m.w.ReminderDue(d, m.now) {
		a.Cards = append(a.Cards, card)
	}
	next := m.w.Synced(channel, a, m.now)
	due, after, team := next.Indexes()[ChannelLane(channel)], next.Deliveries[channel], next.Deliveries["team"]
	_, permanent := errors.AsType[*PermanentError](a.Err)
	throttled, _ := errors.AsType[*ThrottledError](a.Err)
	owed := !d.Receipt.Empty() && d.Shown != m.w.Rev()+d.Redraws && (d.Failures == 0 || m.now.Sub(d.FailingSince) < giveUpAfter)
	return next, promises{
		"a receipt is kept, and reminders are few":  len(after.Cards()) == len(a.Cards) && len(after.Reminders) <= 2,
		"a card that is behind stays due":           a.Err != nil || stale == 0 || !due.IsZero(),
		"a settled card is left alone":              a.Err != nil || stale > 0 || next.Open() || due.IsZero(),
		"a failure is tried again, later":           a.Err == nil || permanent || !owed || due.After(m.now),
		"a service's own pause is kept":             throttled == nil || !owed || !due.Before(m.now.Add(throttled.After)),
		"what cannot work is not tried again":       !permanent || stale > 0 || due.IsZero(),
		"a later channel's turn only comes forward": !team.Turn.After(m.w.Deliveries["team"].Turn),
		"when the first fails, the next one posts":  channel != "phone" || a.Err == nil || !next.Undelivered(m.now) || team.InQuietHours || !team.Turn.After(m.now),
	}
}
