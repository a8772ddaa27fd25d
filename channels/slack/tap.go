package slack

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/askbridge/askbridge/channels/chat"
)

// These are on no card.
const (
	// actAssign gives the kept message that its value names to its block's wait.
	actAssign = "assign"
	// actHandTo gives its block's wait to the colleague whom its number stands for.
	actHandTo = "handto"
)

// queueTap starts the work of one action of an interaction.
func (r *receiver) queueTap(ctx context.Context, i, action gjson.Result) {
	id, on := parseBlockID(action.Get("block_id").Str), address{i.Get("channel.id").Str, i.Get("container.message_ts").Str}
	thread := i.Get("container.thread_ts").Str
	name, number, _ := strings.Cut(action.Get("action_id").Str, ":")
	verbs := map[string]chat.Verb{
		actChoose: chat.Choose, actTick: chat.Ticked, actDone: chat.Done, actAssign: chat.Assign, actGrant: chat.Grant, actGoTo: chat.GoTo,
		actHandOver: chat.HandOver, actHandTo: chat.HandTo,
	}
	t := chat.Tap{
		Action: chat.Action{Verb: verbs[name], WaitID: id.Wait, Step: id.Step, Message: action.Get("value").Str},
		From:   person(i), On: chat.Address{Chat: on.Channel, ID: on.TS}, Routes: r.cardRoutes(id),
		Source: on.ref() + "/" + person(i).ID + "/" + action.Get("action_ts").Str, Screen: ticked(i, action),
	}
	t.Option, _ = strconv.Atoi(number) // some actions have none
	if a, ok := chat.NamedAction(name, id.Wait); ok {
		t.Verb, t.WaitID, t.AgentID = a.Verb, a.WaitID, a.AgentID
	}
	if i.Get("container.is_ephemeral").Bool() {
		t.On = chat.Address{Chat: on.Channel, Thread: thread}
	}

	switch name {
	case actBrowse:
	case actTick:
		// A note in the card's thread goes with the ticks that came before it.
		r.tasks.InTurn(address{on.Channel, cmp.Or(thread, on.TS)}.ref(), func() { r.tap(ctx, t) })
	default:
		r.tasks.Go(func() {
			// When there is to be no dialog, the conversation says why.
			if name != actReply && name != actAnswerAll || !r.openDialog(ctx, t, id, name == actAnswerAll, i.Get("trigger_id").Str) {
				r.tap(ctx, t)
			}
		})
	}
}

func person(interaction gjson.Result) chat.Person {
	return chat.Person{ID: interaction.Get("user.id").Str, Name: interaction.Get("user.name").Str}
}

// ticked returns the positions that are ticked on a person's screen, in order. For its own block, the action is newer than the state.
func ticked(interaction, action gjson.Result) []int {
	positions, options := []int{}, action.Get("selected_options").Array()
	for block, groups := range interaction.Get("state.values").ForEach {
		for _, group := range groups.ForEach {
			if block.Str != action.Get("block_id").Str {
				options = append(options, group.Get("selected_options").Array()...)
			}
		}
	}
	for _, option := range options {
		if position, err := strconv.Atoi(option.Get("value").Str); err == nil {
			positions = append(positions, position)
		}
	}
	slices.Sort(positions)
	return positions
}

func (r *receiver) tap(ctx context.Context, t chat.Tap) {
	route := r.responder(t.Routes, r.postingTo(message{Channel: t.On.Chat, User: t.From.ID}))
	there := chat.Message{From: t.From, At: t.On}
	switch outcome, err := r.conversation.Tap(ctx, t); {
	case err != nil && t.Verb == chat.Ticked:
		// Nothing is lost: the ticks are on the person's screen, where Done reads them.
	case err != nil:
		route.Reply(ctx, there, route.Say("chat.not_confirmed"))
	case outcome.Text != "" && (outcome.Alert || t.On.ID == ""):
		// A private note cannot change as a card does, so a tap on one is always answered.
		route.Reply(ctx, there, outcome.Text)
	}
}

// responder returns the route through which to respond: the first of the candidates, or else any.
func (r *receiver) responder(candidates ...[]chat.Route) chat.Route {
	return append(slices.Concat(candidates...), r.all()[0].route())[0]
}
