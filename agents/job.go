package agents

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/agents/program"
	"github.com/askbridge/askbridge/internal/terminal"
)

// Job is what `askbridge setup client` is asked to do.
type Job struct{ Remove, Hooks, DryRun bool }

// Action is what a Change does to its file.
type Action string

// The actions.
const (
	Created Action = "created"
	Updated Action = "updated"
	// Present and Absent say that the file was already as wanted.
	Present Action = "already-configured"
	Absent  Action = "not-configured"
	// NoFile says that there is nothing to remove from, or no known place to write to.
	NoFile Action = "not-found"
	Failed Action = "error"
)

// Change is what a job did to one part of a client's set-up, or would do in a dry run.
type Change struct {
	// Path is the file, as people write it.
	Path   string
	Action Action
	Err    error
	// Note is what the user must know once it is made.
	Note string

	part part
}

func (c Change) writes() bool { return c.Action == Created || c.Action == Updated }

const theEntry = "the entry"

// part is one of the things that set-up keeps in a client's files. Two parts may share a file.
type part struct {
	name, path string
	// edit adds the part or removes it, and returns any note for the user.
	edit func(d *document, remove bool) (note string)
	// whole says that the part is all of its file, which is deleted with it.
	whole bool
}

func wholeFile(name, path, text string) part {
	return part{name: name, path: path, whole: true, edit: func(d *document, remove bool) string {
		if d.text = text; remove {
			d.text = ""
		}
		return ""
	}}
}

// alters reports whether adding the part, or removing it, would change its file.
func (p part) alters(remove bool) bool {
	d := open(p.path)
	p.edit(d, remove)
	return d.err == nil && d.text != d.file.Text
}

// parts lists what a job covers. The entry is first.
func (m Machine) parts(c Client, job Job) []part {
	config, _ := m.locate(c)
	parts := []part{{name: theEntry, path: config, edit: func(d *document, remove bool) string {
		c := adapted(c, d)
		if remove {
			d.delete(entryPath(c)...)
			c.Note = ""
		} else {
			m.writeEntry(d, c)
		}
		d.applyOwn(settingsIn(c, c.Settings, program.InConfig), remove)
		return c.Note
	}}}
	for _, file := range otherFiles(c) {
		parts = append(parts, part{name: "the settings", path: m.expand(file), edit: func(d *document, remove bool) string {
			d.applyOwn(settingsIn(c, c.Settings, file), remove)
			return ""
		}})
	}
	if c.DenyFile != "" {
		parts = append(parts, wholeFile("the deny rule", m.expand(c.DenyFile), c.DenyText))
	}
	// Hooks that are there are brought up to date.
	if c.HasHooks() && job.Hooks || !job.Remove && m.hooked(c) {
		parts = append(parts, m.hooksPart(c))
	}
	return parts
}

// changes does a job for one client. It writes each file once, so that the backup holds the file as the user had it.
func (m Machine) changes(c Client, job Job) (changes []Change) {
	parts, files := m.parts(c, job), map[string]*document{}
	if _, installed := m.locate(c); c.Unsure && !installed {
		return []Change{{Path: m.short(parts[0].path), Action: NoFile, part: parts[0]}}
	}
	for _, p := range parts {
		if files[p.path] == nil {
			files[p.path] = open(p.path)
		}
		d := files[p.path]
		change, before := Change{Path: m.short(p.path), part: p}, d.text
		switch change.Note = p.edit(d, job.Remove); {
		case d.err != nil:
		case !d.file.Exists && job.Remove:
			change.Action = NoFile
		case !d.file.Exists:
			change.Action = Created
		case d.text != before:
			change.Action = Updated
		case job.Remove:
			change.Action = Absent
		default:
			change.Action = Present
		}
		changes = append(changes, change)
	}
	for i, p := range parts {
		d := files[p.path]
		// The first part in a file saves it, and carries its error.
		if slices.IndexFunc(parts, func(other part) bool { return other.path == p.path }) == i {
			if !job.DryRun {
				d.save(p.whole)
			}
			if d.err != nil {
				changes[i].Err = fmt.Errorf("%s was left alone: %w", changes[i].Path, d.err)
			}
		}
		if d.err != nil {
			changes[i].Action = Failed
		}
	}
	return changes
}

// Connect writes all that a client needs, and sums up how that went.
func (m Machine) Connect(c Client) Change { return summary(m.changes(c, Job{})) }

// Disconnect undoes Connect. Hooks stay.
func (m Machine) Disconnect(c Client) Change { return summary(m.changes(c, Job{Remove: true})) }

// summary is the entry's change, unless a later one says more.
func summary(changes []Change) Change {
	all := changes[0]
	for _, change := range changes[1:] {
		if change.Err != nil {
			all.Action, all.Err = Failed, errors.Join(all.Err, change.Err)
		} else if change.writes() && all.Err == nil && !all.writes() {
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
	for _, change := range m.changes(c, job) {
		what := change.part.name
		switch err = errors.Join(err, change.Err); {
		case change.Err != nil && what == theEntry && !job.Remove:
			say("%s: the entry to add by hand is:", c.Name)
		case change.Action == Failed:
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
