package bridge

import (
	"regexp"
	"slices"
	"strings"
)

// Query is what a person searches for. A wait matches when it has every term.
type Query []Term

// Term is one word or phrase of a query. A wait has it when it has any one of these patterns.
type Term []Pattern

// Pattern is a text in lower case, and where in a wait to look for it.
type Pattern struct {
	In   SearchScope
	Text string
}

// SearchScope is a set of a wait's fields.
type SearchScope uint8

// The scopes. Only the whole of an agent's id matches.
const (
	InText SearchScope = 1 << iota
	InProject
	InAgent
	InAnswerer
	InAgentID

	Anywhere = InText | InProject | InAgent | InAnswerer
)

// SearchedFields gives the scope of each field of a [Wait] in which a search looks. A field is a path
// of JSON names, and a list adds no step to a path. A test fails on any other text field of
// a wait, until it is named either here or in that test's list of what is not searched.
func SearchedFields() map[string]SearchScope {
	return map[string]SearchScope{
		"question.text":         InText,
		"question.context":      InText,
		"question.header":       InText,
		"question.thread.title": InText,
		"question.steps.text":   InText,
		"answer.typedAs":        InText,
		"answer.selected":       InText,
		"answer.text":           InText,
		"late.text":             InText,
		"corrections.text":      InText,
		"asker.branch":          InText,
		"asker.project":         InProject,
		"asker.agent":           InAgent,
		"asker.client":          InAgent,
		"agent.name":            InAgent,
		"agent.id":              InAgentID,
		"closedBy.by":           InAnswerer,
		"closedBy.person":       InAnswerer,
		"quorum.votes.by":       InAnswerer,
		"quorum.votes.person":   InAnswerer,
	}
}

// ParseQuery reads words, "phrases in quotes", and either of those after project:, agent: or by:.
// Any text is a query, and it finds at least the waits that hold that very text.
func ParseQuery(text string) (q Query) {
	// Phones type curly quotes. A quote that is never closed is part of a word.
	terms := regexp.MustCompile(`(project:|agent:|by:)?(?:["“]([^"“”]+)["”]|([^\s\pZ]+))`)
	scopes := map[string]SearchScope{"project:": InProject, "agent:": InAgent, "by:": InAnswerer}
	for _, match := range terms.FindAllStringSubmatch(strings.ToLower(text), -1) {
		whole, prefix, value := match[0], match[1], match[2]+match[3]
		if prefix == "" {
			q = append(q, Term{{Anywhere, value}})
		} else {
			q = append(q, Term{{scopes[prefix], value}, {InText, whole}})
		}
	}
	return q
}

// WithAgents returns a query that also finds these agents' waits by the names that they have now.
// A wait holds only the name that its agent had when it asked.
func (q Query) WithAgents(agents []Agent) Query {
	q = slices.Clone(q)
	for i, term := range q {
		for _, a := range agents {
			if term.isIn(InAgent, a.Name) {
				q[i] = append(slices.Clip(q[i]), Pattern{InAgentID, strings.ToLower(a.ID)})
			}
		}
	}
	return q
}

// isIn reports whether the term is in any of the texts, which are fields of one scope.
func (t Term) isIn(scope SearchScope, texts ...string) bool {
	return slices.ContainsFunc(t, func(p Pattern) bool {
		return p.In&scope != 0 && slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), p.Text) })
	})
}
