package telegram

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/card"
	"github.com/askbridge/askbridge/channels/chat"
)

const (
	maxButtons = 100
	// Up to fewOptions get a row each. More go in a grid, with labels short enough
	// for a phone's width and for Telegram's limit on a keyboard's size.
	fewOptions  = 20
	rowLabel    = 32
	pairLabel   = 12
	gridLabel   = 6
	gridColumns = 4
)

type keyboard struct {
	Rows [][]button `json:"inline_keyboard"`
}

type button struct {
	Text string `json:"text"`
	Data string `json:"callback_data,omitempty"`
	URL  string `json:"url,omitempty"`
	// Style is the button's colour. An older app draws it plain.
	Style string `json:"style,omitempty"`
}

func (b button) in(tone card.Tone) button {
	b.Style = map[card.Tone]string{card.Approving: "success", card.Refusing: "danger"}[tone]
	return b
}

// verbCodes returns the letter that stands for each verb in a button. Cards outlive the process, so these never change.
// Tick and Untick name the state to reach, so a tap that arrives twice does no harm.
func verbCodes() map[chat.Verb]string {
	return map[chat.Verb]string{
		chat.Choose: "c", chat.Tick: "t", chat.Untick: "u", chat.Done: "d", chat.Extend: "x", chat.Assign: "a", chat.Grant: "s", chat.GoTo: "g",
		chat.HandOver: "h", chat.HandTo: "p",
	}
}

// newButton returns a button whose data holds all that a tap needs, so it works after any restart. It is about a [chat.Subject].
func newButton(label string, verb chat.Verb, option int, subject string) button {
	return button{Text: label, Data: fmt.Sprintf("%s:%d:%s", verbCodes()[verb], option, subject)}
}

// parseAction reads a button's data, which a client is free to make up.
func parseAction(data string) (chat.Action, bool) {
	for verb, code := range verbCodes() {
		if parts := strings.SplitN(data, ":", 3); len(parts) == 3 && parts[0] == code {
			option, err := strconv.Atoi(parts[1])
			waitID, step := chat.ParseSubject(parts[2])
			return chat.Action{Verb: verb, Option: option, WaitID: waitID, Step: step}, err == nil && option >= 0
		}
	}
	return chat.Action{}, false
}

// waitID returns the wait whose card has this keyboard, or "".
func (k keyboard) waitID() string {
	for _, b := range slices.Concat(k.Rows...) {
		if a, ok := parseAction(b.Data); ok && a.Verb != chat.Assign && a.Verb != chat.HandTo {
			return a.WaitID
		}
	}
	return ""
}

// crowded reports whether q's options leave no room for Done.
func crowded(q bridge.Question) bool { return q.Multiple && len(q.Options) >= maxButtons }

func labelLimit(q bridge.Question) int {
	if len(q.Options) > fewOptions {
		return gridLabel
	}
	return card.LabelLimit(q, rowLabel)
}

// keyboard returns the buttons of v's card, laid out. link may be empty.
func (c *channel) keyboard(v bridge.View, laid card.Card, link string) keyboard {
	if !v.Open() {
		return keyboard{}
	}
	labels, subject := laid.Buttons, chat.Subject(v.ID, v.Step)
	var controls, moves []button
	for _, move := range (card.Layout{Language: c.spec.Language}).Moves(v) {
		moves = append(moves, newButton(move.Label, chat.GoTo, move.To, subject))
	}
	if v.CanHandOver {
		moves = append(moves, newButton(c.spec.Language.Say("button.hand_over"), chat.HandOver, 0, subject))
	}
	if v.Question.Multiple {
		controls = append(controls, newButton(c.spec.Language.Say("telegram.done"), chat.Done, 0, subject))
	}
	if len(labels) == 0 {
		// A reply to a card that no receipt names, as after a crash, finds its wait by a button. This one says how to reply.
		controls = append(controls, newButton(c.spec.Language.Say("button.reply"), chat.Done, 0, subject))
	}
	if offers, _ := card.OffersMoreTime(v, time.Now()); offers {
		controls = append(controls, newButton(c.spec.Language.Say("button.extend"), chat.Extend, 0, subject))
	}
	if linkable(link) {
		controls = append(controls, button{Text: c.spec.Language.Say("button.open_in_browser"), URL: link})
	}
	// Every option has a button, and the controls get the room that is left.
	controls = controls[:min(len(controls), maxButtons-len(labels))]
	moves = moves[:min(len(moves), maxButtons-len(labels)-len(controls))]

	var choices []button
	for i, label := range labels {
		switch {
		case label == "":
		case !v.Question.Multiple:
			choices = append(choices, newButton(label, chat.Choose, i, subject).in(card.ToneOf(v.Question, i)))
		case slices.Contains(v.Picked, i):
			choices = append(choices, newButton("☑ "+label, chat.Untick, i, subject))
		default:
			choices = append(choices, newButton("☐ "+label, chat.Tick, i, subject))
		}
	}
	rows := slices.Collect(slices.Chunk(choices, columns(labels)))
	if laid.Grant != "" {
		rows = append(rows, []button{newButton(laid.Grant, chat.Grant, 0, subject)})
	}
	return keyboard{slices.DeleteFunc(append(rows, controls, moves), func(row []button) bool { return len(row) == 0 })}
}

func columns(labels []string) int {
	switch {
	case len(labels) > fewOptions:
		return gridColumns
	case slices.ContainsFunc(labels, func(label string) bool { return card.Width(label) > pairLabel }):
		return 1
	}
	return 2
}
