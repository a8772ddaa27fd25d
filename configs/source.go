package configs

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/askbridge/askbridge/internal/settings"
)

// source is a config file, and what its values may refer to.
type source struct {
	path string
	// places says where each key was set, by its dotted name: a file and line, a variable or a flag.
	places map[string]string
	// inherited holds the keys and tables that only another program's settings have.
	inherited map[string]bool
	from      Sources
	// literal turns "env:" and "file:" off. stored lets placeholders pass, in a channel that has been saved.
	literal, stored bool
}

func parse(path, text string, from Sources) (Table, error) {
	t := Table{source: &source{path: path, places: map[string]string{}, inherited: map[string]bool{}, from: from}, values: map[string]any{}}
	if err := toml.Unmarshal([]byte(text), &t.values); err != nil {
		// The library can also show the line, and may quote a value, but either may hold a secret.
		reason, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "toml: "), ":")
		reason = regexp.MustCompile(`\s*"[^"]{2,}"`).ReplaceAllString(reason, "")
		var line, column int
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column = syntax.Position()
			path = fmt.Sprintf("%s:%d:%d", path, line, column)
		}
		return t, fmt.Errorf("%s: this is not valid TOML (%s); %s", path, reason, settings.TOMLAdvice(text, line))
	}
	t.source.findLines([]byte(text))
	return t, nil
}

// findLines notes the line on which each key and table first appears. The nth [[rules]] is rules.n.
func (s *source) findLines(text []byte) {
	var parser unstable.Parser
	parser.Reset(text)
	table, items := "", map[string]int{}
	for parser.NextExpression() {
		expression, name := parser.Expression(), ""
		if expression.Kind == unstable.KeyValue {
			name = table
		}
		var place string
		for keys := expression.Key(); keys.Next(); {
			place = fmt.Sprintf("%s:%d", s.path, parser.Shape(keys.Node().Raw).Start.Line)
			name = join(name, normal(string(keys.Node().Data)))
			s.places[name] = cmp.Or(s.places[name], place)
		}
		if expression.Kind == unstable.ArrayTable {
			items[name]++
			name = join(name, strconv.Itoa(items[name]))
			s.places[name] = place
		}
		if expression.Kind != unstable.KeyValue {
			table = name
		}
	}
}

// keyError is an error that names its key, and its place in the file.
type keyError struct{ error }

// errorAt names a key, where it or the nearest table around it was set, and the rule that it breaks.
func (s *source) errorAt(key, rule string) error {
	for around := normal(key); around != ""; around = around[:max(strings.LastIndex(around, "."), 0)] {
		if place := s.places[around]; place != "" {
			return keyError{fmt.Errorf("%s: %s %s", place, key, rule)}
		}
	}
	return keyError{fmt.Errorf("%s %s", key, rule)}
}

// locate makes the path that a key holds absolute. One from the file is relative to
// the file, since a background server's working directory is nobody's choice.
func (s *source) locate(key, path string) string {
	path = s.from.ExpandHome(path)
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	if place := s.places[normal(key)]; place == "" || strings.HasPrefix(place, s.path) {
		return filepath.Join(filepath.Dir(s.path), path)
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// resolve follows "env:NAME" and "file:PATH", and drops the blanks that pasting leaves around a value.
func (s *source) resolve(key, value string) (string, error) {
	if value = strings.TrimSpace(value); s.literal {
		return value, nil
	}
	if name, ok := strings.CutPrefix(value, "env:"); ok {
		if value = strings.TrimSpace(s.from.Getenv(strings.TrimSpace(name))); value == "" {
			return "", fmt.Errorf("names the variable %s, which is not set; set it where askbridge starts, or use \"file:PATH\"", variable(name))
		}
	} else if path, ok := strings.CutPrefix(value, "file:"); ok {
		text, err := ReadText(s.locate(key, strings.TrimSpace(path)))
		if err != nil {
			return "", fmt.Errorf("names a file that cannot be read: %w", err)
		}
		if value = strings.TrimSpace(text); value == "" {
			return "", fmt.Errorf("names the file %s, which is empty", path)
		}
	}
	return value, nil
}

// refers reports whether a value names a variable or a file.
func refers(value string) bool {
	return strings.HasPrefix(value, "env:") || strings.HasPrefix(value, "file:")
}

// variable returns name for an error, unless it looks like the secret itself, pasted after "env:".
func variable(name string) string {
	if regexp.MustCompile(`^\s*([A-Z_][A-Z0-9_]*|[a-z_]+)\s*$`).MatchString(name) {
		return name
	}
	return hidden
}

// override replaces a key's value, unless value is empty.
func (t Table) override(key, value, place string) {
	if value != "" {
		maps.DeleteFunc(t.values, func(k string, _ any) bool { return normal(k) == key })
		t.values[key], t.source.places[key] = value, place
	}
}

// normal spells a key as askbridge does: people also write Type and chat-id.
func normal(key string) string { return strings.ReplaceAll(strings.ToLower(key), "-", "_") }

func join(table, key string) string { return strings.TrimPrefix(table+"."+key, ".") }
