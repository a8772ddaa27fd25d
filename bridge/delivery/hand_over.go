package delivery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// HandOver gives an open wait to a colleague, whose channels post a card at once. Everyone who had the wait keeps it.
// It refuses a colleague who could not answer the wait, or whom no card would reach now.
func (s *Dispatcher) HandOver(ctx context.Context, id, to string, by bridge.Actor) (bridge.Wait, error) {
	by = s.policy.Identify(by)
	w, err := s.toHandOver(ctx, id, by)
	if err != nil {
		return bridge.Wait{}, err
	}
	routes, err := s.routesToTaker(ctx, w, to, by)
	if err != nil {
		return bridge.Wait{}, err
	}
	return s.store.Update(ctx, id, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
		policy := s.policy.Policy()
		w = w.UnderRules(policy, now)
		handed, err := policy.HandTo(w, to, by, now)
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
	w, err := s.toHandOver(ctx, id, by)
	if err != nil {
		return nil, err
	}
	for _, name := range s.policy.Policy().Answerers() {
		if _, err := s.routesToTaker(ctx, w, name, by); err == nil {
			names = append(names, name)
		} else if _, refused := errors.AsType[*bridge.ForbiddenError](err); !refused {
			return nil, err
		}
	}
	return names, nil
}

// toHandOver loads an open wait and applies the current rules to it. It refuses someone who may not answer it.
func (s *Dispatcher) toHandOver(ctx context.Context, id string, by bridge.Actor) (bridge.Wait, error) {
	w, err := s.store.Wait(ctx, id)
	if err != nil {
		return w, err
	}
	policy := s.policy.Policy()
	w, dropped := policy.Admit(w.UnderRules(policy, run.Now()), by)
	return w, cmp.Or(s.policy.MayAct(by, w), dropped, w.MayHandOver(by))
}

// routesToTaker returns the routes that would bring a person the wait's card now. If they could not take the wait, its error says why.
func (s *Dispatcher) routesToTaker(ctx context.Context, w bridge.Wait, person string, by bridge.Actor) ([]bridge.Route, error) {
	now, policy := run.Now(), s.policy.Policy()
	if err := policy.MayTake(w, person, by); err != nil {
		return nil, err
	}
	if quiet := policy.People[person].Quiet; !quiet.End(now).IsZero() {
		return nil, &bridge.ForbiddenError{Reason: fmt.Sprintf("%s has quiet hours until %s", person, quiet.End(now).In(quiet.Zone).Format("15:04 MST"))}
	}
	covered, err := s.policy.Covered(ctx, person)
	if err != nil {
		return nil, err
	}
	if covered {
		return nil, &bridge.ForbiddenError{Reason: fmt.Sprintf("%s is off, and %s covers for them", person, s.policy.CoverOf(person))}
	}
	routes := policy.RoutesTo(person, w.Asker.Project, s.policy.Routes())
	if len(routes) == 0 {
		return nil, &bridge.ForbiddenError{Reason: fmt.Sprintf("%s has no channel that takes this question", person)}
	}
	var working []bridge.Route
	for _, route := range bridge.NotQuiet(routes, now) {
		health, err := s.loadHealth(ctx, bridge.ChannelLane(route.Name))
		if err != nil {
			return nil, err
		}
		if !health.Down {
			working = append(working, route)
		}
	}
	if len(working) == 0 {
		return nil, &bridge.ForbiddenError{Reason: fmt.Sprintf("every channel of %s is failing or in its quiet hours", person)}
	}
	return working, nil
}
