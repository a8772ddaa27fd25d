package agents

import (
	"slices"

	"github.com/askbridge/askbridge/agents/program"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/edit"
)

// planEntry plans askbridge's entry in a client's config, and the settings in the same file.
// Keys that the user has added to the entry stay.
func (m Machine) planEntry(c Client, remove bool) Change {
	path, installed := m.locate(c)
	if c.Unsure && !installed && !remove {
		return Change{Path: m.short(path), Action: NoFile}
	}
	change := m.plan(path, remove, func(d *document) {
		c := adapted(c, d)
		if remove {
			d.delete(entryPath(c)...)
		} else {
			m.writeEntry(d, c)
		}
		d.settle(settingsIn(c, c.Settings, program.InConfig), remove)
	})
	if !remove {
		change.Note = c.Note
	}
	return change
}

// Entry returns a config that holds askbridge's entry alone, to paste from.
func (m Machine) Entry(c Client) string {
	d := &document{format: edit.FormatOf(c.Files[0])}
	m.writeEntry(d, c)
	return d.text
}

func entryPath(c Client, keys ...string) []string {
	return slices.Concat(c.Servers, []string{program.EntryName}, keys)
}

// adapted fits the client to its config as it stands.
func adapted(c Client, d *document) Client {
	if c.Adapt == nil {
		return c
	}
	return c.Adapt(d.get)
}

func (m Machine) writeEntry(d *document, c Client) {
	args := []string{"mcp", "--tools", "ask"}
	if c.CallLimit > 0 {
		args = append(args, "--call-limit", configs.FormatDuration(c.CallLimit))
	}
	args = append(args, m.Flags...)

	// An entry has a command or an address, never both.
	if slices.ContainsFunc([]string{"url", "serverUrl", "httpUrl"}, func(key string) bool { return d.get(entryPath(c, key)...) != nil }) {
		for _, key := range []string{"url", "serverUrl", "httpUrl", "type", "headers", "oauth", "http_headers", "env_http_headers", "bearer_token_env_var"} {
			d.delete(entryPath(c, key)...)
		}
	}
	if c.Kind != "" {
		d.set(c.Kind, entryPath(c, "type")...)
	}
	if c.Kind == "local" {
		d.set(append([]string{m.Program}, args...), entryPath(c, "command")...)
	} else {
		d.set(m.Program, entryPath(c, "command")...)
		d.set(args, entryPath(c, "args")...)
	}
	if t := c.Timeout; t.Key != "" && t.Of(d.get(entryPath(c, t.Key)...)) < t.Want {
		d.set(int64(t.Want/t.Unit), entryPath(c, t.Key)...)
	}
	d.settle(settingsIn(c, c.Settings, program.InEntry), false)
	d.settle(settingsIn(c, c.Obstacles, program.InEntry), true)
	m.writeEnvironment(d, c)
}
