package slack

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/askbridge/askbridge/channels/chat"
)

// actAssign is on no card. It gives the kept message that its value names to its block's wait.
const actAssign = "assign"

func (r *receiver) queueTap(ctx context.Context, i interaction, a action) {
	id, on := parseBlockID(a.Block), address{i.Channel.ID, i.Container.TS}
	name, number, _ := strings.Cut(a.ID, ":")
	verbs := map[string]chat.Verb{actChoose: chat.Choose, actTick: chat.Ticked, actDone: chat.Done, actAssign: chat.Assign}
	t := chat.Tap{
		Action: chat.Action{Verb: verbs[name], WaitID: id.Wait, Message: a.Value},
		From:   chat.Person{ID: i.User.ID, Name: i.User.Name}, On: chat.Address{Chat: on.Channel, ID: on.TS}, Routes: r.drew(id),
		Source: on.ref() + "/" + i.User.ID + "/" + a.TS, Screen: ticked(i.State, a),
	}
	t.Option, _ = strconv.Atoi(number) // some actions have none
	if i.Container.Ephemeral {
		t.On = chat.Address{Chat: on.Channel, Thread: i.Container.Thread}
	}

	switch name {
	case actBrowse:
	case actTick:
		// A note in the card's thread goes with the ticks that came before it.
		r.tasks.InTurn(address{on.Channel, cmp.Or(i.Container.Thread, on.TS)}.ref(), func() { r.tap(ctx, t) })
	default:
		r.tasks.Go(func() {
			// When there is to be no dialog, the conversation says why.
			if name != actReply || !r.openDialog(ctx, t, id, i.Trigger) {
				r.tap(ctx, t)
			}
		})
	}
}

// ticked returns the positions that a payload shows as ticked, in order.
func ticked(screen inputs, a action) []int {
	positions, options := []int{}, slices.Clone(a.Ticked)
	for block, groups := range screen.Values {
		for _, group := range groups {
			if block != a.Block {
				options = append(options, group.Ticked...)
			}
		}
	}
	for _, option := range options {
		if position, err := strconv.Atoi(option.Value); err == nil {
			positions = append(positions, position)
		}
	}
	slices.Sort(positions)
	return positions
}

func (r *receiver) tap(ctx context.Context, t chat.Tap) {
	route, at := r.speaker(t), chat.Address{Chat: t.On.Chat, Thread: t.On.Thread}
	switch outcome, err := r.conversation.Tap(ctx, t); {
	case err != nil && t.Verb == chat.Ticked:
		// Nothing is lost: the ticks are on the person's screen, where Done reads them.
	case err != nil:
		tell(ctx, route, t.From, at, chat.NotConfirmed(route.Language))
	case outcome.Alert, t.On.ID == "":
		// A private note cannot change as a card does, so a tap on one is always answered.
		tell(ctx, route, t.From, at, outcome.Text)
	}
}

// speaker returns the route that answers a tap: its card's, or else one that can post there.
func (r *receiver) speaker(t chat.Tap) chat.Route {
	return append(slices.Concat(t.Routes, r.postingTo(message{Channel: t.On.Chat, User: t.From.ID})), r.routes[0].route())[0]
}
