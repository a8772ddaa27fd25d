package agents

import (
	"cmp"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/agents/program"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/edit"
)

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

// writeEntry keeps the keys that the user has added to the entry.
func (m Machine) writeEntry(d *document, c Client) {
	args := append([]string{"mcp"}, toolFlags(commandOf(d, c))...)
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
	d.apply(settingsIn(c, c.Settings, program.InEntry), false)
	d.apply(settingsIn(c, c.Obstacles, program.InEntry), true)
	m.writeEnvironment(d, c)
}

// toolFlags returns the flags that choose an entry's tools: the set for asking, and what the user has chosen in its old command.
func toolFlags(old []string) []string {
	if i := slices.Index(old, "mcp"); i >= 0 {
		old = old[i:]
	} else {
		old = nil
	}
	sets := cmp.Or(flag(old, "--tools"), "ask")
	if !slices.Contains(strings.Split(sets, ","), "ask") {
		sets = "ask," + sets
	}
	flags := []string{"--tools", sets}
	for _, names := range [][2]string{{"--disable-tools", "-d"}, {"--timeout", "-t"}} {
		if value := cmp.Or(flag(old, names[0]), flag(old, names[1])); value != "" {
			flags = append(flags, names[0], value)
		}
	}
	return flags
}

// settingsIn returns those of a client's settings that belong in a file. The paths of those
// in the entry are made to start at the top of the config.
func settingsIn(c Client, settings []program.Setting, files ...string) (found []program.Setting) {
	for _, s := range settings {
		if !slices.Contains(files, s.File) {
			continue
		}
		if s.File == program.InEntry {
			s.Path = entryPath(c, s.Path...)
		}
		found = append(found, s)
	}
	return found
}

// otherFiles lists the files, apart from its config, in which a client has settings.
func otherFiles(c Client) (files []string) {
	for _, s := range c.Settings {
		if s.File != program.InEntry && s.File != program.InConfig && !slices.Contains(files, s.File) {
			files = append(files, s.File)
		}
	}
	return files
}
