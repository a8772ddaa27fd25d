package bridge

import (
	"context"
	"encoding/json"
	"fmt"
	"time"
)

// Channel is a place where people see waits.
type Channel interface {
	// Sync makes the destination show v, given what it showed last: the zero Receipt
	// at first. It never sleeps or retries. It is called after each visible change,
	// though changes may be merged, and it may first see a wait when that has
	// already closed. The receipt is kept even with an error, so return last, or
	// what was reached, rather than the zero Receipt. A reminder is one more card
	// for the same wait, with a receipt of its own.
	//
	// An error is tried again with back-off, unless it is a PermanentError, a ThrottledError
	// or an UnfinishedError. People read it, so it names the fix and holds no secret.
	Sync(ctx context.Context, v View, last Receipt) (Receipt, error)
}

// Listener takes answers from a chat service.
type Listener interface {
	// Name identifies the account, with no secret. One node at a time listens under a name.
	Name() string
	// Listen runs until ctx ends. If it returns before that, its error goes to the
	// channels' health and it is called again after a back-off.
	Listen(ctx context.Context, in Inbox) error
}

// Route is a channel as configured.
type Route struct {
	Name, Type string
	// Source says where the channel was configured, for people to read.
	Source  string
	Channel Channel
	// Listener is optional. Routes on one account give listeners of one name, and
	// only the first of those runs, so it must serve them all.
	Listener Listener
	Plan     Plan
	// Reader is the id of the one user who can see a private chat, and empty for any other channel.
	Reader string
	// BotOf is set for a person's private chat on the bot of another channel, and names that channel.
	BotOf string
	// Digest changes with the channel's settings. Its open cards are then synced again, since their destination may have moved.
	Digest string
	// Destination identifies where the channel posts. A new channel takes over the cards of a removed one with the same Destination.
	Destination string
	// Settings identifies all that the route was made from. A route with none is restarted by each change of the routes.
	Settings string
	// Language is that of a summary, as the config names it.
	Language string
	// Program is set when a program reads the channel. It gets each event, where a person is spared a flood.
	Program bool
	// Spare, if set, returns how long until the channel's pace has room for a notification and for a question after it.
	Spare func() time.Duration
	// Parallel is how many waits may sync at once. With the default of one, cards
	// appear in the order asked.
	Parallel int
	// Locate, if set, returns a link to the card that a receipt of this channel stands for. It is zero when there is none.
	Locate func(ctx context.Context, r Receipt) (ChatLink, error)
	// OpensChat is set for a channel with no way to answer. It gets [View.Chat], so that a tap leads to one that has.
	OpensChat bool
	// LeadsOn is set when the page of one of the channel's reply links may list the other waits that the channel shows.
	LeadsOn bool
	// Hint is standing advice for the channel's health, such as a missing public_url.
	Hint string
}

// Receipt is a channel's own record of what it has shown.
type Receipt struct {
	// Refs name the messages that stand for the wait; [Inbox.Find] looks them up.
	Refs []string `json:"refs,omitempty"`
	// State is anything else that the channel needs next time.
	State json.RawMessage `json:"state,omitempty"`
	// Partial says that the card does not show the whole question.
	Partial bool `json:"partial,omitempty"`
	// RedrawAt, when set, is when an open card is to be synced again though its wait has not changed.
	RedrawAt time.Time `json:"redrawAt,omitzero"`
}

// PermanentError stops a delivery until the wait changes or someone retries it.
type PermanentError struct{ Err error }

func (e *PermanentError) Error() string { return e.Err.Error() }

func (e *PermanentError) Unwrap() error { return e.Err }

// ThrottledError pauses a channel.
type ThrottledError struct {
	After time.Duration
	// Err is the service's refusal. It is nil when the channel is only keeping to
	// its own pace, which counts as no failure.
	Err error
}

func (e *ThrottledError) Error() string {
	if e.Err == nil {
		return fmt.Sprintf("next turn in %s", e.After)
	}
	return e.Err.Error()
}

func (e *ThrottledError) Unwrap() error { return e.Err }

// UnfinishedError says that a card is up to date, and that more is to follow it, such as a file. It counts
// as no failure. The wait goes behind the others that are due, so that a long upload holds up no question.
type UnfinishedError struct {
	// After is the least time until the next Sync.
	After time.Duration
}

func (*UnfinishedError) Error() string { return "more is to follow the card" }

// Inbox is what a Listener may do. The packages under bridge document the methods that they provide.
type Inbox interface {
	Get(ctx context.Context, id string) (Wait, error)
	Find(ctx context.Context, channel, ref string) (Wait, error)
	OpenWaits(ctx context.Context) ([]Wait, error)
	CountOpen(ctx context.Context) (int, error)
	ClosedSince(ctx context.Context, t time.Time) ([]Wait, error)
	Search(ctx context.Context, q Query, in Reach) ([]Wait, error)
	Route(name string) (_ Route, served bool)
	PlanAt(route Route, now time.Time) Plan
	Reach(by Actor) Reach

	Answer(ctx context.Context, id string, a Answer, by Actor) (Wait, []error, error)
	Retract(ctx context.Context, id, source string) (Wait, error)
	Refuse(ctx context.Context, id string, by Actor, reason string)
	Extend(ctx context.Context, id string, d time.Duration, by Actor) (Wait, error)
	Pick(ctx context.Context, id string, step, option int, on bool, by Actor) (Wait, error)
	GoTo(ctx context.Context, id string, from, to int, by Actor) (Wait, error)
	Remind(ctx context.Context, id string, by Actor) (Wait, error)
	Redeliver(ctx context.Context, channel string) error
	Redraw(ctx context.Context, channel string) error

	Team
	Messenger
	Grants
	// Files stores what a person sends as it is downloaded, ahead of the answer that names it.
	Files

	// Load and Save keep a small document of the listener's own, such as an offset.
	Load(ctx context.Context, name string) ([]byte, error)
	Save(ctx context.Context, name string, value []byte) error
	// Report sets the listener's health. Nil says that it is connected, and has handled all that was waiting.
	Report(ctx context.Context, err error)
}
