// Package webhook posts each event of a wait to a URL, in order and at least once.
//
// The formats "standard" and "json" are for programs, which may answer through the
// reply link. "slack", "discord" and "ntfy" are for people.
package webhook

import (
	"context"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

type channel struct {
	format  format
	events  []string
	header  http.Header
	client  *http.Client
	pacer   *channels.Pacer
	secrets channels.Secrets
	// gone is set once the receiver has asked for no more requests.
	gone atomic.Bool
}

// Open is the [channels.Opener] for type "webhook".
func Open(spec channels.Spec) (bridge.Route, error) { return open(spec, checkAddress) }

func open(spec channels.Spec, check func(netip.Addr) error) (bridge.Route, error) {
	keys := settings{Format: "standard", MaxBytes: recommendedBytes}
	if err := spec.Decode(&keys); err != nil {
		return bridge.Route{}, err
	}
	target, err := keys.target()
	if err != nil {
		return bridge.Route{}, err
	}
	f, err := newFormat(spec, keys, target)
	if err != nil {
		return bridge.Route{}, err
	}
	c := &channel{format: f, pacer: channels.NewPacer(f.perMinute, f.burst), secrets: keys.secrets(target)}
	if c.events, err = f.filter(keys.Events); err != nil {
		return bridge.Route{}, err
	}
	if c.header, err = keys.header(); err != nil {
		return bridge.Route{}, err
	}
	if c.client, err = guardedClient(spec, check); err != nil {
		return bridge.Route{}, err
	}
	// A chat service's format is masked even on this machine, where it can only be on its way elsewhere.
	plan := bridge.Plan{Unmasked: f.program && channels.OnThisMachine(target)}
	route := bridge.Route{Channel: c, Plan: plan, Program: f.program, Spare: c.pacer.Spare, Hint: f.hint}
	if f.program {
		route.Parallel = programParallel
	}
	if f.replies != nil {
		route.Listener = &ntfyListener{channel: c, topic: *f.replies}
	}
	return route, nil
}

// shown is the state in a receipt.
type shown struct {
	// Rev is the last event that the receiver took, and Digest that of its body.
	Rev    int    `json:"rev"`
	Digest string `json:"digest"`
}

// Sync implements [bridge.Channel]. It sends the events that the receiver has yet to
// take, and stops at the first that fails, so none overtakes another.
func (c *channel) Sync(ctx context.Context, v bridge.View, last bridge.Receipt) (bridge.Receipt, error) {
	if v.Reminder > 0 {
		return c.remind(ctx, v, last)
	}
	done := channels.State[shown](last)
	for _, e := range v.Events {
		name := c.format.names[e.Type]
		if e.Rev <= done.Rev || !slices.Contains(c.events, name) {
			continue
		}
		event := event{Event: e, name: name, wait: v}
		body := c.format.body(event)
		digest := channels.Digest(string(body) + strings.Repeat("\n", v.Reversals()))
		if c.format.replaces && digest == done.Digest {
			continue
		}
		if err := c.send(ctx, event, body); err != nil {
			return last, err
		}
		done = shown{Rev: e.Rev, Digest: digest}
		last = channels.NewReceipt(done, false)
	}
	return last, nil
}

// remind sends a reminder's one event. All that follows it goes by the wait's own receipt.
func (c *channel) remind(ctx context.Context, v bridge.View, last bridge.Receipt) (bridge.Receipt, error) {
	name := c.format.names[eventReminder]
	if !last.Empty() || v.Reminder < len(v.Receipts) || !slices.Contains(c.events, name) {
		return last, nil
	}
	e := event{Event: bridge.Event{Type: eventReminder, At: v.RemindAt}, name: name, wait: v}
	if err := c.send(ctx, e, c.format.body(e)); err != nil {
		return last, err
	}
	return channels.NewReceipt(shown{Rev: v.Rev}, false), nil
}
