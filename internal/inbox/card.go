package inbox

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/web/client"
)

const (
	agentGone    = "The agent has gone. An answer reaches it only if it comes back soon."
	agentStopped = "The agent stopped waiting. An answer reaches it only if it asks again."
)

// card shows a wait in full, with the question last, next to the prompt. Each line that an
// agent wrote has a bar before it, so that none can pass for an option or for the inbox's own words.
func card(w client.Wait, now time.Time) string {
	var left string
	switch {
	case w.FrozenSeconds > 0:
		left = "countdown frozen"
	case w.ExpiresAt != 0:
		left = terminal.Duration(client.Time(w.ExpiresAt).Sub(now)) + " left"
	}
	lines := []string{"", "┌ " + join(" · ", source(w), left), quote(join("\n\n", w.Context, w.Question))}
	for i, label := range question(w).Choices() {
		option := fmt.Sprintf("├ %s%d  %s", keyPrefix(w), i+1, strings.Join(strings.Fields(label), " "))
		if slices.Contains(w.Recommended, label) {
			option += "  (recommended)"
		}
		lines = append(lines, option)
	}
	if w.Scope != (client.Scope{}) {
		lines = append(lines, fmt.Sprintf("├ %d  Yes, for this session: %s", grantKey, w.Scope))
	}
	lines = append(lines, "└ "+hint(w))
	if w.InterruptsAt != 0 {
		lines = append(lines, agentGone)
	}
	if w.StoppedWaiting {
		lines = append(lines, agentStopped)
	}
	return strings.Join(lines, "\n")
}

func hint(w client.Wait) string {
	switch prefix := keyPrefix(w); {
	case w.Scope != (client.Scope{}):
		return "Only 1, 3 or yes approves. Any other text is passed on, and counts as no."
	case w.YesNo:
		return "Only 1 or yes approves. Any other text is passed on, and counts as no."
	case w.Multiple:
		return fmt.Sprintf("Choose one or more, as in %[1]s1,%[1]s2, or type an answer.", prefix)
	case len(w.Options) > 0:
		return fmt.Sprintf("Choose one, as in %s1, or type an answer.", prefix)
	case w.Placeholder != "":
		return "Type an answer: " + terminal.Line(w.Placeholder, 200)
	default:
		return "Type an answer."
	}
}

// source says who asks, and about what.
func source(w client.Wait) string {
	return terminal.Line(cmp.Or(join(" · ", w.Thread.Title, join("@", w.Project, w.Branch), cmp.Or(w.AgentName, w.Client), w.Header), "An agent"), 200)
}

func headline(w client.Wait) string {
	return "[" + source(w) + "] " + terminal.Line(cmp.Or(w.Question, w.Context), 80)
}

func list(waits []client.Wait) string {
	lines := []string{fmt.Sprintf("Open waits: %d", len(waits))}
	for _, w := range waits {
		lines = append(lines, "  "+headline(w))
	}
	return strings.Join(lines, "\n")
}

// saved confirms an answer, and says so if its words count as a no.
func saved(w client.Wait, r client.Reply) string {
	if r.ForSession {
		return "Saved: Yes, for this session"
	}
	answer := cmp.Or(strings.Join(r.Options, ", "), r.Message)
	if _, chosen := question(w).Choice(answer); question(w).IsYesNo() && !chosen {
		return "Saved as a no: " + terminal.Line(answer, 70)
	}
	return "Saved: " + terminal.Line(answer, 70)
}

// ending says how a wait ended, from the refusal of a request about it.
func ending(err error) string {
	closed, ok := errors.AsType[*client.Error](err)
	if !ok || closed.Status == "" {
		return "Closed"
	}
	text := strings.ToUpper(closed.Status[:1]) + closed.Status[1:]
	if closed.Denied {
		text = "No · " + text
	}
	if closed.By != "" {
		text += " by " + closed.By
	}
	if closed.Via != "" {
		text += " via " + closed.Via
	}
	return terminal.Line(text, 100)
}

func quote(text string) string {
	return "│ " + strings.ReplaceAll(strings.TrimRight(text, "\r\n"), "\n", "\n│ ")
}

// join leaves out the parts that are empty.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
