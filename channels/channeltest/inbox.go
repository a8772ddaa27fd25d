package channeltest

import (
	"context"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// Inbox is a [bridge.Inbox] whose waits never change, and which records what a listener
// offers them. It is for fuzzing, where a real store is too slow and each input must start afresh.
type Inbox struct {
	Waits map[string]bridge.Wait

	mu     sync.Mutex
	offers []Offer
}

// Offer is an answer that a listener gave to a wait.
type Offer struct {
	WaitID string
	Answer bridge.Answer
	By     bridge.Actor
}

// Offers returns the answers given so far.
func (in *Inbox) Offers() []Offer {
	in.mu.Lock()
	defer in.mu.Unlock()
	return slices.Clone(in.offers)
}

// Answer records an offer, and returns the wait as if that had won.
func (in *Inbox) Answer(ctx context.Context, id string, a bridge.Answer, by bridge.Actor) (bridge.Wait, []error, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.offers = append(in.offers, Offer{id, a, by})
	w, err := in.Get(ctx, id)
	w.Status, w.Answer, w.ClosedBy = bridge.Answered, a, by
	return w, nil, err
}

// Get returns one of Waits.
func (in *Inbox) Get(_ context.Context, id string) (bridge.Wait, error) {
	if w, ok := in.Waits[id]; ok {
		return w, nil
	}
	return bridge.Wait{}, bridge.ErrNotFound
}

// Find returns the one of Waits whose receipt has ref.
func (in *Inbox) Find(_ context.Context, channel, ref string) (bridge.Wait, error) {
	for _, w := range in.Waits {
		if slices.Contains(w.Deliveries[channel].Receipt.Refs, ref) {
			return w, nil
		}
	}
	return bridge.Wait{}, bridge.ErrNotFound
}

// OpenWaits returns Waits.
func (in *Inbox) OpenWaits(context.Context) ([]bridge.Wait, error) {
	return slices.Collect(maps.Values(in.Waits)), nil
}

// Extend changes nothing.
func (in *Inbox) Extend(ctx context.Context, id string, _ time.Duration, _ bridge.Actor) (bridge.Wait, error) {
	return in.Get(ctx, id)
}

// Retract changes nothing.
func (in *Inbox) Retract(ctx context.Context, id, _ string) (bridge.Wait, error) {
	return in.Get(ctx, id)
}

// Pick changes nothing.
func (in *Inbox) Pick(ctx context.Context, id string, _, _ int, _ bool, _ bridge.Actor) (bridge.Wait, error) {
	return in.Get(ctx, id)
}

// GoTo changes nothing.
func (in *Inbox) GoTo(ctx context.Context, id string, _, _ int, _ bridge.Actor) (bridge.Wait, error) {
	return in.Get(ctx, id)
}

// Remind changes nothing.
func (in *Inbox) Remind(ctx context.Context, id string, _ bridge.Actor) (bridge.Wait, error) {
	return in.Get(ctx, id)
}

//revive:disable:exported The rest hold nothing and do nothing.

func (*Inbox) ClosedSince(context.Context, time.Time) ([]bridge.Wait, error) { return nil, nil }
func (*Inbox) Search(context.Context, bridge.Query, bridge.Reach) ([]bridge.Wait, error) {
	return nil, nil
}

func (*Inbox) Refuse(context.Context, string, bridge.Actor, string)               {}
func (*Inbox) Redeliver(context.Context, string) error                            { return nil }
func (*Inbox) Redraw(context.Context, string) error                               { return nil }
func (*Inbox) Reach(bridge.Actor) bridge.Reach                                    { return bridge.Reach{} }
func (*Inbox) Route(string) (bridge.Route, bool)                                  { return bridge.Route{}, true }
func (*Inbox) Away(context.Context, string) (bool, error)                         { return false, nil }
func (*Inbox) HasPeople() bool                                                    { return false }
func (*Inbox) Person(bridge.Actor) string                                         { return "" }
func (*Inbox) CoverOf(string) string                                              { return "" }
func (*Inbox) Covered(context.Context, string) (bool, error)                      { return false, nil }
func (*Inbox) SetCovered(context.Context, string, bool, bridge.Actor) error       { return nil }
func (*Inbox) Colleagues(context.Context, string, bridge.Actor) ([]string, error) { return nil, nil }
func (*Inbox) HandOver(context.Context, string, string, bridge.Actor) (bridge.Wait, error) {
	return bridge.Wait{}, bridge.ErrNotFound
}
func (*Inbox) SetAway(context.Context, string, bool, bridge.Actor) error { return nil }
func (*Inbox) Load(context.Context, string) ([]byte, error)              { return nil, nil }
func (*Inbox) Save(context.Context, string, []byte) error                { return nil }
func (*Inbox) Report(context.Context, error)                             {}

func (*Inbox) Agents(context.Context) ([]bridge.Agent, error) { return nil, nil }
func (*Inbox) MessagesChanged() <-chan struct{}               { return nil }
func (*Inbox) Agent(context.Context, string) (bridge.Agent, error) {
	return bridge.Agent{}, bridge.ErrNotFound
}

func (*Inbox) Rename(context.Context, string, string, bridge.Actor) (bridge.Agent, error) {
	return bridge.Agent{}, bridge.ErrNotFound
}

func (*Inbox) Tell(context.Context, string, bridge.Message, bridge.Actor) (bridge.Message, error) {
	return bridge.Message{}, bridge.ErrNotFound
}

func (*Inbox) Message(context.Context, string, string) (bridge.Message, error) {
	return bridge.Message{}, bridge.ErrNotFound
}

func (*Inbox) DiscardFiles(context.Context, ...bridge.Attachment)    {}
func (*Inbox) OpenFile(context.Context, bridge.Attachment) io.Reader { return strings.NewReader("") }

func (*Inbox) SaveFile(context.Context, string, io.Reader) (bridge.Attachment, error) {
	return bridge.Attachment{}, bridge.ErrFileEmpty
}

// Canned is an HTTP transport that sends nothing, and gives every request itself as the reply.
type Canned string

func (c Canned) RoundTrip(*http.Request) (*http.Response, error) {
	header := http.Header{"Content-Type": {"application/json"}}
	return &http.Response{StatusCode: http.StatusOK, Header: header, Body: io.NopCloser(strings.NewReader(string(c)))}, nil
}

// Grants finds none.
func (*Inbox) Grants(context.Context, bridge.Agent) ([]bridge.Wait, error) { return nil, nil }

// Revoke finds none.
func (*Inbox) Revoke(context.Context, string, bridge.Actor) error { return bridge.ErrNotFound }

// CountOpen implements bridge.Inbox.
func (*Inbox) CountOpen(context.Context) (int, error) { return 0, nil }

// PlanAt implements bridge.Inbox.
func (*Inbox) PlanAt(route bridge.Route, _ time.Time) bridge.Plan { return route.Plan }
