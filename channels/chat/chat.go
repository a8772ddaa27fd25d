// Package chat holds the rules of a conversation with people: which wait or agent a
// message is for, what a tap does, the commands, and what the person is told.
//
// A chat service's package turns its own payloads into a [Message] or a [Tap] for a
// [Conversation], and carries out what that asks of each [Route].
package chat

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// Timing holds the durations that tests change.
type Timing struct {
	// Reading is how long a card must have been there before a message that replies to nothing can answer it.
	Reading time.Duration
	// DoubleTap is how long a form's card takes no tap after it has moved to another step.
	DoubleTap time.Duration
	// Quiet is the silence that ends an album or a long text, whose parts come with no count.
	Quiet time.Duration
	// Receipt is how long a delivery that is under way may hold up a message or a tap.
	Receipt time.Duration
	// Retry is the first pause after the store has failed.
	Retry time.Duration
	// Finish is how long a post that is being sent may go on after a stop.
	Finish time.Duration
}

// DefaultTiming returns the durations for real people.
func DefaultTiming() Timing {
	return Timing{
		Reading: 3 * time.Second, DoubleTap: 600 * time.Millisecond, Quiet: 2 * time.Second,
		Receipt: time.Second, Retry: time.Second, Finish: time.Second,
	}
}

// Account describes one bot on one service.
type Account struct {
	// Name is that of the listener.
	Name string
	// Routes returns every route that the bot serves, of which there is at least one.
	Routes func() []Route
	// Limit is the length at which the service's apps split a text into several messages.
	Limit int
	// CommandPrefix is what a person types before a command's name, such as "/".
	CommandPrefix string
	// KeepsTaps is how long the service holds a tap that nobody is listening for.
	KeepsTaps time.Duration
	// Timeout is how long the listener gives a silent connection, before it reports a context.DeadlineExceeded.
	Timeout time.Duration
	Timing  Timing
	Logger  *slog.Logger
}

// Conversation is one run of an account's listener. It is safe for concurrent use.
type Conversation struct {
	account Account
	in      bridge.Inbox
	tasks   Tasks
	posts   postList
	gaps    gapWatcher
	// assigning keeps two taps from giving one kept message to two waits.
	assigning sync.Mutex

	mu     sync.Mutex
	stored memory
	// current is false while messages may be waiting that the listener has not passed on.
	current bool
	// heard holds the latest messages from people, and sent the latest drafts to have gone.
	heard []Address
	sent  []draft
	// inUseAt is when another program was last seen to use the account.
	inUseAt    time.Time
	lastToggle toggle
}

// Start takes up the answers that an earlier run left unfinished. Background work
// stops when ctx ends; call [Conversation.Wait] then.
func Start(ctx context.Context, in bridge.Inbox, account Account) (*Conversation, error) {
	c := &Conversation{account: account, in: in}
	if err := Load(ctx, in, memoryDocument, &c.stored); err != nil {
		return nil, err
	}
	var listening listeningRecord
	if err := Load(ctx, in, listeningDocument, &listening); err != nil {
		return nil, err
	}
	if err := c.resumePosts(ctx); err != nil {
		return nil, err
	}
	for _, d := range slices.Clone(c.stored.Drafts) {
		c.finishLater(ctx, d)
	}
	c.resumeVoices(ctx)
	c.startGapWatcher(ctx, listening)
	return c, nil
}

// Wait blocks until the background work has stopped.
func (c *Conversation) Wait() {
	c.tasks.Wait()
	c.gaps.stop()
}

// Report sets the listener's health. Nil says that the listener has passed on every message that was waiting.
// That lets overdue waits expire, so it is held back until each stored draft has become an answer.
func (c *Conversation) Report(ctx context.Context, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.current = err == nil; err != nil || len(c.stored.Drafts) == 0 {
		c.report(ctx, err)
	}
}

func (c *Conversation) report(ctx context.Context, err error) {
	c.gaps.report(err, c.account.Timeout)
	c.in.Report(ctx, err)
}

func (c *Conversation) caughtUp() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.current
}

// InUseElsewhere says that another program uses the account. Its cards cannot be seen from here,
// so for a while no message that replies to nothing is an answer.
func (c *Conversation) InUseElsewhere() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.inUseAt = time.Now()
}

// routes returns those of the named routes that are still set up.
func (c *Conversation) routes(names ...string) []Route {
	return slices.DeleteFunc(c.account.Routes(), func(r Route) bool { return !slices.Contains(names, r.Name) })
}

// persist repeats a write until the store takes it or ctx ends, and calls failed the first time that it does not.
func (c *Conversation) persist(ctx context.Context, write func() error, failed func()) {
	for failures := 1; ctx.Err() == nil; failures++ {
		err := write()
		if err == nil || ctx.Err() != nil {
			return
		}
		c.account.Logger.Warn("an answer is waiting to be stored", "error", err)
		if failures == 1 {
			failed()
		}
		channels.Sleep(ctx, channels.Backoff(c.account.Timing.Retry, failures))
	}
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
