package bridge

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Rule names who may answer the waits of some projects.
type Rule struct {
	Projects  Projects
	Approvers []string
	// Approvals is how many of them must say yes to a yes-or-no question.
	Approvals int
}

// Account is a person's id on a type of channel.
type Account struct{ Type, User string }

// Quorum is the rule that a wait was asked under, and how far it has got. It is
// zero when anyone who can reach the wait may answer.
type Quorum struct {
	Approvers []string `json:"approvers,omitempty"`
	Needed    int      `json:"needed,omitempty"`
	// Votes holds each yes so far.
	Votes []Vote `json:"votes,omitempty"`
}

// Vote is one person's yes, and whatever they sent with it.
type Vote struct {
	Actor
	At     time.Time `json:"at"`
	Answer Answer    `json:"answer"`
}

// Voters names those who have said yes.
func (q Quorum) Voters() []string {
	names := make([]string, len(q.Votes))
	for i, vote := range q.Votes {
		names[i] = vote.Person
	}
	return names
}

// Admits reports whether the rule, if there is one, lets a person answer.
func (q Quorum) Admits(person string) bool {
	return len(q.Approvers) == 0 || slices.Contains(q.Approvers, person)
}

// Refusal returns a [ForbiddenError] for someone whom the rule does not admit, and otherwise nil.
func (q Quorum) Refusal(person string) error {
	switch {
	case q.Admits(person):
		return nil
	case person == "":
		return &ForbiddenError{"only " + strings.Join(q.Approvers, ", ") + " may answer this, from their own chat account or with their own key"}
	default:
		return &ForbiddenError{"only " + strings.Join(q.Approvers, ", ") + " may answer this"}
	}
}

// UnderRules brings an open wait's rule up to date with the people who may now answer it. A yes
// from anyone else no longer counts. It needs as many as when it was asked, if there are still that many.
// When no rule matches any more it keeps its own, so that a lost config file lets nobody in.
func (w Wait) UnderRules(p Policy, now time.Time) Wait {
	if !w.Open() || w.Quorum.Needed == 0 || len(p.People) == 0 {
		return w
	}
	q := p.quorum(w.Question, w.Asker.Project)
	if q.Needed == 0 {
		q = w.Quorum
	}
	q.Needed = min(max(q.Needed, w.Quorum.Needed), len(q.Approvers))
	q.Votes = slices.DeleteFunc(slices.Clone(w.Quorum.Votes), func(v Vote) bool {
		return !slices.Contains(q.Approvers, v.Person) || !p.mayAnswer(v.Person)
	})
	if q.Needed == w.Quorum.Needed && slices.Equal(q.Approvers, w.Quorum.Approvers) && len(q.Votes) == len(w.Quorum.Votes) {
		return w
	}
	w = w.edit()
	w.Quorum = q
	return w.record(Event{Type: EventRuleChanged, At: now})
}

// Retract drops the yes that source gave, if the wait is still open.
func (w Wait) Retract(source string, now time.Time) Wait {
	i := slices.IndexFunc(w.Quorum.Votes, func(v Vote) bool { return v.Answer.Source == source })
	if i < 0 || !w.Open() {
		return w
	}
	by := w.Quorum.Votes[i].Actor
	w = w.edit()
	w.Quorum.Votes = slices.Delete(slices.Clone(w.Quorum.Votes), i, i+1)
	return w.record(Event{Type: EventRuleChanged, At: now, Actor: by})
}

// permit refuses an answer from someone whom the wait's rule does not name, and a
// yes from a chat whose card did not show all that it approves.
func (w Wait) permit(a Answer, typed bool, by Actor) error {
	if err := w.Quorum.Refusal(by.Person); err != nil {
		return err
	}
	d := w.Deliveries[by.Via]
	// With no receipt yet, only an Allow button shows that the card was whole.
	cut := slices.ContainsFunc(d.Cards(), func(r Receipt) bool { return r.Partial }) || typed && d.Receipt.Empty()
	blind := d.Detail == DetailLink || w.Question.Permission && (cut || !w.View(by.Via).Whole())
	if blind && by.User != "" && w.Question.Approves(a.Selected) {
		return &ForbiddenError{"this card does not show all that you would approve; open its link or the console to say yes"}
	}
	return nil
}

// vote counts a yes under a rule that needs several, and answers the wait with the last.
func (w Wait) vote(a Answer, by Actor, now time.Time) (Wait, error) {
	switch i := slices.Index(w.Quorum.Voters(), by.Person); {
	case i < 0:
		w = w.edit()
		w.Quorum.Votes = append(slices.Clip(w.Quorum.Votes), Vote{Actor: by, At: now, Answer: a})
		w = w.record(Event{Type: EventApproved, At: now, Actor: by})
	case a.Source != "" && a.Source == w.Quorum.Votes[i].Answer.Source:
		return w, nil
	case len(w.Quorum.Votes) < w.Quorum.Needed:
		return w, &ForbiddenError{fmt.Sprintf("%s has said yes already; that is %d of %d, and the rest must come from others",
			by.Person, len(w.Quorum.Votes), w.Quorum.Needed)}
	}
	if len(w.Quorum.Votes) < w.Quorum.Needed {
		return w, nil
	}
	var notes []string
	a.Attachments = nil
	for _, vote := range w.Quorum.Votes {
		if a.Attachments = append(a.Attachments, vote.Answer.Attachments...); vote.Answer.Text != "" {
			notes = append(notes, vote.Person+": "+vote.Answer.Text)
		}
	}
	a.Text, by.By = strings.Join(notes, "\n\n"), strings.Join(w.Quorum.Voters(), ", ")
	w = w.close(Answered, EventResponded, by, now)
	w.Answer = a
	return w, nil
}
