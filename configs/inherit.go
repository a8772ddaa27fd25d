package configs

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"slices"
	"strings"
)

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
	c.joinListen(root, in)
	for _, name := range slices.Sorted(maps.Keys(in.Values)) {
		root.adopt(name, in.Values[name])
	}
	maps.Copy(c.Files, in.files)
	c.Warnings, c.ServerEnv = in.Warnings, in.serverEnv
}

// joinListen makes one address of a host and a port that may each have come from elsewhere.
func (c *Config) joinListen(root Table, in *Inherited) {
	if _, own := root.lookup("listen"); own {
		return
	}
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
		if value, found = table[spelling(table, part)]; !found {
			return nil, false
		}
	}
	return value, true
}

// spelling returns key as the table has it, or as it is when the table lacks it.
func spelling(table map[string]any, key string) string {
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
		key := spelling(table, part)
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
