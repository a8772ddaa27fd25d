package configs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Inherited collects the settings of other programs, translated to askbridge's keys.
// They rank below all of askbridge's own settings. See [Sources.Inherit].
type Inherited struct {
	Sources
	// Values go by dotted keys, such as "limits.open_waits", or by those below.
	Values map[string]Value
	// Warnings name what has no effect here. They quote no value.
	Warnings []string

	files     map[string]string
	serverEnv []string
}

// Keys of Inherited that stand for no single key of the config.
const (
	ListenHost = "listen.host"
	ListenPort = "listen.port"
	// KeyRequired is true when the server must not run without a key.
	KeyRequired = "key_required"
)

// Value is a string, an int64, a bool or a list of strings, as TOML would give it.
type Value struct {
	Value any
	// Place is the variable, or the file and key, that it came from. It is empty for a program's default.
	Place string
	// NeedsKey drops the value, with a warning, when there is no api_key.
	NeedsKey bool
}

// NewInherited returns an empty Inherited.
func NewInherited(from Sources) *Inherited {
	return &Inherited{Sources: from, Values: map[string]Value{}, files: map[string]string{}}
}

// Set gives a key its value, in place of any earlier one.
func (in *Inherited) Set(key string, value any, place string) {
	in.Values[key] = Value{Value: value, Place: place}
}

// Ignore warns that a setting has no effect, and says why.
func (in *Inherited) Ignore(place, reason string) {
	in.Warnings = append(in.Warnings, fmt.Sprintf("%s has no effect: %s", place, reason))
}

// ReadFile reads another program's file, which need not exist. A server watches the
// file for edits, and one that is started in the background is led to it by variable.
func (in *Inherited) ReadFile(name, variable string) (path, text string, found bool, err error) {
	if path, err = filepath.Abs(name); err != nil {
		return "", "", false, err
	}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", "", false, fmt.Errorf("read the config: %w; check %s", err, variable)
	}
	in.files[path], in.serverEnv = string(data), append(in.serverEnv, variable+"="+path)
	return path, DecodeText(data), err == nil, nil
}

// Variables returns the variables whose names start with prefix, by the rest of their names. A blank one is unset.
func (from Sources) Variables(prefix string) map[string]string {
	variables := map[string]string{}
	for _, pair := range from.Environ {
		name, value, _ := strings.Cut(pair, "=")
		if name, ok := strings.CutPrefix(name, prefix); ok && strings.TrimSpace(value) != "" {
			variables[name] = strings.TrimSpace(value)
		}
	}
	return variables
}

// literal is text that is taken as it is, with its blanks, and with no "env:" or "file:" followed.
type literal string

// inherit fills the keys that askbridge's own settings leave unset.
func (c *Config) inherit(root Table, in *Inherited) {
	// A default that nobody wrote gives way in silence.
	ignore := func(v Value, reason string) {
		if v.Place != "" {
			in.Ignore(v.Place, reason)
		}
	}
	key, own := root.lookup("api_key")
	hasKey := own && key != "" || !own && in.Values["api_key"].Value != nil
	for _, name := range slices.Sorted(maps.Keys(in.Values)) {
		v, ownName := in.Values[name], name
		if name == ListenHost || name == ListenPort {
			ownName = "listen"
		}
		table := name[:max(strings.LastIndex(name, "."), 0)]
		switch _, own := root.lookup(ownName); {
		case own:
			ignore(v, fmt.Sprintf("%s is set by %s", ownName, cmp.Or(c.Place(ownName), c.Path)))
		case v.NeedsKey && !hasKey:
			ignore(v, "with no key, anyone who reached the server could answer, so it serves this machine alone; set api_key, or ASKBRIDGE_API_KEY")
		case name == table+".enabled" && c.Place(table) != "":
			// The user's own table for the channel is on unless it says otherwise.
		default:
			continue
		}
		delete(in.Values, name)
	}

	c.keyRequiredBy = in.Values[KeyRequired].Place
	delete(in.Values, KeyRequired)
	c.joinListen(in)
	for _, name := range slices.Sorted(maps.Keys(in.Values)) {
		root.adopt(name, in.Values[name])
	}
	maps.Copy(c.Files, in.files)
	c.Warnings, c.ServerEnv = in.Warnings, in.serverEnv
}

// joinListen makes one address of a host and a port that may each have come from elsewhere.
func (c *Config) joinListen(in *Inherited) {
	host, port, _ := net.SplitHostPort(c.Listen)
	h, p := in.Values[ListenHost], in.Values[ListenPort]
	if h.Value != nil {
		host = strings.Trim(fmt.Sprint(h.Value), "[]")
	}
	if p.Value != nil {
		port = fmt.Sprint(p.Value)
	}
	delete(in.Values, ListenHost)
	delete(in.Values, ListenPort)
	if c.Listen = net.JoinHostPort(host, port); h.Value != nil || p.Value != nil {
		in.Set("listen", c.Listen, cmp.Or(h.Place, p.Place))
	}
}

// lookup returns the value of a dotted key, however the file spells it.
func (t Table) lookup(name string) (any, bool) {
	var value any = t.values
	for part := range strings.SplitSeq(name, ".") {
		table, _ := value.(map[string]any)
		var found bool
		if value, found = table[Spelling(table, part)]; !found {
			return nil, false
		}
	}
	return value, true
}

// Spelling returns key as the table has it, or as it is when the table lacks it.
func Spelling(table map[string]any, key string) string {
	for written := range table {
		if normal(written) == normal(key) {
			return written
		}
	}
	return key
}

// adopt sets a dotted key to an inherited value, and makes the tables around it.
func (t Table) adopt(name string, v Value) {
	table, parts, path := t.values, strings.Split(name, "."), ""
	for _, part := range parts[:len(parts)-1] {
		key := Spelling(table, part)
		if path = join(path, part); table[key] == nil {
			table[key], t.source.inherited[path] = map[string]any{}, true
		}
		if table, _ = table[key].(map[string]any); table == nil {
			return // Decoding reports that it is no table.
		}
	}
	table[parts[len(parts)-1]], t.source.inherited[name] = literally(v.Value), true
	if v.Place != "" {
		t.source.places[normal(name)] = v.Place
	}
}

func literally(value any) any {
	switch v := value.(type) {
	case string:
		return literal(v)
	case []string:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = literal(item)
		}
		return items
	default:
		return value
	}
}
