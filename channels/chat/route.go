package chat

import (
	"context"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// receiptWait is how long a delivery that is under way may hold up a message or a tap.
const receiptWait = time.Second

// Route is one channel of an account: its settings, and its service's way of doing things.
type Route struct {
	channels.Spec
	Cards
	People
	Files
}

// Cards knows how a route shows waits.
type Cards interface {
	// Card lays out a stored wait as the route shows it.
	Card(w bridge.Wait) channels.Card
	// Posted returns where w's cards are: its own, then its reminders.
	Posted(w bridge.Wait) []Address
	// Ref returns the name that a receipt would have for a message.
	Ref(a Address) string
	// Settle shows a closed wait's outcome on a twin card. It logs its own failure.
	Settle(ctx context.Context, w bridge.Wait, twin Address)
}

// People knows who is at the other end of a route.
type People interface {
	// Allows reports whether a user may answer.
	Allows(user string) bool
	// DisplayName returns what to call someone. It does not wait long for the service.
	DisplayName(ctx context.Context, p Person) string
	// Tell sends a remark, which may be lost. It logs its own failure.
	Tell(ctx context.Context, r Remark)
}

// Files fetches what people attach.
type Files interface {
	// Download returns a file's bytes, or tells the person in a phrase why not.
	Download(ctx context.Context, f File) (data []byte, problem string)
}

// Remark is something that the bot says which is no card.
type Remark struct {
	To Person
	// At is the message that it responds to, or with Replace the earlier remark that it stands in for.
	At      Address
	Replace bool
	// Text may quote an agent, so it is never read as markup.
	Text    channels.Text
	Buttons []Button
	// Stranger is set when To may not answer. Such remarks must not use up the bot's rate.
	Stranger bool
}

// Button is a button on a remark.
type Button struct {
	Label string
	Action
}

func (r Route) language() channels.Language { return channels.Language(r.Language) }

func (r Route) say(id string, args ...any) string {
	return r.language().Say(id, args...)
}

// reply responds to a person's message.
func (r Route) reply(ctx context.Context, m Message, text string, buttons ...Button) {
	r.Tell(ctx, Remark{To: m.From, At: m.At, Text: channels.Literal(text, 0), Buttons: buttons})
}

func (r Route) actor(ctx context.Context, p Person) bridge.Actor {
	return bridge.Actor{By: r.DisplayName(ctx, p), User: p.ID, Via: r.Name}
}

// target is a wait, as one route shows it.
type target struct {
	Route
	wait bridge.Wait
}

func (t target) cards() []Address { return t.Posted(t.wait) }

// recorded returns t once a delivery that is under way has its receipt. A person can act on a card before that.
func (c *Conversation) recorded(ctx context.Context, t target) target {
	ctx, cancel := context.WithTimeout(ctx, receiptWait)
	defer cancel()
	t.wait = t.AwaitReceipt(ctx, c.in, t.wait)
	return t
}

// settleTwin shows a closed wait's outcome on a card that no receipt names, which its lane never reaches.
func (c *Conversation) settleTwin(ctx context.Context, t target, card Address) {
	if t.wait.ID == "" || t.wait.Open() || card.ID == "" {
		return
	}
	c.tasks.Go(func() {
		if t := c.recorded(ctx, t); !slices.ContainsFunc(t.cards(), card.same) {
			t.Settle(ctx, t.wait, card)
		}
	})
}
