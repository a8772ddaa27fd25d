package agents

import (
	"regexp"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/agents/program"
	"github.com/askbridge/askbridge/configs"
)

// A client need not pass on the variables of the user's shell, and without them `askbridge mcp`
// may find another config and start a second server. So places go into the entry as they are,
// and the other variables, which may be secret, by name.

// useConfig works out the flags and variables with which an entry reaches cfg, whatever environment its client gives it.
func (m *Machine) useConfig(cfg *configs.Config, environ []string) {
	// A server that was joined is found through data_dir, so an entry need not change with it.
	if m.Config = cfg; !cfg.UsesJoined() {
		m.ServerURL = cfg.URL
	}
	from := configs.Sources{Client: true, Getenv: m.envWithoutPaths}
	switch usual, _ := configs.Load(from); {
	case usual != nil && usual.Path == cfg.Path:
	case cfg.Found:
		m.Flags = append(m.Flags, "--config", cfg.Path)
	default:
		m.configHome = m.Getenv("XDG_CONFIG_HOME") // --config refuses a file that has yet to be made.
	}
	if cfg.Place("listen") == "--listen" {
		m.Flags = append(m.Flags, "--listen", cfg.Listen)
	}
	if cfg.Found {
		from.Path = cfg.Path
	}
	// A server that was started in the background has this flag whether or not it is needed.
	if inFile, _ := configs.Load(from); inFile == nil || inFile.DataDir != cfg.DataDir {
		m.Flags = append(m.Flags, "--data-dir", cfg.DataDir)
	}
	for _, pair := range environ {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "ASKBRIDGE_") {
			m.variables = append(m.variables, name)
		}
	}
	for _, match := range regexp.MustCompile(`env:\s*(\w+)`).FindAllStringSubmatch(configs.DecodeText([]byte(cfg.Files[cfg.Path])), -1) {
		m.variables = append(m.variables, match[1])
	}
	m.variables = slices.DeleteFunc(m.variables, func(name string) bool { return m.envWithoutPaths(name) == "" })
	slices.Sort(m.variables)
}

// envWithoutPaths is the user's environment, less the paths and the address that are written into the entry.
func (m Machine) envWithoutPaths(name string) string {
	if slices.Contains([]string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "ASKBRIDGE_CONFIG", "ASKBRIDGE_DATA_DIR", "ASKBRIDGE_URL"}, name) {
		return ""
	}
	return m.Getenv(name)
}

// variablePath is where the entry sets a variable.
func variablePath(c Client, name string) []string {
	if c.Kind == "local" {
		return entryPath(c, "environment", name)
	}
	return entryPath(c, "env", name)
}

func (m Machine) writeEnvironment(d *document, c Client) {
	if m.ServerURL != "" {
		d.set(m.ServerURL, variablePath(c, "ASKBRIDGE_URL")...)
	} else if path := variablePath(c, "ASKBRIDGE_URL"); m.Config != nil && m.Config.UsesJoined() && d.get(path...) != nil {
		d.delete(path...) // It would outrank the join.
	}
	if m.configHome != "" {
		d.set(m.configHome, variablePath(c, "XDG_CONFIG_HOME")...)
	}
	for _, name := range m.variables {
		if c.Forward != nil && !inherits(c, name) && d.get(variablePath(c, name)...) == nil {
			d.add(forwarding(c, name))
		}
	}
}

func inherits(c Client, name string) bool { return c.Inherits != nil && c.Inherits(name) }

func forwarding(c Client, name string) program.Setting {
	s := c.Forward(name)
	s.Path = entryPath(c, s.Path...)
	return s
}

// checkServer loads the settings as `askbridge mcp` will when the client runs it with these words,
// and reports how they differ from the user's.
func (m Machine) checkServer(d *document, c Client, words []string) []Fault {
	getenv := func(name string) string {
		value, set := d.get(variablePath(c, name)...).(string)
		switch reference := strings.HasPrefix(value, "$") || strings.HasPrefix(value, "{env:"); {
		case set && !reference:
			return value
		case reference || inherits(c, name) || c.Forward != nil && d.find(forwarding(c, name)) != nil:
			return m.Getenv(name)
		case slices.Contains([]string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"}, name):
			return m.Getenv(name) // Every client passes these on, and they decide where askbridge looks.
		default:
			return ""
		}
	}
	mine := m.Config
	its, err := configs.Load(configs.Sources{
		Path: flag(words, "--config"), Flags: map[string]string{"listen": flag(words, "--listen"), "data_dir": flag(words, "--data-dir")},
		Getenv: getenv, Client: true,
	})
	inFile := func(key string) string {
		return "set " + key + " in " + m.short(mine.Path) + " and not in a variable"
	}
	switch {
	case err != nil:
		cause, fix, _ := strings.Cut(strings.SplitN(err.Error(), "\n", 2)[0], "; ")
		return []Fault{{Harm: "askbridge would not start for it: " + cause, Fix: fix}}
	case its.URL != mine.URL && its.URL != "":
		return []Fault{{Harm: "it asks the server at " + its.URL, Fix: "if that is not meant, take ASKBRIDGE_URL out of its entry", Optional: true}}
	case its.URL != mine.URL:
		return []Fault{{Harm: "it would start a server here, and not use " + mine.URL}}
	case mine.URL == "" && its.RedisURL != mine.RedisURL:
		return []Fault{{Harm: "it would reach another store, since it gets another redis_url", Fix: inFile("redis_url")}}
	case mine.URL == "" && mine.RedisURL == "" && its.DataDir != mine.DataDir:
		return []Fault{{Harm: "it would reach another store, in " + m.short(its.DataDir), Fix: inFile("data_dir")}}
	case mine.URL == "" && mine.Found && its.Path != mine.Path:
		return []Fault{{Harm: "it would read another config, " + m.short(its.Path), Fix: "take ASKBRIDGE_CONFIG out of its entry"}}
	case !its.UsesJoined() && len(its.AgentKey)+len(its.APIKey) == 0 && len(mine.AgentKey)+len(mine.APIKey) > 0:
		return []Fault{{Harm: "it would have no key for the server", Fix: inFile("agent_key")}}
	}
	return nil
}

// flag returns the value that a command's words give a flag.
func flag(words []string, name string) (value string) {
	for i, word := range words {
		if joined, ok := strings.CutPrefix(word, name+"="); ok {
			value = joined
		} else if word == name && i+1 < len(words) {
			value = words[i+1]
		}
	}
	return value
}
