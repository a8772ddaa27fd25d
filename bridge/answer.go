package bridge

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// Answer is what a person said.
type Answer struct {
	// Source identifies the message or tap that carried the answer, so that a
	// service which delivers it twice is not told that it came too late.
	Source string `json:"source,omitempty"`
	// SentAt is when the person sent it, by the chat service's clock. Zero is now.
	SentAt time.Time `json:"-"`
	// Text is what was typed, unchanged, unless that only named a choice.
	Text     string   `json:"text,omitempty"`
	Selected []string `json:"selected,omitempty"`
	// TypedAs is what was typed to make the selection, such as "ok" for Yes. It is empty for a tap, and for an option's exact label.
	TypedAs     string       `json:"typedAs,omitempty"`
	Attachments []Attachment `json:"attachments,omitempty"`
	// ForSession makes a yes to a permission a grant. It is a yes by itself.
	ForSession bool `json:"forSession,omitempty"`
	// Steps answer the whole of a form. Once they are accepted, Text holds them all as plain text.
	Steps []StepAnswer `json:"steps,omitempty"`
	// ForStep makes this the answer to only that step of a form, counting from 1.
	ForStep int `json:"-"`
}

// Chosen returns the selection as one string: the labels, or "yes" or "no".
func (w Wait) Chosen() string {
	labels := strings.Join(w.Answer.Selected, ", ")
	if w.Question.YesNo {
		return strings.ToLower(labels)
	}
	return labels
}

// Message returns the whole answer as one text: the selection, in the person's own words
// if they typed it, and then whatever else they typed.
func (w Wait) Message() string {
	chosen, typed := cmp.Or(w.Answer.TypedAs, w.Chosen()), w.Answer.Text
	if chosen != "" && typed != "" {
		return chosen + "\n\n" + typed
	}
	return cmp.Or(chosen, typed)
}

// checked checks a against q. Text that names a choice becomes that selection,
// which is the only way for typed text to approve.
func (a Answer) checked(q Question) (Answer, error) {
	if err := checkLength("message", a.Text, MaxText, ""); err != nil {
		return a, err
	}
	if Blank(a.Text) {
		a.Text = ""
	}
	if a.ForSession && len(a.Selected) == 0 {
		a.Selected = []string{Yes}
	}
	if named := q.ChoicesIn(a.Text); len(named) > 0 && len(a.Selected) == 0 {
		if a.Text != named[0] || q.YesNo {
			a.TypedAs = a.Text
		}
		a.Selected, a.Text = named, ""
	}
	picked := map[string]bool{}
	for _, label := range a.Selected {
		choice, ok := q.Choice(label)
		if !ok {
			return a, Invalid("options", "must hold only labels that the question offers")
		}
		picked[choice] = true
	}
	a.Selected = nil
	for _, choice := range q.Choices() {
		if picked[choice] {
			a.Selected = append(a.Selected, choice)
		}
	}
	switch {
	case a.ForSession && !q.Approves(a.Selected):
		return a, Invalid("forSession", "goes only with a yes")
	case len(a.Selected) > 1 && !q.Multiple:
		return a, Invalid("options", "has %d labels; this question takes one", len(a.Selected))
	case a.Text == "" && len(a.Selected) == 0 && len(a.Attachments) == 0:
		return a, Invalid("message", "must not be blank when no option or file is sent")
	}
	return a, nil
}

// maxLate bounds the late replies that one wait keeps. Together they hold at most MaxText characters.
const maxLate = 20

// LateReply is what someone wrote to a wait that had closed. It is kept for the history, and no agent gets it.
type LateReply struct {
	Actor
	At     time.Time `json:"at"`
	Source string    `json:"source,omitempty"`
	Text   string    `json:"text"`
}

// KeepLate keeps the words of an answer that came too late, and reports whether the wait now has them.
func (w Wait) KeepLate(a Answer, by Actor, now time.Time) (_ Wait, kept bool) {
	a.Text = a.Words(w.Question)
	size := utf8.RuneCountInString(a.Text)
	for _, late := range w.Late {
		if late.Source == a.Source && late.Text == a.Text && late.Actor == by {
			return w, true
		}
		size += utf8.RuneCountInString(late.Text)
	}
	if w.Open() && !w.Overdue(now) || w.Status == Notified || Blank(a.Text) || len(w.Late) == maxLate || size > MaxText {
		return w, false
	}
	w = w.edit()
	w.Late = append(slices.Clip(w.Late), LateReply{Actor: by, At: now, Source: a.Source, Text: a.Text})
	return w, true
}
