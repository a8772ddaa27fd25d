package agents

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/askbridge/askbridge/agents/program"
	"github.com/askbridge/askbridge/internal/edit"
)

// A hook gives up before the agent gives up on it, so that it can close its wait.
const (
	hookWait    = "12h"
	hookTimeout = 12*time.Hour + 5*time.Minute
	// listenTimeout is about the longest that a timer in JavaScript can run.
	listenTimeout = 24 * 24 * time.Hour
	listenFlag    = " --listen"
)

// hooked reports whether the client has askbridge's hooks.
func (m Machine) hooked(c Client) bool { return c.HasHooks() && m.hooksPart(c).alters(true) }

// hooksPart is the hooks of a client that has them, in place of any that an earlier version wrote.
func (m Machine) hooksPart(c Client) part {
	words := slices.Concat([]string{m.Program, "hook", c.Hooks.Agent, "--follow", "--timeout", hookWait}, m.Flags)
	if m.ServerURL != "" {
		words = append(words, "--url", m.ServerURL)
	}
	name, path := "the hooks", m.expand(c.Hooks.File)
	if c.Hooks.Plugin != "" {
		array, _ := json.Marshal(words) // Strings cannot fail.
		return wholeFile(name, path, strings.Replace(c.Hooks.Plugin, `["askbridge", "hook", "`+c.Hooks.Agent+`"]`, string(array), 1))
	}
	command := m.shell(words)
	return part{name: name, path: path, edit: func(d *document, remove bool) string {
		wanted := *c.Hooks
		if remove {
			wanted = program.Hooks{}
		}
		return m.setHooks(d, c, wanted, command)
	}}
}

// setHooks leaves a document with askbridge's hook on the wanted events, and on no others.
func (m Machine) setHooks(d *document, c Client, wanted program.Hooks, command string) (note string) {
	for _, e := range wanted.Events {
		handler, unit := map[string]any{"type": "command", "command": command}, cmp.Or(wanted.TimeoutUnit, time.Second)
		switch maps.Copy(handler, e.Keys); {
		case e.Waits:
			handler["timeout"] = int64(hookTimeout / unit)
		case e.Listens:
			handler["command"], handler["timeout"] = command+listenFlag, int64(listenTimeout/unit)
		}
		find := func(pattern string) []string {
			return findHook(d, e.Name, func(command string) bool {
				return matches(pattern)(command) && strings.HasSuffix(command, listenFlag) == e.Listens
			})
		}
		if path := find(m.plainHook(c)); path != nil && e.AllTools && edit.Get(d.get(path[:3]...), "matcher") != nil {
			removeHooks(d, e.Name, m.plainHook(c))
		}
		if path := find(m.plainHook(c)); path != nil {
			for _, key := range slices.Sorted(maps.Keys(handler)) {
				d.set(handler[key], append(path, key)...)
			}
		} else if find(m.anyHook(c)) == nil {
			d.set(map[string]any{"hooks": []any{handler}}, "hooks", e.Name, strconv.Itoa(len(list(d.get("hooks", e.Name)))))
		}
	}
	events, _ := d.get("hooks").(map[string]any)
	for _, event := range slices.Sorted(maps.Keys(events)) {
		if !slices.ContainsFunc(wanted.Events, func(e program.Event) bool { return e.Name == event }) {
			removeHooks(d, event, m.plainHook(c))
		}
		if findHook(d, event, func(command string) bool { return matches(m.anyHook(c))(command) && !matches(m.plainHook(c))(command) }) != nil {
			note = "A hook of your own that runs askbridge is left as it is."
		}
	}
	return strings.TrimSpace(wanted.Note + " " + note)
}

// removeHooks removes an event's handlers whose command matches a pattern, and whatever held nothing else.
func removeHooks(d *document, event, pattern string) {
	for path := findHook(d, event, matches(pattern)); path != nil; path = findHook(d, event, matches(pattern)) {
		if handlers, group := path[:4], path[:3]; len(list(d.get(handlers...))) == 1 {
			path = group
		}
		d.prune(path, false)
	}
}

// anyHook matches a command that runs askbridge's hook, from wherever it was installed, and under a name such as askbridge-linux-amd64 too.
func (m Machine) anyHook(c Client) string {
	return `(askbridge[\w.-]*|` + regexp.QuoteMeta(filepath.Base(m.Program)) + `)['"]? hook ` + c.Hooks.Agent + `\b`
}

// plainHook matches a command that does nothing else, and so is ours to rewrite.
func (m Machine) plainHook(c Client) string {
	const word = `('[^']*'|"[^"]*"|\\'|[^\s'";&|<>()$` + "`" + `])+`
	return `^(('[^']*'\\')*'[^']*|"[^"]*|[^\s'";&|=]*)` + m.anyHook(c) + `( ` + word + `)*$`
}

func matches(pattern string) func(string) bool { return regexp.MustCompile(pattern).MatchString }

// findHook returns the path of an event's first handler whose command is ours.
func findHook(d *document, event string, ours func(command string) bool) []string {
	for i, group := range list(d.get("hooks", event)) {
		for j, h := range list(edit.Get(group, "hooks")) {
			if command, _ := edit.Get(h, "command").(string); ours(command) {
				return []string{"hooks", event, strconv.Itoa(i), "hooks", strconv.Itoa(j)}
			}
		}
	}
	return nil
}

func list(value any) []any {
	items, _ := value.([]any)
	return items
}

// shell writes a command for the shell that runs hooks. On Windows that may be
// cmd or Git's bash, and both take forward slashes and double quotes.
func (m Machine) shell(words []string) string {
	plain := regexp.MustCompile(`^[\w/.:@+=-]+$`)
	for i, word := range words {
		if m.OS == "windows" {
			word = strings.ReplaceAll(word, `\`, "/")
		}
		switch {
		case plain.MatchString(word):
			words[i] = word
		case m.OS == "windows":
			words[i] = `"` + word + `"`
		default:
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
