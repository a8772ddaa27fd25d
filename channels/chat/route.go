package chat

import (
	"context"
	"io"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
)

const receiptPoll = 25 * time.Millisecond

// Route is one channel of an account: its settings, and its service's way of doing things.
type Route struct {
	channels.Spec
	Adapter

	// These are set by [Conversation.routesFor]. person is whose channel it is, if anyone's.
	reach  bridge.Reach
	person string
}

// Adapter does on one route what the conversation asks.
type Adapter interface {
	// Card lays out a wait as the route shows it.
	Card(v bridge.View) card.Card
	// Posted returns where a delivery's cards are: the wait's own, then its reminders.
	Posted(d bridge.Delivery) []Address
	// Ref returns the name that a receipt would have for a message.
	Ref(a Address) string
	// Settle shows a closed wait's outcome on a duplicate card. It logs its own failure.
	Settle(ctx context.Context, v bridge.View, duplicate Address)

	// Allows reports whether a user may answer.
	Allows(user string) bool
	// DisplayName returns what to call someone. It does not wait long for the service.
	DisplayName(ctx context.Context, p Person) string
	// Tell sends a response, which may be lost. It logs its own failure.
	Tell(ctx context.Context, r Response)
	// Post sends a response that stays, is silent, and can be replied to and replaced. It returns where that is.
	// An error may be a [bridge.PermanentError] or a [bridge.ThrottledError].
	Post(ctx context.Context, r Response) (Address, error)
	// Download has read stream a file, or tells the person in a phrase why not. An
	// error from read means that the download broke off, and it may then be called again.
	Download(ctx context.Context, f File, read func(io.Reader) error) (problem string)
}

// Response is something that the bot says which is no card.
type Response struct {
	To Person
	// At is the message that it responds to, or with Replace the earlier response that it stands in for.
	At      Address
	Replace bool
	// Text may quote an agent, so it is never read as markup.
	Text    card.Text
	Buttons []Button
	// Notice is set on a post that responds to nothing. It makes a sound, and goes where the route's cards go in At's chat.
	Notice bool
	// Unauthorized is set when To may not answer. Such responses must not use up the bot's rate.
	Unauthorized bool
}

// Button is a button on a response.
type Button struct {
	Label string
	Action
	// Beside puts it in the row of the button before it.
	Beside bool
}

// Say returns a text of the catalogue in the route's language.
func (r Route) Say(id string, args ...any) string { return r.Language.Say(id, args...) }

// gets reports whether w has a card on this route, or is about to, and is in reach.
// Its plan may have passed it over, or be holding it back.
func (r Route) gets(w bridge.Wait) bool {
	d, routed := w.Deliveries[r.Name]
	held := d.Receipt.Empty() && d.Turn.After(time.Now())
	return routed && !held && w.DeliveryState(r.Name) != bridge.DeliverySkipped && r.reach.Sees(w)
}

// Reply responds to a person's message.
func (r Route) Reply(ctx context.Context, m Message, text string, buttons ...Button) {
	r.Tell(ctx, Response{To: m.From, At: m.At, Text: card.Literal(text, 0), Buttons: buttons})
}

func (r Route) actor(ctx context.Context, p Person) bridge.Actor {
	return bridge.Actor{By: r.DisplayName(ctx, p), User: p.ID, Via: r.Name}
}

// account is actor for what records no name, and so need not look one up.
func (r Route) account(p Person) bridge.Actor { return bridge.Actor{User: p.ID, Via: r.Name} }

// target is a wait, as one route shows it.
type target struct {
	Route
	wait bridge.Wait
}

// view is all of the wait that may be shown or quoted.
func (t target) view() bridge.View { return t.wait.View(t.Name) }

func (t target) cards() []Address { return t.Posted(t.wait.Deliveries[t.Name]) }

// recorded returns t once a delivery that is under way has its receipt. A person can act on a card before that.
func (c *Conversation) recorded(ctx context.Context, t target) target {
	ctx, cancel := context.WithTimeout(ctx, c.account.Timing.Receipt)
	defer cancel()
	for t.wait.DeliveryState(t.Name) == bridge.DeliveryQueued && channels.Sleep(ctx, receiptPoll) {
		if w, err := c.in.Get(ctx, t.wait.ID); err == nil {
			t.wait = w
		}
	}
	return t
}

// settleDuplicate shows a closed wait's outcome on a card that no receipt names, which its lane never reaches.
func (c *Conversation) settleDuplicate(ctx context.Context, t target, card Address) {
	if t.wait.ID == "" || t.wait.Open() || card.ID == "" {
		return
	}
	c.tasks.Go(func() {
		if t := c.recorded(ctx, t); !slices.ContainsFunc(t.cards(), card.same) {
			t.Settle(ctx, t.view(), card)
		}
	})
}
