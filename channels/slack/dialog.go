package slack

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/slack-go/slack"
	"github.com/tidwall/gjson"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
	"github.com/askbridge/askbridge/channels/chat"
)

const (
	// inputID names both the dialog's input and its block.
	inputID        = "answer"
	maxPlaceholder = 150
	// dialogText is how much of the question a dialog repeats.
	dialogText = 1000
	// saveWithin leaves time for a dialog's acknowledgement to reach Slack.
	saveWithin = ackWithin - 750*time.Millisecond
)

// dialogState is what a dialog carries to its submission, so that it outlives a restart.
type dialogState struct {
	Card   cardID `json:"card"`
	Ticked []int  `json:"ticked,omitempty"`
	// Steps is set in the dialog for the rest of a form, which runs from Card.Step to this one.
	Steps int `json:"steps,omitempty"`
}

// openDialog shows the Reply dialog, or that for all of a form, and reports whether that has dealt with the tap. If the
// store is slow or down the first opens all the same, without the question, because the tap's right to open it is brief.
func (r *receiver) openDialog(ctx context.Context, t chat.Tap, id cardID, all bool, trigger string) bool {
	read, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	routes := r.all()
	i := slices.IndexFunc(routes, func(c *channel) bool { return channels.ShortDigest(c.Name) == id.Route })
	if i < 0 {
		// A route that has been renamed keeps its cards, whose blocks have the old name until they are redrawn.
		i = slices.IndexFunc(routes, func(c *channel) bool {
			w, err := r.in.Find(read, c.Name, address{t.On.Chat, t.On.ID}.ref())
			return err == nil && w.ID == t.WaitID
		})
	}
	if i < 0 || !routes[i].Allows(t.From.ID) {
		return false
	}
	w, err := r.in.Get(read, t.WaitID)
	if errors.Is(err, bridge.ErrNotFound) || err == nil && (!w.Open() || !all && t.Step != w.Step()) {
		return false
	}

	c := routes[i]
	v, inReach := r.conversation.View(c.route(), t.From, w)
	if err == nil && !inReach {
		return false
	}
	call, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	v = v.AtStep()
	id.Route = channels.ShortDigest(c.Name)
	dialog := c.dialog(v, dialogState{Card: id, Ticked: t.Screen})
	if all && v.Form.IsForm() {
		dialog = c.formDialog(v, id)
	}
	if _, err := c.api.OpenViewContext(call, trigger, dialog); err != nil {
		c.warn(ctx, "open the reply dialog", err)
		c.route().Reply(ctx, chat.Message{From: t.From, At: t.On}, c.Language.Say("dialog.not_opened"))
	}
	return true
}

func (c *channel) dialog(w bridge.View, d dialogState) slack.ModalViewRequest {
	say := func(id string) *slack.TextBlockObject { return plainText(c.Language.Say(id)) }
	var blocks []slack.Block
	if w.ID != "" {
		blocks = append(blocks, c.dialogHeading(w))
	}

	input := slack.NewPlainTextInputBlockElement(nil, inputID)
	input.Multiline, input.FocusOnLoad = true, true
	if placeholder := channels.Shorten(w.Question.Placeholder, maxPlaceholder); placeholder != "" {
		input.Placeholder = plainText(placeholder)
	}
	var hint *slack.TextBlockObject
	switch chosen := chat.Labels(w.Question, d.Ticked); {
	case len(chosen) > 0:
		hint = plainText(c.Language.Say("dialog.sent_with", channels.Shorten(strings.Join(chosen, ", "), dialogText)))
	case w.Question.Permission:
		hint = say("dialog.other_text_denies")
	case w.Question.IsYesNo() && w.Step == 0:
		hint = say("dialog.other_text_is_no")
	}

	metadata, _ := json.Marshal(d) // plain fields cannot fail
	return slack.ModalViewRequest{
		Type:            slack.VTModal,
		Title:           say("dialog.title"),
		Submit:          say("dialog.send"),
		Close:           say("dialog.cancel"),
		PrivateMetadata: string(metadata),
		Blocks:          slack.Blocks{BlockSet: append(blocks, slack.NewInputBlock(inputID, say("dialog.label"), hint, input))},
	}
}

// dialogHeading repeats the start of a card.
func (c *channel) dialogHeading(v bridge.View) slack.Block {
	layout := card.Layout{
		Language: c.Language, Limit: dialogText, LabelLimit: bridge.MaxText,
		CutNote: c.Language.Say("dialog.cut"),
		Page:    c.Page(v, true),
	}
	return richText("question", layout.Card(v).Body)
}

// submit takes a dialog's answer. The dialog closes only once that is stored; in
// every other case it stays open, with the person's text and the reason under it.
func (r *receiver) submit(ctx context.Context, i gjson.Result, ack func(payload any)) {
	var d dialogState
	_ = json.Unmarshal([]byte(i.Get("view.private_metadata").Str), &d) // an unreadable one names no route
	text := i.Get("view.state.values." + inputID + "." + inputID + ".value").Str
	// Slack hands over an emoji as its name. Only a lone 👍 or the like is put back, since a dialog may hold code.
	if read, _ := r.all()[0].markdown(ctx, channels.Escape(text), nil, nil); read != text {
		if _, decides := bridge.YesOrNo(read); decides {
			text = read
		}
	}
	t := chat.Tap{
		Action: chat.Action{Verb: chat.Submit, WaitID: d.Card.Wait, Step: d.Card.Step},
		From:   person(i), Routes: r.cardRoutes(d.Card),
		// Sending again is a repeat only if the text is the same.
		Source: i.Get("view.id").Str + "/" + channels.ShortDigest(text), Text: text, Screen: append([]int{}, d.Ticked...),
	}
	// under names the blocks that a refusal is shown under.
	route, under := r.responder(t.Routes), []string{inputID}
	keepOpen := func(why string) {
		problems := map[string]string{}
		for _, block := range under {
			problems[block] = why
		}
		ack(slack.NewErrorsViewSubmissionResponse(problems))
	}
	if d.Steps > 0 {
		values := i.Get("view.state.values")
		if t.Form, under = readFormDialog(values, d); under != nil {
			keepOpen(route.Say("form.needs_answer"))
			return
		}
		t.Verb, t.Source, under = chat.SubmitForm, i.Get("view.id").Str+"/"+channels.ShortDigest(values.Raw), []string{inputID + strconv.Itoa(d.Steps)}
	}
	unconfirmed := route.Say("chat.not_confirmed")

	tooSlow := time.AfterFunc(saveWithin, func() { keepOpen(unconfirmed) })
	switch outcome, err := r.conversation.Tap(ctx, t); {
	case !tooSlow.Stop():
	case err != nil:
		keepOpen(unconfirmed)
	case !outcome.Taken:
		keepOpen(outcome.Text)
	default:
		ack(nil)
		if outcome.Alert {
			w, _ := r.in.Get(ctx, t.WaitID) // without it there is nowhere to tell them
			if cards := route.Posted(w.Deliveries[route.Name]); len(cards) > 0 {
				route.Reply(ctx, chat.Message{From: t.From, At: chat.Address{Chat: cards[0].Chat}}, outcome.Text)
			}
		}
	}
}
