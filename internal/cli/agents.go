package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/web/client"
)

// FindAgent returns the agent with this id or name, or else the only one whose name has it as a part.
// It never picks between two, unless they have the same whole name and only one is live.
func FindAgent(ctx context.Context, c *client.Client, part string) (client.Agent, error) {
	agents, err := c.Agents(ctx)
	if err != nil {
		return client.Agent{}, err
	}
	if bridge.Blank(part) {
		return client.Agent{}, errors.New("name the agent; `askbridge agents` lists them")
	}
	// The live ones come first.
	if i := slices.IndexFunc(agents, func(a client.Agent) bool { return a.ID == part || strings.EqualFold(a.Name, part) }); i >= 0 {
		return agents[i], nil
	}
	agents = slices.DeleteFunc(agents, func(a client.Agent) bool { return !strings.Contains(strings.ToLower(a.Name), strings.ToLower(part)) })
	switch {
	case len(agents) == 1:
		return agents[0], nil
	case len(agents) == 0 && strings.HasPrefix(part, "agent_"):
		return c.Agent(ctx, part) // It may have gone too long ago to be listed.
	case len(agents) == 0:
		return client.Agent{}, fmt.Errorf("no agent's name has %q; `askbridge agents` lists them", part)
	}
	names := make([]string, len(agents))
	for i, a := range agents {
		names[i] = fmt.Sprintf("%s (%s)", a.Name, state(a))
	}
	return client.Agent{}, fmt.Errorf("%q could be %s; give more of the name", part, strings.Join(names, " or "))
}

// state claims no more of an agent with no hooks than that it is there.
func state(a client.Agent) string {
	if a.State == client.Working && !a.Hooks {
		return "connected"
	}
	return a.State
}

func ago(millis int64) string { return terminal.Duration(time.Since(client.Time(millis))) }

// cell fits a text into a table.
func cell(text string, width int) string { return cmp.Or(terminal.Line(text, width), "-") }

// PrintAgents writes a line for each agent.
func PrintAgents(out io.Writer, agents []client.Agent) error {
	table := newTable(out)
	fmt.Fprintln(table, "NAME\tWHERE\tSTATE\tFOR\tQUEUED\tTASK\tLAST MESSAGE")
	for _, a := range agents {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d\t%s\t%s\n", cell(a.Name, bridge.MaxAgentName), cell(strings.Trim(a.Project+"@"+a.Branch, "@"), 30),
			state(a), ago(a.Since), a.Queued, cell(a.Task, 40), cell(a.LastMessage, 60))
	}
	return table.Flush()
}

// PrintReceipt says what is known of a message that has just been stored. One that is undeliverable gives ExitNo.
func PrintReceipt(out io.Writer, a client.Agent, m client.Message) error {
	name := terminal.Line(a.Name, bridge.MaxAgentName)
	when := "It gets this at its next step."
	switch {
	case m.State == client.Undeliverable:
		fmt.Fprintf(out, "Not delivered to %s: %s.\n", name, reason(m))
		return ExitNo
	case !a.Hooks && m.Interrupt:
		when = "It has no hooks, so it is only asked to stop, with its next askbridge result."
	case !a.Hooks:
		when = "It has no hooks, so it gets this with its next askbridge result."
	case a.State == client.Idle && a.Wakes:
		when = "It is idle, and this wakes it."
	case a.State == client.Idle:
		when = "It is idle and cannot be woken, so it gets this when it next runs."
	}
	fmt.Fprintf(out, "Queued for %s. %s\n", name, when)
	return nil
}

func reason(m client.Message) string {
	return terminal.Line(bridge.Message{Reason: m.Reason}.Explain(), 200)
}

// PrintMessages writes a line for each message.
func PrintMessages(out io.Writer, messages []client.Message) error {
	table := newTable(out)
	fmt.Fprintln(table, "AGO\tBY\tSTATE\tMESSAGE")
	for _, m := range messages {
		state, text := m.State, terminal.Line(m.Text, 80)
		if m.Reason != "" {
			state += ": " + reason(m)
		}
		switch {
		case m.Interrupt:
			text = "(interrupt)"
		case m.Correction:
			text = "(correction) " + text
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", ago(m.At), cell(m.By, 20), state, text)
	}
	return table.Flush()
}
