package telegram

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
	"github.com/askbridge/askbridge/channels/chat"
)

const (
	maxToast = 200
	// maxOutgoing bounds each kind of call that is in flight, should Telegram stop answering.
	maxOutgoing = 256
	// replyTimeout is how long a reply is worth sending.
	replyTimeout = time.Minute
	// unauthorizedPerMinute keeps people who may not answer from using up the bot's rate.
	unauthorizedPerMinute = 10
)

// route does in one channel what the conversation asks.
type route struct {
	*channel
	l *listener
}

func (l *listener) routes(all []*channel) (routes []chat.Route) {
	for _, c := range all {
		routes = append(routes, chat.Route{Spec: c.spec, Adapter: route{c, l}})
	}
	return routes
}

func (r route) Card(v bridge.View) card.Card {
	v = v.AtStep()
	layout := r.layout(v)
	layout.Sent = r.readReceipt(v.Receipts[0]).Sent
	return layout.Card(v)
}

func (r route) Ref(a chat.Address) string { return r.refPrefix + wireAddress(a).ref() }

func (r route) Posted(d bridge.Delivery) (cards []chat.Address) {
	for _, receipt := range d.Cards() {
		if s := r.readReceipt(receipt); s.posted() {
			cards = append(cards, s.Card.common())
		}
	}
	return cards
}

func (r route) Settle(ctx context.Context, v bridge.View, duplicate chat.Address) {
	if r.isFollowUp(v, wireAddress(duplicate)) {
		return
	}
	layout := r.layout(v)
	layout.Duplicate = true
	p := content(layout.Card(v).Text(), keyboard{}, !r.readReceipt(v.Receipts[0]).Plain)
	r.l.sendLater(ctx, &r.l.replies, func(ctx context.Context) error {
		// The full text that follows a card as a file is no card.
		return ignoring(r.sendInTurn(ctx, "editMessageText", p.replacing(wireAddress(duplicate)), nil), "to edit not found", "no text in the message")
	})
}

func (r route) Allows(user string) bool { return r.allows(number(user)) }

func (route) DisplayName(_ context.Context, p chat.Person) string { return p.Name }

func (r route) Tell(ctx context.Context, response chat.Response) {
	if response.Unauthorized {
		r.l.tellUnauthorized(ctx, wireAddress(response.At), response.Text)
		return
	}
	r.l.sendLater(ctx, &r.l.replies, func(ctx context.Context) error {
		_, err := r.respond(ctx, response, false)
		return err
	})
}

func (r route) Post(ctx context.Context, response chat.Response) (chat.Address, error) {
	if response.Notice {
		response.At = r.placeFor("").common()
	}
	at, err := r.respond(ctx, response, !response.Notice)
	return at.common(), err
}

// respond sends a response, or replaces one, and returns where it is.
func (r route) respond(ctx context.Context, response chat.Response, silent bool) (address, error) {
	at, text := wireAddress(response.At), response.Text
	if measure(text) > maxText {
		text = text.Cut(maxText/2 - 1)
	}
	var k keyboard
	for _, row := range response.Rows() {
		var buttons []button
		for _, b := range row {
			buttons = append(buttons, responseButton(b))
		}
		k.Rows = append(k.Rows, buttons)
	}
	send := func(formatted bool) (address, error) {
		p := content(text, k, formatted)
		if response.Replace {
			return at, r.sendInTurn(ctx, "editMessageText", p.replacing(at), nil)
		}
		var sent message
		p["disable_notification"] = silent
		err := r.sendInTurn(ctx, "sendMessage", p.at(at), &sent)
		return sent.address(), err
	}
	if sent, err := send(true); !refusedFor(err, "entit", "url") {
		return sent, err
	}
	return send(false)
}

func responseButton(b chat.Button) button {
	if verb, id := b.Name(); verb != "" {
		return button{Text: b.Label, Data: verb + ":" + id}
	}
	return newButton(b.Label, b.Verb, b.Option, chat.Subject(b.WaitID, b.Step))
}

// parseTap reads the data of any button.
func parseTap(data string) (chat.Action, bool) {
	verb, id, _ := strings.Cut(data, ":")
	if a, ok := chat.NamedAction(verb, id); ok {
		return a, true
	}
	return parseAction(data)
}

// common returns a as the conversation names it.
func (a address) common() chat.Address {
	common := chat.Address{Chat: strconv.FormatInt(a.Chat, 10), ID: strconv.FormatInt(a.Message, 10)}
	if a.Topic != 0 {
		common.Thread = strconv.FormatInt(a.Topic, 10)
	}
	return common
}

func wireAddress(a chat.Address) address {
	return address{Chat: number(a.Chat), Topic: number(a.Thread), Message: number(a.ID)}
}

// number reads an id, of which an empty one is zero.
func number(id string) int64 {
	n, _ := strconv.ParseInt(id, 10, 64)
	return n
}

// toast stops a button's spinner and shows text, which may be empty, to the person who tapped.
func (l *listener) toast(ctx context.Context, t *tap, text string, alert bool) {
	l.sendLater(ctx, &l.toasts, func(ctx context.Context) error {
		p := params{"callback_query_id": t.ID, "text": channels.Shorten(text, maxToast), "show_alert": alert}
		// After a restart a tap is often too old to acknowledge. It has counted all the same.
		return ignoring(l.api.call(ctx, "answerCallbackQuery", p, nil), "query is too old")
	})
}

// tellUnauthorized answers a message of someone who is not allowed, unless there have been many.
func (l *listener) tellUnauthorized(ctx context.Context, to address, text card.Text) {
	if l.unauthorized.Take() == nil {
		l.sendLater(ctx, &l.replies, func(ctx context.Context) error {
			return l.api.call(ctx, "sendMessage", content(text, keyboard{}, true).at(to), nil)
		})
	}
}

// sendLater runs call beside the poll loop, or drops it when too many are running. It is for what is no card, and so may be lost.
func (l *listener) sendLater(ctx context.Context, group *errgroup.Group, call func(context.Context) error) {
	started := group.TryGo(func() error {
		limited, cancel := context.WithTimeout(ctx, replyTimeout)
		defer cancel()
		if err := call(limited); err != nil && ctx.Err() == nil {
			l.log.Warn("telegram: could not reply", "bot", l.id, "error", err)
		}
		return nil
	})
	if !started {
		l.log.Warn("telegram: dropped a reply, because too many are waiting to be sent", "bot", l.id)
	}
}

// sendInTurn is send for a caller that can sleep until the chat's rate allows it.
func (c *channel) sendInTurn(ctx context.Context, method string, p params, result any) error {
	for {
		err := ignoring(c.send(ctx, method, p, result), "not modified")
		if throttled, ok := errors.AsType[*bridge.ThrottledError](err); !ok || !channels.Sleep(ctx, throttled.After) {
			return err
		}
	}
}
