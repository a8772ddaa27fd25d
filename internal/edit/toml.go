package edit

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/askbridge/askbridge/internal/settings"
)

// TOML is the Format of TOML. It sets strings, numbers and lists of strings, under keys that need no quotes.
type TOML struct{}

// statement is a table's header, or a key and its value.
type statement struct {
	// table is the header in force, and path the whole key. They are equal in a header.
	table, path       []string
	start, value, end int
}

func (s statement) header() bool { return len(s.table) == len(s.path) }

func under(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

// statements lists those of a valid document.
func statements(text string) (all []statement) {
	var parser unstable.Parser
	var table []string
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		expression := parser.Expression()
		var s statement
		for keys := expression.Key(); keys.Next(); {
			raw := keys.Node().Raw
			s.path = append(s.path, string(keys.Node().Data))
			s.start, s.end = int(raw.Offset), int(raw.Offset+raw.Length)
		}
		if expression.Kind == unstable.KeyValue {
			s.path, s.value = slices.Concat(table, s.path), len(text)-len(strings.TrimLeft(text[s.end:], " \t="))
			s.end = int(expression.Raw.Offset + expression.Raw.Length)
		} else {
			table = s.path
		}
		s.table = table
		all = append(all, s)
	}
	return all
}

// Decode implements Format.
func (TOML) Decode(text string) (document map[string]any, err error) {
	err = toml.Unmarshal([]byte(text), &document)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := syntax.Position()
		return nil, fmt.Errorf("it is not valid TOML at line %d, column %d; %s", line, column, settings.TOMLAdvice(text, line))
	}
	if err != nil {
		return nil, fmt.Errorf("it is not valid TOML (%w); mend that", err)
	}
	return document, nil
}

// Set implements Format.
func (t TOML) Set(text string, path []string, value any) (string, error) {
	if document, err := t.Decode(text); err != nil || Equal(Get(document, path...), value) {
		return text, err
	}
	literal := marshal(value, "", "")
	if list := reflect.ValueOf(value); list.Kind() == reflect.Slice {
		quoted := make([]string, list.Len())
		for i := range quoted {
			quoted[i] = marshal(list.Index(i).Interface(), "", "")
		}
		literal = "[" + strings.Join(quoted, ", ") + "]"
	}
	return t.checked(assign(text, path, literal), path, value)
}

func assign(text string, path []string, literal string) string {
	all, parent := statements(text), path[:len(path)-1]
	if i := slices.IndexFunc(all, func(s statement) bool { return !s.header() && slices.Equal(s.path, path) }); i >= 0 {
		return splice(text, all[i].value, all[i].end, literal)
	}
	text = ended(text)
	line := func(at int, indent string, table []string) string {
		return splice(text, at, at, indent+strings.Join(path[len(table):], ".")+" = "+literal+"\n")
	}
	if len(parent) == 0 {
		// An example that is commented out shows where the key belongs.
		top := text
		if i := slices.IndexFunc(all, statement.header); i >= 0 {
			top = text[:all[i].start]
		}
		if example := regexp.MustCompile(`(?m)^# ?` + regexp.QuoteMeta(path[0]) + ` *=`).FindStringIndex(top); example != nil {
			return line(lineEnd(text, example[0]), "", nil)
		}
	}
	for _, s := range slices.Backward(all) {
		if under(s.path, parent) && under(parent, s.table) {
			return line(lineEnd(text, s.end), indentAt(text, s.start), s.table)
		}
	}
	if len(parent) == 0 {
		return line(0, "", nil)
	}
	header := "[" + strings.Join(parent, ".") + "]\n"
	if text != "" {
		header = "\n" + header
	}
	text = splice(text, len(text), len(text), header)
	return line(len(text), "", parent)
}

// Delete implements Format. Comments on lines of their own stay.
func (t TOML) Delete(text string, path []string) (string, error) {
	if _, err := t.Decode(text); err != nil {
		return "", err
	}
	for _, s := range slices.Backward(statements(text)) {
		if !under(s.path, path) {
			continue
		}
		from := lineStart(text, s.start)
		if above := lineStart(text, max(from-1, 0)); s.header() && strings.TrimSpace(text[above:from]) == "" {
			from = above
		}
		text = text[:from] + text[lineEnd(text, s.end):]
	}
	return t.checked(text, path, nil)
}

// checked returns an edited text if it says what was meant. Lines cannot reach into an inline table.
func (t TOML) checked(text string, path []string, want any) (string, error) {
	if document, err := t.Decode(text); err != nil || !Equal(Get(document, path...), want) {
		return "", fmt.Errorf("the table around %s is written inline, or is no table; give it a [header] of its own", strings.Join(path, "."))
	}
	return text, nil
}
