package bridge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge/mask"
)

// mask hides likely secrets in all that the agent and the person wrote. original is the stored question.
func (v *View) mask(original Question) {
	q, a := &v.Question, &v.Answer
	// A lead may end in a part of a secret, which would not be known for one. It is made again from the masked text.
	repeats, hasHeadline := q.RepeatsContext(), q.hasHeadline()
	if repeats {
		q.Text = ""
	}
	if hasHeadline {
		q.Header = ""
	}
	texts := []*string{&q.Text, &q.Context, &q.Header, &q.Placeholder, &q.Thread.Title, &q.Scope.Command, &q.Scope.Dir, &q.Scope.File}
	for i := range q.Options {
		texts = append(texts, &q.Options[i])
	}
	for i := range q.Attachments {
		texts = append(texts, &q.Attachments[i].Name)
	}
	// No channel shows labels, but a label's name can reveal that a value in another text is a secret.
	for name, value := range original.Labels {
		texts = append(texts, new(name+": "+value))
	}
	v.HidesCode = mask.Texts(append(texts, q.stepTexts()...)...) && q.Permission
	keepApart(q.Options, original.Options)
	if repeats {
		q.Text = Lead(q.Context)
	}
	if hasHeadline {
		q.Header = q.headline()
	}
	q.Recommended, a.Selected = relabel(q.Recommended, original, *q), relabel(a.Selected, original, *q)

	if original.IsForm() {
		v.maskForm(original)
	} else if len(original.Choices()) == 0 {
		a.Text = mask.Reply(original.Text, a.Text)
	}
	mask.Texts(&a.Text, &a.TypedAs)
	mask.Texts(&v.Asker.Project, &v.Asker.Branch, &v.Asker.Agent)
}

// keepApart numbers the masked options that now look alike, so that each still stands for one choice.
func keepApart(masked, original []string) {
	for i := range masked {
		for masked[i] != original[i] && (slices.Contains(masked[:i], masked[i]) || slices.Contains(original, masked[i])) {
			masked[i] += fmt.Sprintf(" (%d)", i+1)
		}
	}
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
	if at := slices.Index(Wait{Question: q}.ViewUnder("", Plan{}).Question.Options, label); at >= 0 {
		return q.Options[at], true
	}
	return "", false
}
