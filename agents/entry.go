package agents

import (
	"slices"

	"github.com/askbridge/askbridge/agents/program"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/edit"
)

// Connect plans askbridge's entry in a client's config. Keys that the user has added to it stay.
func (m Machine) Connect(c Client) Change {
	path, installed := m.locate(c)
	if c.Unsure && !installed {
		return Change{Path: m.short(path), Action: NoFile}
	}
	change := m.plan(path, false, func(d *document) { m.writeEntry(d, c) })
	change.Note = c.Note
	return change
}

// Disconnect plans the removal of askbridge's entry.
func (m Machine) Disconnect(c Client) Change {
	path, _ := m.locate(c)
	return m.plan(path, true, func(d *document) { d.delete(entryPath(adapted(c, d))...) })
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

// adapted fits the client to the version that wrote its config. opencode 2 keeps its
// servers a level down, and waits for hours without being told.
func adapted(c Client, d *document) Client {
	if _, nested := d.get("mcp", "servers").(map[string]any); c.ID == "opencode" && nested && d.get("mcp", "servers", "type") == nil {
		c.Servers, c.Timeout = []string{"mcp", "servers"}, program.Timeout{}
	}
	return c
}

func (m Machine) writeEntry(d *document, c Client) {
	c = adapted(c, d)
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
	environment := "env"
	if c.Kind == "local" {
		environment = "environment"
		d.set(append([]string{m.Program}, args...), entryPath(c, "command")...)
	} else {
		d.set(m.Program, entryPath(c, "command")...)
		d.set(args, entryPath(c, "args")...)
	}
	if t := c.Timeout; t.Key != "" && t.Of(d.get(entryPath(c, t.Key)...)) < t.Want {
		d.set(int64(t.Want/t.Unit), entryPath(c, t.Key)...)
	}
	if m.ServerURL != "" {
		d.set(m.ServerURL, entryPath(c, environment, "ASKBRIDGE_URL")...)
	}
}
