package configs

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/mask"
)

// Subjects describes the people, rules, keys and channels that the config sets, for the log of changes. It lists
// only what was written, so a new default is no change. settingsOf returns the struct of a type of channel's own keys, or nil.
func (c *Config) Subjects(settingsOf func(channelType string) any) (all []bridge.Subject) {
	add := func(kind, name string, t Table, structs ...any) {
		all = append(all, bridge.Subject{Kind: kind, Name: name, Settings: t.describe(publicKeys(structs...))})
	}
	for _, name := range []string{"api_key", "viewer_key", "agent_key", "auditor_key"} {
		if keys := c.Keys()[name]; keys != nil {
			all = append(all, bridge.Subject{Kind: bridge.SubjectKey, Name: name, Settings: map[string]bridge.Setting{"key": hide(keys)}})
		}
	}
	for name, table := range c.root.tables("agents") {
		add(bridge.SubjectKey, "agents."+name, table, Agent{})
	}
	for name, table := range c.root.tables("people") {
		add(bridge.SubjectPerson, name, table, Person{})
	}
	for number, table := range c.root.tables("rules") {
		add(bridge.SubjectRule, number, table, Rule{})
	}
	for name, table := range c.Channels {
		add(bridge.SubjectChannel, name, table, Channel{}, settingsOf(table.channelType()))
	}
	return all
}

// StoredChannelSubject describes a stored channel from the JSON object of its keys.
func StoredChannelSubject(name, keys string, settingsOf func(channelType string) any) bridge.Subject {
	t := jsonTable(keys)
	return bridge.Subject{Kind: bridge.SubjectChannel, Name: name, Settings: t.describe(publicKeys(Channel{}, settingsOf(t.channelType())))}
}

// jsonTable reads a JSON object as a table. Any other text gives a table with no values.
func jsonTable(text string) Table {
	t := Table{source: &source{literal: true}}
	decoder := json.NewDecoder(bytes.NewReader([]byte(text)))
	decoder.UseNumber()
	_ = decoder.Decode(&t.values)
	return t
}

// tables returns the tables under a key by their names, or those of a list by their numbers.
func (t Table) tables(key string) map[string]Table {
	written, _ := t.lookup(key)
	items, _ := written.(map[string]any)
	if key == "rules" && items != nil {
		written = []any{items} // One table stands for a list of one.
	}
	if list, ok := written.([]any); ok {
		items = map[string]any{}
		for i, item := range list {
			items[strconv.Itoa(i+1)] = item
		}
	}
	tables := map[string]Table{}
	for name, item := range items {
		values, _ := item.(map[string]any)
		tables[name] = Table{t.source, join(key, name), values}
	}
	return tables
}

func (t Table) channelType() string {
	written, _ := t.lookup("type")
	return strings.ToLower(strings.Join(t.texts("type", written), ""))
}

// publicKeys returns a test for the keys that the structs declare to be no secret. A key that none of them knows counts as a secret.
func publicKeys(structs ...any) func(key string) bool {
	public := map[string]bool{}
	for _, f := range fieldsOf(structs...) {
		public[f.key] = !f.secret
	}
	return func(key string) bool {
		is, known := public[key]
		return is || !known && public[otherKeys]
	}
}

// describe returns the table's keys with the values that they stand for. It is nil for a table that does not exist.
func (t Table) describe(public func(key string) bool) map[string]bridge.Setting {
	if t.values == nil {
		return nil
	}
	settings := map[string]bridge.Setting{}
	for written, value := range t.values {
		key := normal(written)
		texts := t.texts(key, value)
		if !public(key) {
			if texts = slices.DeleteFunc(texts, func(text string) bool { return text == "" }); len(texts) > 0 {
				settings[key] = hide(texts)
			}
			continue
		}
		// An address may hold a password, or have a secret in its path.
		whole := strings.Join(texts, ", ")
		for i, text := range texts {
			texts[i] = withoutPath(text)
		}
		setting := bridge.Setting{Shown: strings.Join(texts, ", ")}
		if mask.Texts(&setting.Shown); setting.Shown != whole {
			setting.Secret = whole
		}
		settings[key] = setting
	}
	return settings
}

// withoutPath hides all that follows the host of a URL, and its user and password. Any other text stays as it is.
func withoutPath(text string) string {
	scheme, _, isURL := strings.Cut(text, "://")
	u, err := url.Parse(text)
	switch {
	case !isURL:
		return text
	case err != nil || u.Host == "":
		return scheme + "://" + hidden
	}
	shown := u.Host
	if u.User != nil {
		shown = hidden + "@" + shown
	}
	if strings.Trim(u.Path, "/")+u.RawQuery+u.Fragment != "" {
		shown += "/" + hidden
	}
	return scheme + "://" + shown
}

// texts returns a value as text, with an item for each of a list's or a table's.
func (t Table) texts(key string, value any) (texts []string) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			texts = append(texts, t.texts(key, item)...)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			texts = append(texts, fmt.Sprintf("%s=%s", name, strings.Join(t.texts(key, v[name]), ", ")))
		}
	default:
		var text string
		_ = t.set(join(t.name, key), reflect.ValueOf(&text).Elem(), value) // One that cannot be read counts as empty.
		texts = []string{text}
	}
	return texts
}

// hide shows only how many secrets there are.
func hide(secrets []string) bridge.Setting {
	return bridge.Setting{Shown: strings.Join(slices.Repeat([]string{hidden}, len(secrets)), ", "), Secret: strings.Join(secrets, "\n")}
}

// StoredPersonSubject describes a stored person from their record. It names their settings as the config does.
// Someone who is in the file exists with or without a record.
func StoredPersonSubject(name, record string, inFile bool) bridge.Subject {
	stored, t := jsonTable(record).values, jsonTable("{}")
	if !inFile && (stored == nil || stored["removed"] == true) {
		return bridge.Subject{Kind: bridge.SubjectPerson, Name: name}
	}
	accounts, _ := stored["accounts"].(map[string]any)
	maps.Copy(t.values, accounts)
	for field, key := range map[string]string{
		"role": "role", "quietHours": "quiet_hours", "timeZone": "time_zone", "cover": "cover", "coverAfter": "cover_after", "pairing": "pairing",
		"sharedKeys": "shared_keys",
	} {
		if stored[field] != nil {
			t.values[key] = stored[field]
		}
	}
	if pairing, ok := t.values["pairing"].(map[string]any); ok {
		t.values["pairing"] = pairing["hash"]
	}
	return bridge.Subject{Kind: bridge.SubjectPerson, Name: name, Settings: t.describe(func(key string) bool { return key != "pairing" })}
}
