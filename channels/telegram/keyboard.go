package telegram

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/card"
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
}

// verb is what a button does. Cards outlive the process, so these values never change.
type verb string

const (
	choose verb = "c"
	// tick and untick name the state to reach, so a tap that arrives twice does no harm.
	tick   verb = "t"
	untick verb = "u"
	done   verb = "d"
	extend verb = "x"
	// assign is not on a card. It gives a message that replied to nothing to one wait.
	assign verb = "a"
)

// action is a button's callback data. It holds all that a tap needs, so it works after any restart.
type action struct {
	verb   verb
	option int
	waitID string
}

func (a action) button(label string) button {
	return button{Text: label, Data: fmt.Sprintf("%s:%d:%s", a.verb, a.option, a.waitID)}
}

// parseAction reads callback data, which a client is free to make up.
func parseAction(data string) (action, bool) {
	parts := strings.SplitN(data, ":", 3)
	if len(parts) != 3 {
		return action{}, false
	}
	option, err := strconv.Atoi(parts[1])
	a := action{verb(parts[0]), option, parts[2]}
	return a, err == nil && option >= 0 && slices.Contains([]verb{choose, tick, untick, done, extend, assign}, a.verb)
}

// waitID returns the wait whose card has this keyboard, or "".
func (k keyboard) waitID() string {
	for _, b := range slices.Concat(k.Rows...) {
		if a, ok := parseAction(b.Data); ok && a.verb != assign {
			return a.waitID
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

// keyboard returns the buttons of v's card, given its choices' labels. link may be empty.
func (c *channel) keyboard(v bridge.View, labels []string, link string) keyboard {
	if !v.Open() {
		return keyboard{}
	}
	var controls []button
	if v.Question.Multiple {
		controls = append(controls, action{verb: done, waitID: v.ID}.button(c.spec.Language.Say("telegram.done")))
	}
	if !v.Deadline.IsZero() || v.Frozen > 0 {
		controls = append(controls, action{verb: extend, waitID: v.ID}.button(c.spec.Language.Say("button.extend")))
	}
	if linkable(link) {
		controls = append(controls, button{Text: c.spec.Language.Say("button.open_in_browser"), URL: link})
	}
	// Every option has a button, and the controls get the room that is left.
	controls = controls[:min(len(controls), maxButtons-len(labels))]

	var choices []button
	for i, label := range labels {
		switch {
		case label == "":
		case !v.Question.Multiple:
			choices = append(choices, action{choose, i, v.ID}.button(label))
		case slices.Contains(v.Picked, i):
			choices = append(choices, action{untick, i, v.ID}.button("☑ "+label))
		default:
			choices = append(choices, action{tick, i, v.ID}.button("☐ "+label))
		}
	}
	rows := slices.Collect(slices.Chunk(choices, columns(labels)))
	if len(controls) > 0 {
		rows = append(rows, controls)
	}
	return keyboard{rows}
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
