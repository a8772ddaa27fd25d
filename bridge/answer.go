package bridge

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Answer is what a person said.
type Answer struct {
	// Source identifies the message or tap that carried the answer, so that a
	// service which delivers it twice is not told that it came too late.
	Source string `json:"source,omitempty"`
	// Text is what was typed, unchanged.
	Text     string   `json:"text,omitempty"`
	Selected []string `json:"selected,omitempty"`
	Images   []Image  `json:"images,omitempty"`
}

// Approved reports whether the wait asked yes or no and a person said yes.
func (w Wait) Approved() bool { return w.Answer.approves(w.Question) }

func (a Answer) approves(q Question) bool { return q.YesNo && slices.Contains(a.Selected, Yes) }

// Chosen returns the selection as one string: the labels, or "yes" or "no".
func (w Wait) Chosen() string {
	labels := strings.Join(w.Answer.Selected, ", ")
	if w.Question.YesNo {
		return strings.ToLower(labels)
	}
	return labels
}

// Message returns the whole answer as one text: the selection, then what was typed.
func (w Wait) Message() string {
	chosen, typed := w.Chosen(), w.Answer.Text
	if chosen != "" && typed != "" {
		return chosen + "\n\n" + typed
	}
	return cmp.Or(chosen, typed)
}

// checked checks a against q. Text that is exactly a choice becomes that selection,
// which is the only way for typed text to approve.
func (a Answer) checked(q Question) (Answer, error) {
	if n := utf8.RuneCountInString(a.Text); n > MaxText {
		return a, invalid("message", "has %d characters; the most is %d", n, MaxText)
	}
	if blank(a.Text) {
		a.Text = ""
	}
	if _, ok := q.choice(a.Text); ok && len(a.Selected) == 0 {
		a.Selected, a.Text = []string{a.Text}, ""
	}
	picked := map[string]bool{}
	for _, label := range a.Selected {
		choice, ok := q.choice(label)
		if !ok {
			return a, invalid("options", "must hold only labels that the question offers")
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
	case len(a.Selected) > 1 && !q.Multiple:
		return a, invalid("options", "has %d labels; this question takes one", len(a.Selected))
	case a.Text == "" && len(a.Selected) == 0 && len(a.Images) == 0:
		return a, invalid("message", "must not be blank when no option or image is sent")
	}
	return a, nil
}
