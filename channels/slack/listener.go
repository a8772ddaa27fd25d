package slack

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/slack-go/slack/socketmode"
	"github.com/tidwall/gjson"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/chat"
)

const (
	// ackWithin is how long Slack waits for an acknowledgement, and how long a tap may open a dialog.
	ackWithin = 3 * time.Second
	// lookupTimeout bounds a look-up that a person is waiting on, and that can be done without.
	lookupTimeout = time.Second
	// callTimeout bounds any other call that the listener makes.
	callTimeout = 15 * time.Second
	// splitAt is the length at which Slack splits what a person sends.
	splitAt = 4000
)

// timing holds the durations that tests shorten.
type timing struct {
	chat.Timing
	// silence is how long a socket may go without a frame or a ping.
	silence time.Duration
	// recount is how often a socket is replaced to learn whether another program has connected since.
	recount time.Duration
	// retryDelay is the pause before a reply is tried again, and between two rounds of catching up.
	retryDelay time.Duration
}

func defaultTiming() timing {
	return timing{Timing: chat.DefaultTiming(), silence: 30 * time.Second, recount: 2 * time.Minute, retryDelay: 5 * time.Second}
}

// listener takes the answers for every route of one Slack app.
type listener struct {
	name   string
	timing timing

	mu     sync.Mutex
	routes []*channel
}

func (l *listener) Name() string { return l.name }

// serve adds a route, in place of any earlier one of its name.
func (l *listener) serve(c *channel) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.routes = append(slices.DeleteFunc(l.routes, func(old *channel) bool { return old.Name == c.Name }), c)
}

// all returns the routes, of which there is at least one. They may change between two calls.
func (l *listener) all() []*channel {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.routes)
}

// Update serves the routes of next in place of its own, and keeps its socket: Slack does not resend a tap that finds none.
func (l *listener) Update(next bridge.Listener) bool {
	n, ok := next.(*listener)
	if !ok {
		return false
	}
	routes := n.all()
	l.mu.Lock()
	defer l.mu.Unlock()
	if !slices.Equal(endpoints(routes), endpoints(l.routes)) {
		return false
	}
	l.routes = routes
	return true
}

// endpoints returns the different ways in which the routes reach Slack.
func endpoints(routes []*channel) (all []string) {
	for _, c := range routes {
		all = append(all, c.endpoint)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Listen keeps a socket open until ctx ends. It reconnects by itself, so that
// answers which are under way outlive the socket that brought them.
func (l *listener) Listen(ctx context.Context, in bridge.Inbox) error {
	r, err := l.start(ctx, in)
	if err != nil {
		return err
	}
	defer r.wait()
	r.runSocket(ctx)
	return ctx.Err()
}

func (l *listener) start(ctx context.Context, in bridge.Inbox) (*receiver, error) {
	handled, err := in.Load(ctx, handledDocument)
	if err != nil {
		return nil, fmt.Errorf("slack: load the list of handled replies: %w", err)
	}
	r := &receiver{listener: l, in: in, handled: &handledList{in: in, sources: strings.Fields(string(handled))}}
	r.conversation, err = chat.Start(ctx, sharedInbox{in, &r.shared}, chat.Account{
		Name: l.name, Routes: func() []chat.Route { return r.where(func(*channel) bool { return true }) },
		Limit: splitAt, CommandPrefix: "/askbridge ", Timing: l.timing.Timing, Logger: l.all()[0].Logger, Timeout: l.timing.silence,
	})
	if err != nil {
		return nil, fmt.Errorf("slack: %w", err)
	}
	return r, nil
}

// receiver is one run of a listener.
type receiver struct {
	*listener
	in           bridge.Inbox
	conversation *chat.Conversation

	tasks      chat.Tasks
	handled    *handledList
	connection connection
	// stuck counts the messages that are waiting for the store.
	stuck atomic.Int32
	// shared is set while another program is known to be connected to the app.
	shared atomic.Bool
}

func (r *receiver) wait() {
	r.tasks.Wait()
	r.conversation.Wait()
}

// where returns the routes that match, as the conversation takes them.
func (r *receiver) where(match func(*channel) bool) (routes []chat.Route) {
	for _, c := range r.all() {
		if match(c) {
			routes = append(routes, c.route())
		}
	}
	return routes
}

// cardRoutes returns the route that drew a card, or none if that is no longer set up.
func (r *receiver) cardRoutes(id cardID) []chat.Route {
	return r.where(func(c *channel) bool { return channels.ShortDigest(c.Name) == id.Route })
}

// postingTo returns the routes that post to a conversation. For a direct message with
// someone who has none, it returns them all, since any may allow that person.
func (r *receiver) postingTo(m message) []chat.Route {
	routes := r.where(func(c *channel) bool { return c.target == m.Channel || m.direct() && c.target == m.User })
	if len(routes) == 0 && m.direct() {
		return r.where(func(*channel) bool { return true })
	}
	return routes
}

// dispatch acknowledges an envelope, whatever it holds, and starts its work. It
// never waits for that work, so nothing holds up the next envelope.
func (r *receiver) dispatch(ctx context.Context, envelope socketmode.Request, ack func(payload any)) {
	switch payload := gjson.ParseBytes(envelope.Payload); envelope.Type {
	case socketmode.RequestTypeInteractive:
		if payload.Get("type").Str == "view_submission" {
			// Here the acknowledgement is the confirmation, so it follows the answer.
			r.tasks.Go(func() { r.submit(ctx, payload, ack) })
			return
		}
		for _, action := range payload.Get("actions").Array() {
			r.queueTap(ctx, payload, action)
		}
	case socketmode.RequestTypeSlashCommands:
		r.tasks.Go(func() { r.command(ctx, payload) })
	case socketmode.RequestTypeEventsAPI:
		var m message
		if err := json.Unmarshal([]byte(payload.Get("event").Raw), &m); err == nil && m.Type == "message" {
			r.queueMessage(ctx, m, func() { ack(nil) })
			return
		} else if err != nil {
			r.all()[0].Logger.Warn("skip a slack event that cannot be read", "error", err)
		}
	}
	ack(nil)
}

// warn logs a failure that no caller can act on, unless shutdown caused it.
func (c *channel) warn(ctx context.Context, action string, err error) {
	if err != nil && ctx.Err() == nil {
		c.Logger.Warn(action, "channel", c.Name, "error", c.explain(err))
	}
}
