package configs

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode"
)

// Keys are the secrets of one credential. There are several during a rotation:
// a server accepts them all, and a command sends the first. None is empty.
type Keys []string

// First returns the key to send, which is empty if there is none.
func (k Keys) First() string {
	if len(k) == 0 {
		return ""
	}
	return k[0]
}

// Keys returns every setting that signs someone in and is set, by its dotted name.
func (c *Config) Keys() map[string]Keys {
	keys := map[string]Keys{"api_key": c.APIKey, "viewer_key": c.ViewerKey, "agent_key": c.AgentKey, "auditor_key": c.AuditorKey}
	for name, person := range c.People {
		keys["people."+name+".api_key"] = person.APIKey
	}
	for name, agent := range c.Agents {
		keys["agents."+name+".key"] = agent.Key
	}
	maps.DeleteFunc(keys, func(_ string, k Keys) bool { return len(k) == 0 })
	return keys
}

// checkKeys refuses a key that no header could carry, or that stands for two credentials.
// One list may repeat a key, as it does when both of its variables still hold the old one.
func (c *Config) checkKeys(need func(ok bool, key, rule string)) {
	keys := c.Keys()
	var taken Keys
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		need(!strings.ContainsFunc(strings.Join(keys[name], ""), unicode.IsControl), name, "must be one line")
		need(!slices.ContainsFunc(keys[name], func(key string) bool { return slices.Contains(taken, key) }), name, "must differ from the other keys")
		taken = append(taken, keys[name]...)
	}
}

// KeySource says where the first key of a setting such as "agent_key" came from. It holds no secret.
func (c *Config) KeySource(setting string) string {
	written, _ := c.root.lookup(setting)
	if list, ok := written.([]any); ok && len(list) > 0 {
		written = list[0]
	}
	text, _ := written.(string)
	switch kind, name, _ := strings.Cut(strings.TrimSpace(text), ":"); {
	case !refers(strings.TrimSpace(text)):
		return c.Place(setting)
	case kind == "env":
		return fmt.Sprintf("the variable %s, which %s names", strings.TrimSpace(name), c.Place(setting))
	default:
		return fmt.Sprintf("the file %s, which %s names", c.file.locate(setting, strings.TrimSpace(name)), c.Place(setting))
	}
}

// noteKeyFiles adds the files that hold keys to c.Files, so that a server sees one being replaced.
func (c *Config) noteKeyFiles() {
	for _, setting := range []string{"api_key", "viewer_key", "agent_key", "auditor_key", "people", "agents"} {
		written, _ := c.root.lookup(setting)
		for _, path := range c.secretFiles(written) {
			// A pipe can be read only once. Decoding reports a file that cannot be read.
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				text, _ := os.ReadFile(path)
				c.Files[path] = string(text)
			}
		}
	}
}
