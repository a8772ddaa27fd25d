package bridge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Policy holds the settings that govern waits. A zero limit is no limit.
type Policy struct {
	// Timeout applies to a question that gives none. Zero is never.
	Timeout time.Duration
	// SetTimeout is a default that an operator has set while running. It outranks every other default.
	SetTimeout *time.Duration
	// Grace is how long a session may be silent, and then how long its waits stay open.
	Grace time.Duration
	// Retention is how long closed waits and the log are kept. Zero is for ever.
	Retention time.Duration

	OpenWaits, OpenWaitsPerSession int
	// QuestionChars and AnswerChars lower MaxText.
	QuestionChars, AnswerChars int

	// People holds every person by name, with or without an account.
	People map[string]Person
	// Accounts names the person behind each account.
	Accounts map[Account]string
	// Owners names the owner of each credential that has one.
	Owners map[string]string
	// Rules apply to waits as they are asked. The first that matches counts.
	Rules []Rule
	// Dropped, if set, reports whether someone may no longer answer a wait, though the channels and Rules would let them.
	Dropped func(by Actor, w Wait) bool
	// TiedProjects gives the one project that a credential may ask for.
	TiedProjects map[string]string
	// Keyless is set while the server has no keys.
	Keyless bool
}

// checkQuestion holds a question, and its context, each to the configured length.
func (p Policy) checkQuestion(q Question) error {
	const setting = " (limits.question_chars)"
	return cmp.Or(
		checkLength("context", strings.TrimSpace(q.Context), p.QuestionChars, setting),
		checkLength("question", strings.TrimSpace(q.Title()), p.QuestionChars, setting),
	)
}

// CheckAnswer holds what the person typed to the configured length.
func (p Policy) CheckAnswer(a Answer) error {
	const setting = " (limits.answer_chars)"
	for i, step := range a.Steps {
		if err := checkLength(fmt.Sprintf("answers[%d].message", i), step.Text, p.AnswerChars, setting); err != nil {
			return err
		}
	}
	return checkLength("message", a.Text, p.AnswerChars, setting)
}

// Bound gives an asker its key's owner, and the project that its key is tied to, if any.
// An agent names its own project, and could otherwise name one with no rule.
func (p Policy) Bound(a Asker) Asker {
	a.Owner = p.Owners[a.Credential]
	if project, tied := p.TiedProjects[a.Credential]; tied {
		a.Project = project
	}
	return a
}

// Admit refuses someone whom the config has dropped, and discounts any yes that such a person has given.
func (p Policy) Admit(w Wait, by Actor) (Wait, error) {
	if p.Dropped == nil || !w.Open() {
		return w, nil
	}
	if p.Dropped(by, w) {
		return w, &ForbiddenError{"the config no longer lets you answer here; if that is a mistake, `askbridge status` says what to mend"}
	}
	if dropped := func(v Vote) bool { return p.Dropped(v.Actor, w) }; slices.ContainsFunc(w.Quorum.Votes, dropped) {
		w = w.edit()
		w.Quorum.Votes = slices.DeleteFunc(slices.Clone(w.Quorum.Votes), dropped)
	}
	return w, nil
}

// AdmitMessage refuses someone who could not answer a question from an agent's project.
// No rule keeps its owner from it, who could as well type at its terminal.
func (p Policy) AdmitMessage(by Actor, a Agent) error {
	w := Wait{Status: Pending, Asker: Asker{Project: a.Project}}
	if a.Owner == "" || a.Owner != by.Person {
		w.Quorum = p.quorum(Question{}, a.Project)
	}
	if !w.Quorum.Admits(by.Person) {
		return &ForbiddenError{"only " + strings.Join(w.Quorum.Approvers, ", ") + " may message this agent, from their own chat account or with their own key"}
	}
	_, err := p.Admit(w, by)
	return err
}

// quorum returns what the first matching rule asks of a question.
func (p Policy) quorum(q Question, project string) Quorum {
	i := slices.IndexFunc(p.Rules, func(r Rule) bool { return r.Projects.Match(project) })
	switch {
	case i < 0:
		return Quorum{}
	case q.IsYesNo():
		return Quorum{Approvers: p.Rules[i].Approvers, Needed: max(p.Rules[i].Approvals, 1)}
	default:
		return Quorum{Approvers: p.Rules[i].Approvers, Needed: 1}
	}
}
