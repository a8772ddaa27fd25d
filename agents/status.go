package agents

import (
	"fmt"
	"os/exec"
	"slices"
	"time"

	"github.com/askbridge/askbridge/agents/program"
	"github.com/askbridge/askbridge/configs"
)

// shortestDefault is the least that any client waits for a tool unless told otherwise.
const shortestDefault = time.Minute

// Status is how a client stands.
type Status struct {
	Path                       string
	Installed, HasEntry, Hooks bool
	// Unreadable says why its config cannot be read.
	Unreadable error
	// Faults are those of its entry, the worst first.
	Faults []Fault
}

// Fault is a way in which a client will not work as meant.
type Fault struct {
	Harm, Fix string
	// Optional says that the agent can ask unattended all the same.
	Optional bool
}

// Connected reports whether the agent can ask this user's server with nobody at the desk.
func (s Status) Connected() bool { return s.HasEntry && (len(s.Faults) == 0 || s.Faults[0].Optional) }

// Inspect reads a client's config, and works out what the client will do with it.
func (m Machine) Inspect(c Client) Status {
	path, installed := m.locate(c)
	d := open(path)
	c = adapted(c, d)
	_, hasEntry := d.get(entryPath(c)...).(map[string]any)
	s := Status{Path: m.short(path), Installed: installed, HasEntry: hasEntry, Hooks: m.hooked(c), Unreadable: d.err}
	if !hasEntry {
		return s
	}
	faults := slices.Concat(m.checkCommand(d, c), m.checkSettings(d, c, path, program.InEntry, program.InConfig))
	for _, file := range otherFiles(c) {
		faults = append(faults, m.checkSettings(open(m.expand(file)), c, m.expand(file), file)...)
	}
	if c.DenyFile != "" && open(m.expand(c.DenyFile)).text != c.DenyText {
		faults = append(faults, Fault{Harm: program.SelfAnswers, Optional: true})
	}
	if s.Hooks && m.hooksPart(c).alters(false) {
		faults = append(faults, Fault{Harm: "its hooks are out of date", Optional: true})
	}
	for _, optional := range []bool{false, true} {
		for _, f := range faults {
			if f.Fix == "" {
				f.Fix = "run `askbridge setup client " + c.ID + "`"
			}
			if f.Optional == optional && !slices.Contains(s.Faults, f) {
				s.Faults = append(s.Faults, f)
			}
		}
	}
	return s
}

// The checks below leave Fix empty where set-up mends the fault.

func (m Machine) checkCommand(d *document, c Client) (faults []Fault) {
	words := commandOf(d, c)
	if len(words) == 0 {
		return nil
	}
	switch binary, err := exec.LookPath(words[0]); {
	case err != nil:
		return []Fault{{Harm: "it runs " + words[0] + ", which is not there"}}
	case !sameFile(binary, m.Program):
		faults = append(faults, Fault{Harm: "it runs " + words[0] + ", and not this askbridge", Optional: true})
	}
	if given := flag(words, "--call-limit"); c.Timeout.Key != "" {
		limit, _ := configs.ParseDuration(given)
		if allowed := c.Timeout.Of(d.get(entryPath(c, c.Timeout.Key)...)); limit >= max(allowed, shortestDefault) {
			faults = append(faults, Fault{Harm: fmt.Sprintf("its %s does not allow for --call-limit %s", c.Timeout.Key, given)})
		}
	}
	// A script of the user's own may set any variable.
	if m.Config == nil || !slices.Contains(words, "mcp") {
		return faults
	}
	mended := *d
	m.writeEntry(&mended, c)
	left := m.checkServer(&mended, c, commandOf(&mended, c))
	for _, f := range m.checkServer(d, c, words) {
		if !slices.Contains(left, f) {
			f.Fix = ""
		}
		faults = append(faults, f)
	}
	return faults
}

func (m Machine) checkSettings(d *document, c Client, path string, files ...string) (faults []Fault) {
	if d.get(); d.err != nil {
		return []Fault{{Harm: "it cannot read its settings in " + m.short(path), Fix: "mend that file"}}
	}
	for _, s := range settingsIn(c, c.Settings, files...) {
		switch {
		case d.overrules(s):
			faults = append(faults, Fault{s.Harm, "set " + describe(s) + " in " + m.short(path), s.Optional})
		case d.find(s) == nil:
			faults = append(faults, Fault{Harm: s.Harm, Optional: s.Optional})
		}
	}
	for _, s := range settingsIn(c, c.Obstacles, files...) {
		if d.find(s) != nil {
			faults = append(faults, Fault{Harm: s.Harm, Fix: "take " + describe(s) + " out of " + m.short(path)})
		}
	}
	return faults
}

// commandOf returns the program and the arguments of the entry. One with an address has none.
func commandOf(d *document, c Client) (words []string) {
	command := d.get(entryPath(c, "command")...)
	for _, item := range slices.Concat([]any{command}, list(command), list(d.get(entryPath(c, "args")...))) {
		if word, ok := item.(string); ok {
			words = append(words, word)
		}
	}
	return words
}
