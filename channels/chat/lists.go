package chat

import (
	"context"

	"github.com/askbridge/askbridge/channels/card"
)

// summaryLength bounds a text that a list quotes.
const summaryLength = 100

// pending lists the open waits, each with a button that brings up its card.
func (c *Conversation) pending(ctx context.Context, m Message) (Response, error) {
	open, err := c.open(ctx, m.Routes)
	return Response{Text: card.Literal(list(m.Routes[0], open), 0), Buttons: showButtons(open)}, err
}

func showButtons(open []target) (buttons []Button) {
	for i, title := range titles(open) {
		buttons = append(buttons, Button{Label: title, Action: Action{Verb: Show, WaitID: open[i].wait.ID}})
	}
	return buttons
}

// show has t's card posted again. The new one has a receipt, so it takes every kind of answer and settles like the first.
func (c *Conversation) show(ctx context.Context, t target, from Person) (_ Outcome, err error) {
	if t.wait, err = c.in.Remind(ctx, t.wait.ID, t.account(from)); err != nil {
		return t.outcome(err)
	}
	return Outcome{Text: t.Say("command.card_follows")}, nil
}
