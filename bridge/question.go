package bridge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// Limits on what a caller may send. Lengths count Unicode code points.
const (
	// MaxText bounds a question with its context and options, and an answer.
	MaxText    = 1_000_000
	MaxOptions = 100
	// MaxLabel bounds each one-line field, such as a header or a session id.
	MaxLabel   = 200
	MaxTimeout = 365 * 24 * time.Hour

	// MaxDir bounds the path of a working directory.
	MaxDir = 4096

	maxLabels, maxLabelPair = 20, 1000
)

// Question is what the person is asked. A notification has its title in Header
// and its message in Text.
type Question struct {
	Text string `json:"text,omitempty"`
	// FromContext says that Text was taken from Context, so it is withheld with that.
	FromContext bool `json:"fromContext,omitempty"`
	// Context is Markdown.
	Context  string   `json:"context,omitempty"`
	Options  []string `json:"options,omitempty"`
	Multiple bool     `json:"multiple,omitempty"`
	YesNo    bool     `json:"yesNo,omitempty"`
	// Permission marks a yes-or-no question whose context is the exact thing to allow. Its
	// choices are shown as Allow and Deny, and Allow only where the whole can be read.
	Permission bool `json:"permission,omitempty"`
	// Scope, on a permission, is what allowing it for the session would cover.
	Scope Scope `json:"scope,omitzero"`
	// Recommended choices are marked for the person, and never chosen for them.
	Recommended []string `json:"recommended,omitempty"`
	Header      string   `json:"header,omitempty"`
	Placeholder string   `json:"placeholder,omitempty"`
	// Labels are short facts that the caller attaches, such as the round of a loop.
	Labels map[string]string `json:"labels,omitempty"`
	Thread Thread            `json:"thread,omitzero"`
	// Steps make the question a form. Text, Header and Context are then about the whole of it.
	Steps []Step `json:"steps,omitempty"`
	// Attachments are the files that the agent shows.
	Attachments []Attachment `json:"attachments,omitempty"`
}

// Choices returns the labels of the buttons to show.
func (q Question) Choices() []string {
	if q.YesNo {
		return []string{Yes, No}
	}
	return q.Options
}

// Choice returns the choice that text names: its label in any letter case, or a word for yes or no
// on a yes-or-no question. Text that could be either of two labels names neither.
func (q Question) Choice(text string) (label string, ok bool) {
	if exact := slices.Contains(q.Choices(), text); exact || len(q.Choices()) == 0 {
		return text, exact
	}
	if label, ok := q.unmask(text); ok {
		return label, true
	}
	if yes, ok := YesOrNo(text); ok && q.IsYesNo() {
		if yes {
			return q.label(Yes), true
		}
		return q.label(No), true
	}
	word := plainWord(text)
	like := slices.DeleteFunc(slices.Clone(q.Choices()), func(choice string) bool { return plainWord(choice) != word })
	if word == "" || len(like) != 1 {
		return "", false
	}
	return like[0], true
}

// ChoicesIn returns the choices that text names, if that is all it says. Where several may be chosen, commas separate them.
func (q Question) ChoicesIn(text string) (labels []string) {
	if label, ok := q.Choice(text); ok {
		return []string{label}
	}
	if !q.Multiple {
		return nil
	}
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",，、\n", r) }) {
		label, ok := q.Choice(part)
		if !ok {
			return nil
		}
		labels = append(labels, label)
	}
	return labels
}

// checked returns q with its recommendations spelled as its choices are.
func (q Question) checked() (Question, error) {
	if q.IsForm() {
		return q.checkedForm()
	}
	size := utf8.RuneCountInString(q.Text) + utf8.RuneCountInString(q.Context)
	for _, option := range q.Options {
		size += utf8.RuneCountInString(option)
	}
	switch {
	case Blank(q.Text) && Blank(q.Context):
		return q, Invalid("question", "must not be blank")
	case size > MaxText:
		return q, Invalid("question", "has %d characters with its context and options; the most is %d", size, MaxText)
	case len(q.Options) > MaxOptions:
		return q, Invalid("options", "has %d items; the most is %d", len(q.Options), MaxOptions)
	case q.YesNo && len(q.Options) > 0:
		return q, Invalid("options", "cannot be given for a yes-or-no question; leave out one of the two")
	case q.Permission && !q.YesNo:
		return q, Invalid("permission", "needs a yes-or-no question")
	case q.Multiple && len(q.Options) == 0:
		return q, Invalid("multiple", "needs options to choose from")
	case len(q.Recommended) > MaxOptions:
		return q, Invalid("recommended", "has %d items; the most is %d", len(q.Recommended), MaxOptions)
	}
	for i, option := range q.Options {
		if Blank(option) {
			return q, Invalid(fmt.Sprintf("options[%d]", i), "must not be blank")
		}
		if first := slices.Index(q.Options, option); first < i {
			return q, Invalid(fmt.Sprintf("options[%d]", i), "repeats options[%d]; each label must differ", first)
		}
	}
	q.Recommended = slices.Clone(q.Recommended)
	for i, label := range q.Recommended {
		var ok bool
		if q.Recommended[i], ok = q.Choice(label); !ok {
			return q, Invalid("recommended", "must be the exact label of an option, or yes or no for a yes-or-no question")
		}
	}
	return q, q.checkExtras()
}

// checkExtras checks what a form has in common with one question.
func (q Question) checkExtras() error {
	if len(q.Labels) > maxLabels {
		return Invalid("labels", "has %d items; the most is %d", len(q.Labels), maxLabels)
	}
	for name, value := range q.Labels {
		if utf8.RuneCountInString(name+value) > maxLabelPair {
			return Invalid("labels", "must each have at most %d characters", maxLabelPair)
		}
	}
	return cmp.Or(CheckAttachments(q.Attachments), q.Thread.Check(), q.Scope.check(q.Permission), checkLines(line{"header", q.Header, MaxLabel}, line{"placeholder", q.Placeholder, MaxLabel}))
}

// Check refuses names that are too long, or not on one line.
func (a Asker) Check() error {
	return checkLines(
		line{"sessionId", a.Session, MaxLabel},
		line{"agentName", a.Agent, MaxLabel},
		line{"client", a.Client, MaxLabel},
		line{"project", a.Project, MaxLabel},
		line{"branch", a.Branch, MaxLabel},
		line{"host", a.Host, MaxLabel},
		line{"dir", a.Dir, MaxDir},
		line{"conversation", a.Conversation, MaxLabel},
	)
}

// Thread groups the waits of one credential and project that share its ID. A caller
// may make up the ID, or have the server keep the thread for it.
type Thread struct {
	ID    string `json:"id"`
	Title string `json:"title,omitempty"`
}

// Check refuses a title with no id, and either when it is too long.
func (t Thread) Check() error {
	if t.ID == "" && t.Title != "" {
		return Invalid("thread.id", "is required")
	}
	return checkLines(line{"thread.id", t.ID, MaxLabel}, line{"thread.title", t.Title, MaxLabel})
}
