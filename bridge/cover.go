package bridge

import (
	"slices"
	"time"
)

// Whether a wait goes to its owner's cover is decided in one place, [Policy.Cover], which the clock runs at [Wait.CoverAt].
// Whatever could change the decision only brings that time forward. So it is stored with the wait, and survives a crash.

// ReviewCover has the clock decide at once whether the wait goes to a cover. It always counts as a change,
// so a decision that was made before it is not stored. Under a rule nobody covers: the approvers have the wait, and no one else could answer.
func (w Wait) ReviewCover(now time.Time) Wait {
	if !w.coverable() {
		return w
	}
	w = w.edit()
	w.CoverAt = now.Truncate(time.Microsecond)
	return w
}

func (w Wait) coverable() bool {
	return w.Open() && w.Asker.Owner != "" && len(w.Quorum.Approvers) == 0
}

// CoverDue reports whether it is time to run [Policy.Cover].
func (w Wait) CoverDue(now time.Time) bool {
	return w.Open() && !w.CoverAt.IsZero() && !now.Before(w.CoverAt)
}

// CoverChain returns a person, their cover, that one's cover and so on, each once. It is empty for someone with no cover.
func (p Policy) CoverChain(person string) []string {
	chain := []string{person}
	for next := p.People[person].Cover; p.mayAnswer(next) && !slices.Contains(chain, next); next = p.People[next].Cover {
		chain = append(chain, next)
	}
	if len(chain) == 1 {
		return nil
	}
	return chain
}

// Cover gives the wait to the first of its owner's chain of covers who is not off, if the owner is off or has let
// CoverAfter pass. It sets CoverAt to when the decision could next change. covered holds who has switched cover on.
func (p Policy) Cover(w Wait, routes []Route, covered map[string]bool, now time.Time) Wait {
	w = w.edit()
	w.CoverAt = time.Time{}
	chain := p.CoverChain(w.Asker.Owner)
	if !w.coverable() || chain == nil {
		return w
	}
	reviewAt := func(t time.Time) {
		if t.After(now) && (w.CoverAt.IsZero() || t.Before(w.CoverAt)) {
			w.CoverAt = t.Truncate(time.Microsecond)
		}
	}
	off := func(name string) bool {
		quiet := p.People[name].Quiet
		reviewAt(quiet.NextChange(now))
		// Their channel may be turned off, or have lost its bot.
		cutOff := p.People[name].HasChannel && !slices.ContainsFunc(routes, func(r Route) bool { return r.Plan.Person == name })
		return covered[name] || cutOff || !quiet.End(now).IsZero() || w.failedOn(p.RoutesTo(name, w.Asker.Project, routes), now)
	}
	after := p.People[chain[0]].CoverAfter
	overdue := w.CreatedAt.Add(after).Truncate(time.Microsecond)
	reviewAt(overdue)
	if !off(chain[0]) && (after == 0 || now.Before(overdue)) {
		return w
	}
	// A cover whom no card would reach now is only the last resort. They can find the wait in the console.
	reachable := func(name string) bool { return len(NotQuiet(p.RoutesTo(name, w.Asker.Project, routes), now)) > 0 }
	free := slices.DeleteFunc(chain[1:], off)
	i := max(slices.IndexFunc(free, reachable), 0)
	if len(free) == 0 || slices.Contains(w.SharedWith, free[i]) {
		return w
	}
	return w.share(Share{Person: free[i], Cover: true}, Event{Type: EventCovered, At: now})
}

// failedOn is [Wait.Undelivered] for only some routes.
func (w Wait) failedOn(routes []Route, now time.Time) bool {
	all := w.Deliveries
	w.Deliveries = map[string]Delivery{}
	for _, r := range routes {
		if d, routed := all[r.Name]; routed {
			w.Deliveries[r.Name] = d
		}
	}
	return w.Undelivered(now)
}

// NextChange returns when the quiet hours next begin or end, or the zero time if there are none.
func (q QuietHours) NextChange(now time.Time) time.Time {
	if end := q.End(now); !end.IsZero() {
		return end
	}
	return QuietHours{From: q.To, To: q.From, Zone: q.Zone}.End(now)
}
