package delivery

import (
	"context"
	"errors"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

const (
	trialTimeout = sendTimeout + bridge.LeaseTTL
	trialPoll    = 50 * time.Millisecond
)

// TryChannel sends a notification through one channel's lane, and returns the
// channel's own error if it does not go out at the first attempt.
func (s *Dispatcher) TryChannel(ctx context.Context, channel string) error {
	if _, served := s.policy.Route(channel); !served {
		return bridge.Invalid("channel", "is not one that this server has")
	}
	w, err := s.say(ctx, channel, "This is a test. The channel works.")
	for giveUp := time.Now().Add(trialTimeout); err == nil && w.DeliveryState(channel) == bridge.DeliveryQueued; w, err = s.store.Wait(ctx, w.ID) {
		if !run.Sleep(ctx, trialPoll, nil) || time.Now().After(giveUp) {
			break
		}
	}
	if err != nil {
		return err
	}
	switch w.DeliveryState(channel) {
	case bridge.DeliverySent:
		return nil
	case bridge.DeliverySkipped:
		return &bridge.PermanentError{Err: errors.New("the channel's settings, such as only_away or events, left the test out; ask a test question instead")}
	case bridge.DeliveryQueued:
		err = &bridge.PermanentError{Err: errors.New("the channel is in its quiet hours or busy with earlier messages; try again later")}
	default:
		err = &bridge.PermanentError{Err: errors.New(w.Deliveries[channel].Error)}
	}
	// A test that turned up hours later would only puzzle people.
	_, dropErr := s.store.Update(context.WithoutCancel(ctx), w.ID, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
		return w.Synced(channel, bridge.Attempt{Shown: w.Rev(), Cards: w.Deliveries[channel].Cards(), Err: err}, now), nil
	})
	return errors.Join(err, dropErr)
}
