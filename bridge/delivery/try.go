package delivery

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

const (
	testTimeout = sendTimeout + bridge.LeaseTTL
	testPoll    = 50 * time.Millisecond
)

// TryChannel sends a notification through one channel's lane. A person has asked for it, so quiet hours and only_away do not hold it back.
// It returns a [bridge.PermanentError] if that does not go out at the first attempt, or if no answer could come back.
func (s *Dispatcher) TryChannel(ctx context.Context, channel string) error {
	route, served := s.policy.Route(channel)
	if !served {
		return bridge.Invalid("channel", "is not one that this server has")
	}
	w := bridge.NewNotification(bridge.Asker{Owner: route.Plan.Person}, "askbridge", s.Translate(route.Language, "channel_test.message"), []bridge.Route{{Name: channel}}, run.Now())
	d := w.Deliveries[channel]
	d.Requested = true
	w.Deliveries[channel], w.Unlisted = d, true

	w, err := s.store.Create(ctx, w, nil)
	for giveUp := time.Now().Add(testTimeout); err == nil && w.DeliveryState(channel) == bridge.DeliveryQueued; w, err = s.store.Wait(context.WithoutCancel(ctx), w.ID) {
		if !run.Sleep(ctx, testPoll, nil) || time.Now().After(giveUp) {
			break
		}
	}
	if err != nil {
		return err
	}
	switch w.DeliveryState(channel) {
	case bridge.DeliverySent:
		return s.checkListener(ctx, route)
	case bridge.DeliverySkipped:
		return &bridge.PermanentError{Err: errors.New("the channel's settings, such as events, left the test out; ask a test question instead")}
	case bridge.DeliveryQueued:
		err = &bridge.PermanentError{Err: errors.New("the channel is busy with earlier messages; try again later")}
	default:
		err = &bridge.PermanentError{Err: errors.New(w.Deliveries[channel].Error)}
	}
	// A test that turned up hours later would only puzzle people.
	_, dropErr := s.store.Update(context.WithoutCancel(ctx), w.ID, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
		return w.Synced(channel, bridge.Attempt{Shown: w.Rev(), Cards: w.Deliveries[channel].Cards(), Err: err}, now), nil
	})
	return errors.Join(err, dropErr)
}

// checkListener fails while a route's listener is known to be down.
func (s *Dispatcher) checkListener(ctx context.Context, route bridge.Route) error {
	if route.Listener == nil {
		return nil
	}
	record, err := s.loadHealth(ctx, listenerKey(route.Listener))
	if err == nil && record.Down {
		return &bridge.PermanentError{Err: fmt.Errorf("the test went out, but answers may not come back: %s", record.Error)}
	}
	return err
}
