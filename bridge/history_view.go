package bridge

import (
	"slices"

	"github.com/askbridge/askbridge/bridge/mask"
)

// HistoryView is a closed wait as one channel's history may show it.
type HistoryView struct {
	View
	// Corrections holds the words of each, oldest first. They are masked and withheld as the answer is.
	Corrections []string
	// agentNow is the agent's name today, which may not be the one on its card.
	agentNow string
}

// HistoryViewUnder is [Wait.ViewUnder], with the answer's corrections. The wait's agent may be among agents.
func (w Wait) HistoryViewUnder(channel string, p Plan, agents []Agent) HistoryView {
	v := HistoryView{View: w.ViewUnder(channel, p)}
	if v.Withheld == DetailLink {
		return v
	}
	if i := slices.IndexFunc(agents, func(a Agent) bool { return a.ID == w.Agent.ID }); i >= 0 {
		v.agentNow = agents[i].ViewUnder(p).Name
	}
	for _, c := range w.Corrections {
		if v.Masked {
			c.Text = mask.Reply(w.Question.Text, c.Text)
			for _, step := range w.Question.Steps {
				c.Text = mask.Reply(step.Text, c.Text)
			}
			mask.Texts(&c.Text)
		}
		v.Corrections = append(v.Corrections, c.Text)
	}
	return v
}

// Matches reports whether the view has every term of q. It reads those of the [SearchedFields] that the
// channel may show, so that a search there cannot be used to guess what is masked or withheld.
func (v HistoryView) Matches(q Query) bool {
	question := v.Question
	texts := slices.Concat(
		[]string{question.Text, question.Context, question.Header, question.Thread.Title, v.Asker.Branch, v.wait().Message()},
		v.Answer.Selected, v.Corrections)
	for _, step := range question.Steps {
		texts = append(texts, step.Text)
	}
	answerers := []string{v.ClosedBy.By, v.ClosedBy.Person}
	for _, vote := range v.Quorum.Votes {
		answerers = append(answerers, vote.By, vote.Person)
	}
	return !slices.ContainsFunc(q, func(t Term) bool {
		return !t.isIn(InText, texts...) && !t.isIn(InProject, v.Asker.Project) && !t.isIn(InAnswerer, answerers...) &&
			!t.isIn(InAgent, v.Asker.Agent, v.Asker.Client, v.Agent.Name, v.agentNow)
	})
}
