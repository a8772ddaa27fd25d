package agents

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/askbridge/askbridge/internal/terminal"
)

// Job is what `askbridge setup client` is asked to do.
type Job struct{ Remove, Hooks, DryRun bool }

const theEntry = "the entry"

// changes does a job for one client. It yields what each step was about, and how it went.
// Two steps may edit one file, so each is planned only once the last is made.
func (m Machine) changes(c Client, job Job) iter.Seq2[string, Change] {
	type step struct {
		what string
		plan func() Change
	}
	steps := []step{{theEntry, func() Change { return m.planEntry(c, job.Remove) }}}
	for _, file := range otherFiles(c) {
		steps = append(steps, step{"the settings", func() Change {
			return m.plan(m.expand(file), job.Remove, func(d *document) { d.settle(settingsIn(c, c.Settings, file), job.Remove) })
		}})
	}
	if text := c.DenyText; c.DenyFile != "" {
		if job.Remove {
			text = ""
		}
		steps = append(steps, step{"the deny rule", func() Change { return m.planFile(m.expand(c.DenyFile), text) }})
	}
	switch {
	case job.Remove && job.Hooks && c.HasHooks():
		steps = append(steps, step{"the hooks", func() Change { return m.unhook(c) }})
	case !job.Remove && c.HasHooks() && (job.Hooks || m.hooked(c)): // Hooks that are there are brought up to date.
		steps = append(steps, step{"the hooks", func() Change { return m.hook(c) }})
	}
	return func(yield func(string, Change) bool) {
		for _, s := range steps {
			change := s.plan()
			if !job.DryRun {
				change = change.Apply()
			}
			if !yield(s.what, change) {
				return
			}
		}
	}
}

// hooked reports whether the client has askbridge's hooks.
func (m Machine) hooked(c Client) bool { return c.HasHooks() && m.unhook(c).writes() }

// Connect writes all that a client needs, and sums up how that went.
func (m Machine) Connect(c Client) Change { return summary(m.changes(c, Job{})) }

// Disconnect undoes Connect. Hooks stay.
func (m Machine) Disconnect(c Client) Change { return summary(m.changes(c, Job{Remove: true})) }

// summary is the entry's change, unless a later one says more.
func summary(changes iter.Seq2[string, Change]) (all Change) {
	for what, change := range changes {
		switch {
		case what == theEntry:
			all = change
		case change.Err != nil:
			all.Action, all.Err = Failed, errors.Join(all.Err, change.Err)
		case change.writes() && all.Err == nil && !all.writes():
			all.Action = Updated
		}
	}
	return all
}

// Do does a job for one client, and says on out what became of each file.
func (m Machine) Do(c Client, job Job, out io.Writer) (err error) {
	say := func(format string, args ...any) { fmt.Fprintln(out, terminal.Text(fmt.Sprintf(format, args...))) }
	verb, done := "write %s to", "wrote %s to"
	if job.Remove {
		verb, done = "remove %s from", "removed %s from"
	}
	for what, change := range m.changes(c, job) {
		switch err = errors.Join(err, change.Err); {
		case change.Err != nil && what == theEntry && !job.Remove:
			say("%s: the entry to add by hand is:", c.Name)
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
		if what == theEntry && !job.Remove && (change.Err != nil || change.Action == NoFile || job.DryRun && change.writes()) {
			fmt.Fprint(out, terminal.Text(m.Entry(c)))
		}
	}
	switch {
	case job.Remove && !job.Hooks && m.hooked(c):
		say("  Its hooks stay. Add --hooks to remove them too.")
	case !job.Remove && !job.DryRun && err == nil:
		// What is left is the user's own setting, or one that only their shell has.
		for _, f := range m.Inspect(c).Faults {
			say("  But %s. %s.", f.Harm, strings.ToUpper(f.Fix[:1])+f.Fix[1:])
		}
	}
	return err
}
