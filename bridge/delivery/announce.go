package delivery

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// outageKind lists the senders and listeners whose outage has been announced.
const outageKind = "outages"

// Announce tells people something about askbridge itself, on one channel that is not failing, if there is one.
func (s *Dispatcher) Announce(ctx context.Context, message string) error {
	_, err := s.announce(ctx, "", message)
	return err
}

// announceOutage tells people, on another channel, that a part of one
// does not work. It does so once, until that part has worked again.
func (s *Dispatcher) announceOutage(ctx context.Context, key string, cause error) error {
	if announced, err := s.store.Load(ctx, outageKind, key); err != nil || announced != nil {
		return err
	}
	var down []string
	// One listener may serve the channels of many people. Each is told of their own.
	downFor := map[string]string{}
	for _, route := range s.policy.Routes() {
		if slices.Contains(healthKeys(route), key) {
			down, downFor[route.Plan.Person] = append(down, route.Name), route.Name
		}
	}
	var told string
	for _, person := range slices.Sorted(maps.Keys(downFor)) {
		id, err := s.announce(ctx, person, "The channel "+downFor[person]+" is down: "+cause.Error(), down...)
		if err != nil {
			return err
		}
		told = cmp.Or(told, id)
	}
	if told == "" {
		return nil
	}
	return s.store.Save(ctx, outageKind, key, []byte(told))
}

// announce tells one person, or with no name anyone. What a person cannot be told goes to a shared channel or an
// operator's, never to another member's. It returns the notification's id, which is empty when no channel could take it.
func (s *Dispatcher) announce(ctx context.Context, person, message string, except ...string) (id string, err error) {
	health, err := s.Channels(ctx)
	if err != nil {
		return "", err
	}
	away := map[string]bool{}
	for _, r := range s.policy.Routes() {
		if away[r.Name], err = s.policy.AwayOn(ctx, r, r.Plan.Person); err != nil {
			return "", err
		}
	}
	live := slices.DeleteFunc(slices.Clone(s.policy.Routes()), func(r bridge.Route) bool {
		failing := slices.ContainsFunc(health, func(h ChannelHealth) bool { return h.Name == r.Name && h.State == ChannelFailing })
		return failing || r.Plan.OnlyAway && !away[r.Name] || slices.Contains(except, r.Name)
	})
	notMember := func(r bridge.Route) bool {
		return r.Plan.Person == "" || s.policy.Policy().People[r.Plan.Person].Role == bridge.RoleOperator
	}
	if person != "" {
		live = slices.DeleteFunc(live, func(r bridge.Route) bool { return r.Plan.Person != person && !notMember(r) })
		live = prefer(live, func(r bridge.Route) bool { return r.Plan.Person == person })
	}
	if len(live) == 0 {
		return "", nil
	}
	// Prefer a channel that is no member's. Then prefer one that people answer in, since they read it, and last the one that gets questions first.
	live = prefer(prefer(live, notMember), func(r bridge.Route) bool { return r.Listener != nil })
	best := slices.MinFunc(live, func(a, b bridge.Route) int { return cmp.Compare(a.Plan.After, b.Plan.After) })
	from := bridge.Asker{Owner: best.Plan.Person} // What one person is told is not listed for their colleagues.
	w, err := s.store.Create(ctx, bridge.NewNotification(from, "askbridge", message, []bridge.Route{{Name: best.Name}}, run.Now()), nil)
	return w.ID, err
}

// prefer returns the routes that are good, or all of them if none is.
func prefer(routes []bridge.Route, good func(bridge.Route) bool) []bridge.Route {
	if !slices.ContainsFunc(routes, good) {
		return routes
	}
	return slices.DeleteFunc(routes, func(r bridge.Route) bool { return !good(r) })
}

// endOutage lets a part's next outage be announced.
func (s *Dispatcher) endOutage(ctx context.Context, key string) error {
	if announced, err := s.store.Load(ctx, outageKind, key); err != nil || announced == nil {
		return err
	}
	return s.store.Save(ctx, outageKind, key, nil)
}
