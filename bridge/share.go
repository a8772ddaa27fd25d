package bridge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Share says why a person has a wait: they cover for its owner, or someone handed it to them.
type Share struct {
	Person string `json:"person"`
	Cover  bool   `json:"cover,omitempty"`
	// By is who handed it over.
	By string `json:"by,omitempty"`
}

// share gives a person the wait. Everyone who had it keeps it, and the first answer wins.
func (w Wait) share(s Share, e Event) Wait {
	w = w.edit()
	if s.Person != w.Asker.Owner && !slices.Contains(w.SharedWith, s.Person) && len(w.Quorum.Approvers) == 0 {
		w.SharedWith = append(w.SharedWith, s.Person)
	}
	w.Shares = append(slices.DeleteFunc(slices.Clone(w.Shares), func(old Share) bool { return old.Person == s.Person }), s)
	e.To = s.Person
	return w.record(e)
}

// WithoutLeavers stops an open wait's cards from naming someone who was given it and can no longer answer.
func (p Policy) WithoutLeavers(w Wait) Wait {
	left := func(s Share) bool { return !p.mayAnswer(s.Person) }
	if !w.Open() || !slices.ContainsFunc(w.Shares, left) {
		return w
	}
	w = w.edit()
	w.Shares = slices.DeleteFunc(slices.Clone(w.Shares), left)
	for channel := range w.Deliveries {
		w = w.Redraw(channel)
	}
	return w
}

// HandTo gives an open wait to a colleague, if by may answer it and so could they. Handing it to them again changes nothing.
func (p Policy) HandTo(w Wait, to string, by Actor, now time.Time) (Wait, error) {
	if err := cmp.Or(w.MayHandOver(by), p.MayTake(w, to, by)); err != nil {
		return w, err
	}
	s := Share{Person: to, By: cmp.Or(by.Person, by.By, by.Via)}
	if len(w.Shares) > 0 && w.Shares[len(w.Shares)-1] == s {
		return w, nil
	}
	return w.share(s, Event{Type: EventHandedOver, At: now, Actor: by}), nil
}

// MayHandOver refuses a wait that has closed, and someone whom its rule does not name.
func (w Wait) MayHandOver(by Actor) error {
	switch approvers := w.Quorum.Approvers; {
	case !w.Open():
		return w.closedError()
	case len(approvers) > 0 && !slices.Contains(approvers, by.Person):
		return &ForbiddenError{"only " + strings.Join(approvers, ", ") + " may hand this over"}
	}
	return nil
}

// MayTake refuses a colleague who could not answer the wait, has said yes already, or is the one handing it over.
func (p Policy) MayTake(w Wait, to string, by Actor) error {
	switch approvers := w.Quorum.Approvers; {
	case !p.mayAnswer(to):
		return p.CheckPerson("to", to)
	case to == by.Person:
		return &ForbiddenError{"you have this question already; name a colleague"}
	case len(approvers) > 0 && !slices.Contains(approvers, to):
		return &ForbiddenError{fmt.Sprintf("%s could not answer this: its rule allows only %s", to, strings.Join(approvers, ", "))}
	case slices.Contains(w.Quorum.Voters(), to):
		return &ForbiddenError{fmt.Sprintf("%s has said yes already; name another approver", to)}
	}
	return nil
}

// CheckPerson refuses a field that names no member or operator.
func (p Policy) CheckPerson(field, name string) error {
	if !p.mayAnswer(name) {
		return Invalid(field, "must name a person who may answer questions; %q is not one", Head(name, MaxLabel))
	}
	return nil
}

// CanHandOver reports whether a route's reader has a colleague who could take the wait, at least at some times of day.
func (p Policy) CanHandOver(w Wait, route Route, all []Route) bool {
	people, reader := p.Answerers(), route.Plan.Person
	return w.Open() && (reader == "" || w.Quorum.Admits(reader)) && len(people) > 1 && slices.ContainsFunc(people, func(name string) bool {
		return p.MayTake(w, name, Actor{Person: reader}) == nil && len(p.RoutesTo(name, w.Asker.Project, all)) > 0
	})
}

// Answerers names the members and the operators, in order.
func (p Policy) Answerers() (names []string) {
	for name := range p.People {
		if p.mayAnswer(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// RoutesTo returns the routes on which a person could get a project's card and answer it.
// Those are their own channels, or if they have none, the shared chats in which they have an account.
func (p Policy) RoutesTo(person, project string, all []Route) (routes []Route) {
	for _, r := range all {
		if (r.Plan.Person == person || p.reliesOn(person, r, all)) && r.Plan.Projects.Match(project) {
			routes = append(routes, r)
		}
	}
	return routes
}

// NotQuiet returns the routes that are outside their own quiet hours.
func NotQuiet(routes []Route, now time.Time) []Route {
	return slices.DeleteFunc(slices.Clone(routes), func(r Route) bool { return !r.Plan.Quiet.End(now).IsZero() })
}

func (p Policy) hasAccount(person, kind string) bool {
	for account, name := range p.Accounts {
		if name == person && account.Type == kind {
			return true
		}
	}
	return false
}

// PostNow has a channel that the wait goes to post a card at once, whatever its plan says. One that has a card posts another.
func (w Wait) PostNow(channel string, now time.Time) Wait {
	d, routed := w.Deliveries[channel]
	switch {
	case !routed:
		return w
	case !d.Receipt.Empty():
		w, _ = w.Remind(channel, now) // A channel with too many cards has them redrawn instead.
		return w
	}
	d = d.reset()
	d.Turn, d.InQuietHours, d.Priority, d.Requested = time.Time{}, false, PriorityFirst, true
	d.Redraws++
	return w.withDelivery(channel, d)
}
