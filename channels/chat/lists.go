package chat

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
)

const (
	maxHistory = 10
	// summaryLength bounds a text that a list quotes.
	summaryLength = 100
)

// pending lists the open waits, each with a button that brings up its card.
func (c *Conversation) pending(ctx context.Context, m Message) (Response, error) {
	open, err := c.open(ctx, m.Routes)
	response := Response{Text: card.Literal(list(m.Routes[0], open), 0)}
	for i, title := range titles(open) {
		response.Buttons = append(response.Buttons, Button{Label: title, Action: Action{Verb: Show, WaitID: open[i].wait.ID}})
	}
	return response, err
}

// show has t's card posted again. The new one has a receipt, so it takes every kind of answer and settles like the first.
func (c *Conversation) show(ctx context.Context, t target) (_ Outcome, err error) {
	if t.wait, err = c.in.Remind(ctx, t.wait.ID, t.Name); err != nil {
		return t.outcome(err)
	}
	return Outcome{Text: t.Say("command.card_follows")}, nil
}

// history lists the latest questions that closed here, and how. With words, it searches
// only what their cards show, so that it cannot be used to guess what is masked or withheld.
func (c *Conversation) history(ctx context.Context, m Message) (Response, error) {
	closed, err := c.in.ClosedSince(ctx, time.Time{})
	words := strings.Fields(strings.ToLower(m.Text))
	var entries []card.Text
	for _, t := range among(closed, m.Routes) {
		if t.wait.Status == bridge.Notified || len(entries) == maxHistory {
			break
		}
		route, _ := c.in.Route(t.Name)
		laid := t.Card(t.wait.ViewUnder(t.Name, route.Plan))
		shown := strings.ToLower(laid.Text().Plain())
		if slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(shown, word) }) {
			continue
		}
		when := t.wait.ClosedAt.Local().Format(t.Say("format.date_layout"))
		entries = append(entries, card.Join("\n",
			card.Literal(laid.Title, card.Bold), card.Literal(when+" · "+channels.Shorten(laid.Status.Plain(), 2*summaryLength), 0)))
	}
	if len(entries) == 0 {
		return Response{Text: card.Literal(m.Routes[0].Say("command.no_history"), 0)}, err
	}
	return Response{Text: card.Join("\n\n", entries...)}, err
}
