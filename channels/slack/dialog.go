package slack

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/slack-go/slack"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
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

// draft is what a dialog carries to its submission, so that it outlives a restart.
type draft struct {
	Card   cardID `json:"card"`
	Ticked []int  `json:"ticked,omitempty"`
}

// openDialog shows the Reply dialog. If the store is slow or down it opens all
// the same, without the question, because the tap's right to open it is brief.
func (r *receiver) openDialog(ctx context.Context, t tap) (bridge.Wait, error) {
	read, cancel := context.WithTimeout(ctx, glance)
	defer cancel()
	w, err := r.in.Get(read, t.card.Wait)
	switch {
	case errors.Is(err, bridge.ErrNotFound):
		return w, err
	case err == nil && !w.Open():
		return w, &bridge.ClosedError{Status: w.Status}
	}

	call, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if _, err := t.route.api.OpenViewContext(call, t.trigger, t.route.dialog(w.For(t.route.Name), draft{t.card, t.ticked})); err != nil {
		t.route.warn(ctx, "open the reply dialog", err)
		t.tell(ctx, t.route.language.Say("The dialog did not open. Tap again, or reply in the card's thread.", "对话框未能打开。请再点一次，或在该消息的消息列中回复。"))
	}
	return w, nil
}

func (c *channel) dialog(w bridge.Wait, d draft) slack.ModalViewRequest {
	say := func(english, chinese string) *slack.TextBlockObject {
		return plainText(c.language.Say(english, chinese))
	}
	var blocks []slack.Block
	if w.ID != "" {
		layout := channels.Layout{
			Language: c.language, Limit: dialogText, LabelLimit: bridge.MaxText,
			CutNote: c.language.Say("The card has more.", "更多内容见消息卡片。"),
			Page:    c.Page(w, true),
		}
		blocks = append(blocks, richText("question", layout.Card(w).Body))
	}

	input := slack.NewPlainTextInputBlockElement(nil, inputID)
	input.Multiline, input.FocusOnLoad = true, true
	if placeholder := channels.Shorten(w.Question.Placeholder, maxPlaceholder); placeholder != "" {
		input.Placeholder = plainText(placeholder)
	}
	var hint *slack.TextBlockObject
	switch chosen := labels(w, d.Ticked...); {
	case len(chosen) > 0:
		hint = plainText(c.language.Say("Sent with: %s", "将一并发送：%s", channels.Shorten(strings.Join(chosen, ", "), dialogText)))
	case w.Question.Permission:
		hint = say(`Anything but the one word "yes" denies, with that as the reason.`, "除单独的“yes”外，任何回复均为拒绝，并作为理由。")
	case w.Question.YesNo:
		hint = say(`Anything but the one word "yes" counts as no.`, "除单独的“yes”外，任何回复均视为“否”。")
	}

	metadata, _ := json.Marshal(d) // plain fields cannot fail
	return slack.ModalViewRequest{
		Type:            slack.VTModal,
		Title:           say("Reply", "回复"),
		Submit:          say("Send", "发送"),
		Close:           say("Cancel", "取消"),
		PrivateMetadata: string(metadata),
		Blocks:          slack.Blocks{BlockSet: append(blocks, slack.NewInputBlock(inputID, say("Your answer", "你的回答"), hint, input))},
	}
}

// submit takes a dialog's answer. The dialog closes only once that is stored; in
// every other case it stays open, with the person's text and the reason under it.
func (r *receiver) submit(ctx context.Context, i interaction, ack func(payload any)) {
	var d draft
	_ = json.Unmarshal([]byte(i.View.Metadata), &d) // an unreadable draft names no route
	p := person{route: r.route(d.Card), user: i.User.ID, handle: i.User.Name}
	keepOpen := func(w bridge.Wait, err error) {
		ack(slack.NewErrorsViewSubmissionResponse(map[string]string{inputID: p.why(w, err)}))
	}
	if p.route == nil {
		p.route = r.routes[0]
		keepOpen(bridge.Wait{}, bridge.ErrNotFound)
		return
	}

	tooSlow := time.AfterFunc(saveWithin, func() { keepOpen(bridge.Wait{}, bridge.ErrUnavailable) })
	w, err := r.answerDraft(ctx, p, d, i.View)
	switch {
	case !tooSlow.Stop():
	case err != nil:
		keepOpen(w, err)
	default:
		ack(nil)
		if w.Open() {
			p.at = address{Channel: p.route.cardOf(w).Channel}
			p.tell(ctx, p.route.language.Counted(w))
		}
	}
}

func (r *receiver) answerDraft(ctx context.Context, p person, d draft, v view) (bridge.Wait, error) {
	if err := r.admit(ctx, p, d.Card.Wait); err != nil {
		return bridge.Wait{}, err
	}
	w, err := r.in.Get(ctx, d.Card.Wait)
	if err != nil {
		return w, err
	}
	text := v.State.Values[inputID][inputID].Value
	// Sending again is a repeat only if the text is the same.
	w, _, err = r.answer(ctx, p, w, bridge.Answer{Source: v.ID + "/" + digest(text), Text: text, Selected: labels(w, d.Ticked...)})
	return w, err
}
