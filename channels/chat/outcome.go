package chat

import (
	"errors"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/card"
	"github.com/askbridge/askbridge/internal/i18n"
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
	if t.wait.Denied() {
		return Outcome{Taken: true, Text: t.say("chat.saved_no")}
	}
	if yes, ok := bridge.YesOrNo(t.wait.Message()); ok && !yes {
		return Outcome{Taken: true, Text: t.say("chat.saved_plain")}
	}
	return Outcome{Taken: true, Text: t.say("chat.saved")}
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
		return Outcome{Alert: true, Text: unknownWait(t.language())}, nil
	}
	if text, refused := words.Refusal(v, err); refused {
		return Outcome{Alert: true, Text: text}, nil
	}
	return Outcome{}, err
}

func unknownWait(l i18n.Language) string {
	return l.Say("chat.unknown_question")
}

// NotSavedYet is for someone whose message or tap will be tried again until the store takes it.
func NotSavedYet(l i18n.Language) string {
	return l.Say("chat.not_saved_yet")
}

// NotConfirmed is for someone who has to try again themselves.
func NotConfirmed(l i18n.Language) string {
	return l.Say("chat.not_confirmed")
}

func notSent(r Route, problems []string) string {
	return r.say("chat.nothing_usable") + bullets(problems)
}

func bullets(lines []string) string { return "\n• " + strings.Join(lines, "\n• ") }
