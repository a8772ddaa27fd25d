package agents

import (
	"fmt"
	"os/exec"
	"slices"
	"time"

	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/edit"
)

// shortestDefault is the least that any client waits for a tool unless told otherwise.
const shortestDefault = time.Minute

// Status is how a client stands.
type Status struct {
	Path                        string
	Installed, Connected, Hooks bool
	// Unreadable says why its config cannot be read.
	Unreadable error
	// Broken says why its entry will not work, and Doubt why it may not work as meant. Connect mends both.
	Broken, Doubt string
}

// Inspect reads a client's config.
func (m Machine) Inspect(c Client) Status {
	path, installed := m.locate(c)
	s := Status{Path: m.short(path), Installed: installed, Hooks: c.HasHooks() && m.unhook(c).writes()}
	file, err := edit.Read(path)
	if err != nil {
		s.Unreadable = err
		return s
	}
	d := &document{format: edit.FormatOf(path), text: file.Text}
	c = adapted(c, d)
	entry, connected := d.get(entryPath(c)...).(map[string]any)
	s.Connected, s.Unreadable = connected, d.err

	words := slices.Concat(wordsOf(entry["command"]), wordsOf(entry["args"]))
	if len(words) == 0 {
		return s
	}
	switch program, err := exec.LookPath(words[0]); {
	case err != nil:
		s.Broken = "it runs " + words[0] + ", which is not there"
	case !sameFile(program, m.Program):
		s.Doubt = "it runs " + words[0] + ", and not this askbridge"
	}
	if i := slices.Index(words, "--call-limit") + 1; i > 0 && i < len(words) && c.CallLimit > 0 && c.Timeout.Key != "" {
		limit, _ := configs.ParseDuration(words[i])
		if allowed := c.Timeout.Of(entry[c.Timeout.Key]); limit >= max(allowed, shortestDefault) {
			s.Broken = fmt.Sprintf("its %s does not allow for --call-limit %s", c.Timeout.Key, words[i])
		}
	}
	return s
}

func wordsOf(value any) (words []string) {
	list, ok := value.([]any)
	if !ok {
		list = []any{value}
	}
	for _, item := range list {
		if word, ok := item.(string); ok {
			words = append(words, word)
		}
	}
	return words
}
