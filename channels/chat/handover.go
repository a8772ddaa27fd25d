package chat

import (
	"context"
	"hash/crc32"
	"slices"

	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
)

const (
	// maxColleagues keeps their buttons within one message on every service.
	maxColleagues    = 90
	colleaguesPerRow = 2
	colleagueLength  = 24
)

// colleagueNumber stands for a name in a button, which has no room for one. Unlike a place in the list, it stays the same when people come and go.
func colleagueNumber(name string) int { return int(crc32.ChecksumIEEE([]byte(name)) >> 1) }

// offerColleagues responds with a button for each person who could take t's wait now.
func (c *Conversation) offerColleagues(ctx context.Context, t target, tap Tap) (Outcome, error) {
	names, err := c.in.Colleagues(ctx, t.wait.ID, t.actor(ctx, tap.From))
	if err != nil {
		return t.outcome(err)
	}
	if len(names) == 0 {
		return Outcome{Alert: true, Text: t.Say("hand_over.nobody")}, nil
	}
	if err := c.remember(ctx, func(all *memory) bool {
		all.Offered[t.wait.ID] = true
		return true
	}); err != nil {
		return Outcome{}, err
	}
	var buttons []Button
	for i, name := range names[:min(len(names), maxColleagues)] {
		action := Action{Verb: HandTo, WaitID: t.wait.ID, Option: colleagueNumber(name)}
		buttons = append(buttons, Button{Label: channels.Shorten(name, colleagueLength), Action: action, Beside: i%colleaguesPerRow > 0})
	}
	t.Reply(ctx, Message{From: tap.From, At: tap.On}, t.Say("hand_over.to_whom")+"\n\n"+t.Card(t.view()).Title, buttons...)
	return Outcome{}, nil
}

// handTo gives t's wait to the colleague whose button was tapped.
func (c *Conversation) handTo(ctx context.Context, t target, tap Tap) (Outcome, error) {
	by := t.actor(ctx, tap.From)
	names, err := c.in.Colleagues(ctx, t.wait.ID, by)
	if err != nil {
		return t.outcome(err)
	}
	i := slices.IndexFunc(names, func(name string) bool { return colleagueNumber(name) == tap.Option })
	if i < 0 {
		return Outcome{Alert: true, Text: t.Say("hand_over.no_longer")}, nil
	}
	if _, err := c.in.HandOver(ctx, t.wait.ID, names[i], by); err != nil {
		// The wait may have closed meanwhile, and the refusal says how.
		if w, readErr := c.in.Get(ctx, t.wait.ID); readErr == nil {
			t.wait = w
		}
		return t.outcome(err)
	}
	done := t.Say("hand_over.done", names[i])
	t.Tell(ctx, Response{To: tap.From, At: tap.On, Replace: true, Text: card.Literal(t.Card(t.view()).Title+"\n"+done, 0)})
	return Outcome{Text: done}, nil
}
