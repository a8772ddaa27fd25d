package bridge

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge/mask"
)

// masked returns w with likely secrets masked in all that the agent and the people wrote.
func (w Wait) masked() Wait {
	original := w.Question
	q, hidesCode := original.masked()
	w.Question, w.HidesCode = q, w.HidesCode || hidesCode && q.Permission
	w.Answer = w.Answer.masked(original, q)
	w.Quorum.Votes, w.Late = slices.Clone(w.Quorum.Votes), slices.Clone(w.Late)
	for i, vote := range w.Quorum.Votes {
		w.Quorum.Votes[i].Answer = vote.Answer.masked(original, q)
	}
	for i, late := range w.Late {
		w.Late[i].Text = Answer{Text: late.Text}.masked(original, q).Text
	}
	mask.Texts(&w.Asker.Project, &w.Asker.Branch, &w.Asker.Agent)
	return w
}

// masked keeps the options in their order and apart, so that each still stands for one choice.
func (q Question) masked() (_ Question, hidesCode bool) {
	original := q
	q.Options, q.Labels = slices.Clone(q.Options), maps.Clone(q.Labels)
	texts := []*string{&q.Text, &q.Context, &q.Header, &q.Placeholder, &q.Thread.Title}
	for i := range q.Options {
		texts = append(texts, &q.Options[i])
	}
	labels := map[string]*string{}
	for name, value := range q.Labels {
		// A label's name can be what shows its value to be a secret.
		labels[name] = new(name + ": " + value)
		texts = append(texts, labels[name])
	}
	hidesCode = mask.Texts(texts...)
	for name, pair := range labels {
		value, named := strings.CutPrefix(*pair, name+": ")
		if q.Labels[name] = value; !named {
			delete(q.Labels, name)
		}
	}
	for i := range q.Options {
		for q.Options[i] != original.Options[i] && (slices.Contains(q.Options[:i], q.Options[i]) || slices.Contains(original.Options, q.Options[i])) {
			q.Options[i] += fmt.Sprintf(" (%d)", i+1)
		}
	}
	q.Recommended = relabel(q.Recommended, original, q)
	return q, hidesCode
}

func (a Answer) masked(original, masked Question) Answer {
	if len(original.Choices()) == 0 {
		a.Text = mask.Reply(original.Text, a.Text)
	}
	mask.Texts(&a.Text)
	a.Selected = relabel(a.Selected, original, masked)
	return a
}

// relabel returns the labels that masked has for some of original's choices.
func relabel(labels []string, original, masked Question) []string {
	labels = slices.Clone(labels)
	for i, label := range labels {
		if at := slices.Index(original.Options, label); at >= 0 {
			labels[i] = masked.Options[at]
		}
	}
	return labels
}

// unmask returns the option that a channel showed as label, if masking changed it.
func (q Question) unmask(label string) (string, bool) {
	if len(q.Options) == 0 || !strings.Contains(label, mask.Mark) {
		return "", false
	}
	masked, _ := q.masked()
	if at := slices.Index(masked.Options, label); at >= 0 {
		return q.Options[at], true
	}
	return "", false
}
