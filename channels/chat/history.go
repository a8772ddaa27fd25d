package chat

import (
	"context"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
)

const (
	maxHistory = 10
	// historyLength keeps the list within one message on every service.
	historyLength = 2900
	// maxCorrections is how many of an answer's latest corrections are listed.
	maxCorrections = 3
)

// history lists the latest questions that closed here, and how. With words, it searches
// only what the channel may show, so that it cannot be used to guess what is masked or withheld.
func (c *Conversation) history(ctx context.Context, m Message) (Response, error) {
	agents, err := c.in.Agents(ctx)
	if err != nil {
		return Response{}, err
	}
	query := bridge.ParseQuery(m.Text)
	closed, err := c.in.Search(ctx, query.WithAgents(agents), m.Routes[0].reach)
	var entries []card.Text
	room := historyLength
	for _, t := range among(closed, m.Routes) {
		route, _ := c.in.Route(t.Name)
		v := t.wait.HistoryViewUnder(t.Name, route.Plan, agents)
		if !v.Matches(query) {
			continue
		}
		entry := t.historyEntry(v)
		if room -= channels.UTF16Len(entry.Plain() + "\n\n"); room < 0 && len(entries) > 0 {
			break
		}
		if entries = append(entries, entry); len(entries) == maxHistory {
			break
		}
	}
	if len(entries) == 0 {
		return Response{Text: card.Literal(m.Routes[0].Say("command.no_history"), 0)}, err
	}
	return Response{Text: card.Join("\n\n", entries...)}, err
}

// historyEntry gives a wait's title and outcome, then a line for each answer of a form and for each correction.
func (t target) historyEntry(v bridge.HistoryView) card.Text {
	laid := t.listed(v.View)
	status := laid.Status.Plain()
	var details []string
	if v.Status == bridge.Answered && len(v.Answer.Steps) > 0 {
		status, _, _ = strings.Cut(status, "\n")
		for i, a := range v.Answer.Steps {
			details = append(details, "• "+channels.Shorten(v.Question.Steps[i].Text, summaryLength/2)+" → "+channels.Shorten(a.Message(), summaryLength))
		}
	}
	for _, text := range v.Corrections[max(len(v.Corrections)-maxCorrections, 0):] {
		details = append(details, "✏️ "+channels.Shorten(text, summaryLength))
	}
	when := t.wait.ClosedAt.Local().Format(t.Say("format.date_layout"))
	outcome := strings.Join(slices.DeleteFunc([]string{when, v.Agent.Name, channels.Shorten(status, 2*summaryLength)}, bridge.Blank), " · ")
	return card.Join("\n", card.Literal(laid.Title, card.Bold), card.Literal(strings.Join(slices.Insert(details, 0, outcome), "\n"), 0))
}
