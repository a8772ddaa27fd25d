package delivery

import (
	"cmp"
	"context"
	"slices"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// outageKind lists the senders and listeners whose outage has been announced.
const outageKind = "outages"

// Announce tells people something about askbridge itself, on one channel that is not failing, if there is one.
func (s *Dispatcher) Announce(ctx context.Context, message string) error {
	_, err := s.announce(ctx, message)
	return err
}

// announceOutage tells people, on another channel, that a part of one
// does not work. It does so once, until that part has worked again.
func (s *Dispatcher) announceOutage(ctx context.Context, key string, cause error) error {
	if announced, err := s.store.Load(ctx, outageKind, key); err != nil || announced != nil {
		return err
	}
	var down []string
	for _, route := range s.policy.Routes() {
		if slices.Contains(healthKeys(route), key) {
			down = append(down, route.Name)
		}
	}
	if len(down) == 0 {
		return nil
	}
	id, err := s.announce(ctx, "The channel "+down[len(down)-1]+" is down: "+cause.Error(), down...)
	if err != nil || id == "" {
		return err
	}
	return s.store.Save(ctx, outageKind, key, []byte(id))
}

// announce returns the notification's id, which is empty when no channel could take it.
func (s *Dispatcher) announce(ctx context.Context, message string, except ...string) (id string, err error) {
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
	if len(live) == 0 {
		return "", nil
	}
	// Prefer a channel that people answer in, since they read it, and then the one that gets questions first.
	if chats := slices.DeleteFunc(slices.Clone(live), func(r bridge.Route) bool { return r.Listener == nil }); len(chats) > 0 {
		live = chats
	}
	best := slices.MinFunc(live, func(a, b bridge.Route) int { return cmp.Compare(a.Plan.After, b.Plan.After) })
	w, err := s.say(ctx, best.Name, message)
	return w.ID, err
}

// say stores a notification of askbridge's own, for one channel.
func (s *Dispatcher) say(ctx context.Context, channel, message string) (bridge.Wait, error) {
	return s.store.Create(ctx, bridge.NewNotification(bridge.Asker{}, "askbridge", message, []bridge.Route{{Name: channel}}, run.Now()), nil)
}

// endOutage lets a part's next outage be announced.
func (s *Dispatcher) endOutage(ctx context.Context, key string) error {
	if announced, err := s.store.Load(ctx, outageKind, key); err != nil || announced == nil {
		return err
	}
	return s.store.Save(ctx, outageKind, key, nil)
}
