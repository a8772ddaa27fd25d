package chat

import (
	"errors"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/card"
)

// Outcome is what to tell a person about their tap or message. Text holds people's names, so escape it.
type Outcome struct {
	Text string
	// Taken is set when an answer or a vote is stored.
	Taken bool
	// Alert is set when the card will not tell them, so they must read Text.
	Alert bool
}

// saved confirms the answer that has closed t's wait. A no never wears a tick.
func (t target) saved() Outcome {
	switch {
	case t.wait.Denied():
		return Outcome{Taken: true, Text: t.Say("chat.saved_no")}
	case t.wait.Answer.ChoseNo():
		return Outcome{Taken: true, Text: t.Say("chat.saved_plain")}
	}
	return Outcome{Taken: true, Text: t.Say("chat.saved")}
}

// outcome puts the result of an answer into words. An error that is the store's is returned.
func (t target) outcome(err error) (Outcome, error) {
	v, words := t.view(), card.Layout{Language: t.Language}
	switch {
	case err == nil && v.Open():
		return Outcome{Taken: true, Alert: true, Text: words.Counted(v)}, nil
	case err == nil:
		return t.saved(), nil
	case errors.Is(err, bridge.ErrNotFound):
		return Outcome{Alert: true, Text: t.Say("chat.unknown_question")}, nil
	}
	if text, refused := words.Refusal(v, err); refused {
		return Outcome{Alert: true, Text: text}, nil
	}
	return Outcome{}, err
}

func notSent(r Route, problems []string) string {
	return r.Say("chat.nothing_usable") + bullets(problems)
}

func bullets(lines []string) string { return "\n• " + strings.Join(lines, "\n• ") }
