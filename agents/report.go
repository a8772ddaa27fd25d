package agents

import (
	"errors"
	"fmt"
	"io"

	"github.com/askbridge/askbridge/internal/terminal"
)

// Job is what `askbridge setup client` is asked to do.
type Job struct{ Remove, Hooks, DryRun bool }

// Do does a job for one client, and says on out what became of each file.
func (m Machine) Do(c Client, job Job, out io.Writer) error {
	say := func(format string, args ...any) { fmt.Fprintln(out, terminal.Text(fmt.Sprintf(format, args...))) }
	entry, hook, verb, done := m.Connect, m.hook, "write %s to", "wrote %s to"
	if job.Remove {
		entry, hook, verb, done = m.Disconnect, m.unhook, "remove %s from", "removed %s from"
	}
	run := func(what string, change Change) Change {
		if !job.DryRun {
			change = change.Apply()
		}
		switch {
		case change.Err != nil:
		case change.writes() && job.DryRun:
			say("%s: would "+verb+" %s", c.Name, what, change.Path)
		case change.writes():
			say("%s: "+done+" %s", c.Name, what, change.Path)
			if change.Note != "" {
				say("  %s", change.Note)
			}
		case change.Action == Present:
			say("%s: %s already has %s", c.Name, change.Path, what)
		case job.Remove:
			say("%s: %s does not have %s", c.Name, change.Path, what)
		default:
			say("%s: its config is not at %s. Add this in its MCP settings:", c.Name, change.Path)
		}
		return change
	}

	first := run("the entry", entry(c))
	if !job.Remove && first.Err != nil {
		say("%s: the entry to add by hand is:", c.Name)
	}
	if !job.Remove && (first.Err != nil || first.Action == NoFile || job.DryRun && first.writes()) {
		fmt.Fprint(out, terminal.Text(m.Entry(c)))
	}
	switch {
	case !c.HasHooks():
	case job.Hooks:
		return errors.Join(first.Err, run("the hooks", hook(c)).Err)
	case job.Remove && hook(c).writes():
		say("  Its hooks stay. Add --hooks to remove them too.")
	}
	return first.Err
}
