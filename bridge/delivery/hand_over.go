package delivery

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// HandOver gives an open wait to a colleague, whose channels post a card at once. Everyone who had the wait keeps it.
// It refuses a colleague who could not answer the wait, or whom no card would reach now.
func (s *Dispatcher) HandOver(ctx context.Context, id, to string, by bridge.Actor) (bridge.Wait, error) {
	by = s.policy.Identify(by)
	w, err := s.store.Wait(ctx, id)
	if err == nil {
		_, err = s.handTo(w, to, by, run.Now())
	}
	if err != nil {
		return bridge.Wait{}, err
	}
	routes, err := s.reaching(ctx, to, w.Asker.Project)
	if err != nil {
		return bridge.Wait{}, err
	}
	return s.store.Update(ctx, id, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
		handed, err := s.handTo(w, to, by, now)
		if err != nil || handed.Rev() == w.Rev() {
			return handed, err
		}
		handed = s.policy.Reroute(handed, now)
		for _, route := range routes {
			handed = handed.PostNow(route.Name, now)
		}
		return handed, nil
	})
}

// Colleagues names those to whom someone could hand a wait now, in order.
func (s *Dispatcher) Colleagues(ctx context.Context, id string, by bridge.Actor) (names []string, err error) {
	by = s.policy.Identify(by)
	w, err := s.store.Wait(ctx, id)
	if err != nil {
		return nil, err
	}
	for _, name := range s.policy.Policy().Answerers() {
		if _, err = s.handTo(w, name, by, run.Now()); err == nil {
			_, err = s.reaching(ctx, name, w.Asker.Project)
		}
		switch _, refused := errors.AsType[*bridge.InvalidError](err); {
		case err == nil:
			names = append(names, name)
		case !refused:
			return nil, err
		}
	}
	if len(names) == 0 && !s.policy.Reach(by).Sees(w) {
		return nil, bridge.ErrNotFound
	}
	return names, nil
}

// handTo is [bridge.Policy.HandTo] for someone who may act on the wait.
func (s *Dispatcher) handTo(w bridge.Wait, to string, by bridge.Actor, now time.Time) (bridge.Wait, error) {
	if !s.policy.Reach(by).Sees(w) {
		return w, bridge.ErrNotFound
	}
	policy := s.policy.Policy()
	w, err := policy.Admit(w.UnderRules(policy, now), by)
	if err != nil {
		return w, err
	}
	return policy.HandTo(w, to, by, now)
}

// reaching returns the routes that would bring a person a project's card now. If there are none, its error says why.
func (s *Dispatcher) reaching(ctx context.Context, person, project string) ([]bridge.Route, error) {
	now, policy := run.Now(), s.policy.Policy()
	if quiet := policy.People[person].Quiet; !quiet.End(now).IsZero() {
		return nil, bridge.Invalid("to", "names %s, who has quiet hours until %s", person, quiet.End(now).In(quiet.Zone).Format("15:04 MST"))
	}
	covered, err := s.policy.Covered(ctx, person)
	if err != nil {
		return nil, err
	}
	if cover := s.policy.CoverOf(person); covered && cover != "" {
		return nil, bridge.Invalid("to", "names %s, who is off; %s covers for them", person, cover)
	}
	routes := policy.RoutesTo(person, project, s.policy.Routes())
	if len(routes) == 0 {
		return nil, bridge.Invalid("to", "names %s, who has no channel that takes this question", person)
	}
	var working []bridge.Route
	for _, route := range slices.DeleteFunc(routes, func(r bridge.Route) bool { return !r.Plan.Quiet.End(now).IsZero() }) {
		health, err := s.loadHealth(ctx, bridge.ChannelLane(route.Name))
		if err != nil {
			return nil, err
		}
		if !health.Down {
			working = append(working, route)
		}
	}
	if len(working) == 0 {
		return nil, bridge.Invalid("to", "names %s, whose channels are all failing or in their quiet hours", person)
	}
	return working, nil
}
