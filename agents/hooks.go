package agents

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/askbridge/askbridge/agents/program"
	"github.com/askbridge/askbridge/internal/edit"
)

// A hook gives up before the agent gives up on it, so that it can close its wait.
const (
	hookWait    = "55m"
	hookSeconds = 3600
)

const customHookNote = "A hook of your own that runs askbridge is left as it is."

// handler is a hook as both clients write it.
type handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

// hook plans the hooks of a client that HasHooks.
func (m Machine) hook(c Client) Change {
	words := slices.Concat([]string{m.Program, "hook", c.Hooks.Agent, "--timeout", hookWait}, m.Flags)
	if m.ServerURL != "" {
		words = append(words, "--url", m.ServerURL)
	}
	command, note := m.shell(words), c.Hooks.Note
	change := m.plan(m.expand(c.Hooks.File), false, func(d *document) {
		for _, e := range c.Hooks.Events {
			if findHook(d, e, m.plainHook(c)) == nil && findHook(d, e, m.anyHook(c)) != nil {
				note = strings.TrimSpace(c.Hooks.Note + " " + customHookNote)
				continue
			}
			if path := findHook(d, e, m.plainHook(c)); path != nil {
				d.set(command, append(path, "command")...)
				d.set(hookSeconds, append(path, "timeout")...)
				continue
			}
			d.set(struct {
				Matcher string    `json:"matcher,omitempty"`
				Hooks   []handler `json:"hooks"`
			}{e.Matcher, []handler{{"command", command, hookSeconds}}}, "hooks", e.Name, strconv.Itoa(len(list(d.get("hooks", e.Name)))))
		}
	})
	change.Note = note
	return change
}

// unhook plans the removal of those hooks, and of whatever held nothing else.
func (m Machine) unhook(c Client) Change {
	var note string
	change := m.plan(m.expand(c.Hooks.File), true, func(d *document) {
		for _, e := range c.Hooks.Events {
			for path := findHook(d, e, m.plainHook(c)); path != nil; path = findHook(d, e, m.plainHook(c)) {
				d.delete(path...)
				if handlers, group := path[:4], path[:3]; len(list(d.get(handlers...))) == 0 {
					d.delete(group...)
				}
				if len(list(d.get("hooks", e.Name))) == 0 {
					d.delete("hooks", e.Name)
				}
				if edit.Equal(d.get("hooks"), struct{}{}) {
					d.delete("hooks")
				}
			}
			if findHook(d, e, m.anyHook(c)) != nil {
				note = customHookNote
			}
		}
	})
	change.Note = note
	return change
}

// anyHook matches a command that runs askbridge's hook, from wherever it was installed.
func (m Machine) anyHook(c Client) string {
	return `(askbridge(\.exe)?|` + regexp.QuoteMeta(filepath.Base(m.Program)) + `)['"]? hook ` + c.Hooks.Agent + `\b`
}

// plainHook matches a command that does nothing else, and so is ours to rewrite.
func (m Machine) plainHook(c Client) string {
	const word = `('[^']*'|"[^"]*"|\\'|[^\s'";&|<>()$` + "`" + `])+`
	return `^(('[^']*'\\')*'[^']*|"[^"]*|[^\s'";&|=]*)` + m.anyHook(c) + `( ` + word + `)*$`
}

// findHook returns the path of an event's first handler whose command matches a pattern.
func findHook(d *document, e program.Event, pattern string) []string {
	ours := regexp.MustCompile(pattern)
	for i, group := range list(d.get("hooks", e.Name)) {
		for j, h := range list(edit.Get(group, "hooks")) {
			if command, _ := edit.Get(h, "command").(string); ours.MatchString(command) {
				return []string{"hooks", e.Name, strconv.Itoa(i), "hooks", strconv.Itoa(j)}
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
