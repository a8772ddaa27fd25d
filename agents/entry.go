package agents

import (
	"slices"
	"time"

	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/edit"
)

// Connect plans askbridge's entry in a client's config. Keys that the user has added to it stay.
func (m Machine) Connect(c Client) Change {
	path, installed := m.locate(c)
	if c.unsure && !installed {
		return Change{Path: m.short(path), Action: NoFile}
	}
	change := m.plan(path, false, func(d *document) { m.writeEntry(d, c) })
	change.Note = c.Note
	return change
}

// Disconnect plans the removal of askbridge's entry.
func (m Machine) Disconnect(c Client) Change {
	path, _ := m.locate(c)
	return m.plan(path, true, func(d *document) { d.delete(c.in(d).entry()...) })
}

// Entry returns a config that holds askbridge's entry alone, to paste from.
func (m Machine) Entry(c Client) string {
	d := &document{format: edit.FormatOf(c.files[0])}
	m.writeEntry(d, c)
	return d.text
}

func (c Client) entry(keys ...string) []string {
	return slices.Concat(c.servers, []string{entryName}, keys)
}

// in adapts the client to the version that wrote its config. opencode 2 keeps its
// servers a level down, and waits for hours without being told.
func (c Client) in(d *document) Client {
	if _, nested := d.get("mcp", "servers").(map[string]any); c.ID == "opencode" && nested && d.get("mcp", "servers", "type") == nil {
		c.servers, c.timeout = []string{"mcp", "servers"}, timeout{}
	}
	return c
}

func (m Machine) writeEntry(d *document, c Client) {
	c = c.in(d)
	args := []string{"mcp", "--tools", "ask"}
	if c.callLimit > 0 {
		args = append(args, "--call-limit", configs.FormatDuration(c.callLimit))
	}
	args = append(args, m.Flags...)

	// An entry has a command or an address, never both.
	if slices.ContainsFunc([]string{"url", "serverUrl", "httpUrl"}, func(key string) bool { return d.get(c.entry(key)...) != nil }) {
		for _, key := range []string{"url", "serverUrl", "httpUrl", "type", "headers", "oauth", "http_headers", "env_http_headers", "bearer_token_env_var"} {
			d.delete(c.entry(key)...)
		}
	}
	if c.kind != "" {
		d.set(c.kind, c.entry("type")...)
	}
	environment := "env"
	if c.kind == "local" {
		environment = "environment"
		d.set(append([]string{m.Program}, args...), c.entry("command")...)
	} else {
		d.set(m.Program, c.entry("command")...)
		d.set(args, c.entry("args")...)
	}
	if t := c.timeout; t.key != "" && t.in(d.get(c.entry(t.key)...)) < t.want {
		d.set(int64(t.want/t.unit), c.entry(t.key)...)
	}
	if m.ServerURL != "" {
		d.set(m.ServerURL, c.entry(environment, "ASKBRIDGE_URL")...)
	}
}

// in returns the length of time that an entry's value stands for, or zero.
func (t timeout) in(value any) time.Duration {
	switch n := value.(type) {
	case int64:
		return time.Duration(n) * t.unit
	case float64:
		return time.Duration(n * float64(t.unit))
	default:
		return 0
	}
}
