package bridge

import "strings"

// LeadLength is the most characters in a lead, which is about what a lock screen shows.
const LeadLength = 120

// Lead returns the start of some Markdown as one line: its first code block, or else its first paragraph.
func Lead(markdown string) string {
	lines := strings.Split(Head(strings.TrimSpace(markdown), 10*LeadLength), "\n")
	sep, end := " ", ""
	if info := strings.TrimLeft(lines[0], "`"); len(lines[0])-len(info) >= len("```") {
		// In code a line break parts two commands, so it is shown.
		lines, sep, end = lines[1:], " ⏎ ", strings.TrimSuffix(lines[0], info)
	} else if title, heading := strings.CutPrefix(strings.TrimLeft(lines[0], "#"), " "); heading {
		lines[0] = title
	}
	var kept []string
	for _, line := range lines {
		if line = strings.TrimSpace(line); line == end {
			break
		} else if line != "" {
			kept = append(kept, line)
		}
	}
	lead := strings.Join(kept, sep)
	if Head(lead, LeadLength) != lead {
		return Head(lead, LeadLength-1) + "…"
	}
	return lead
}

// Headline returns the title with which a notification leads with its context, the part after [ContextRule].
// Such a title is masked with that context.
func Headline(context string) string { return strings.TrimSpace(Label(Lead(context), MaxLabel)) }

// headline returns the [Headline] of a notification's context, if it has one.
func (q Question) headline() string {
	_, context, _ := strings.Cut(q.Text, ContextRule)
	return Headline(context)
}

func (q Question) hasHeadline() bool { return q.Header != "" && q.Header == q.headline() }

// RepeatsContext reports whether the question's text is only the [Lead] of its context, as a
// permission's is. Such a text is masked and withheld with the context, and a card shows it once.
func (q Question) RepeatsContext() bool { return q.Text != "" && q.Text == Lead(q.Context) }
