package edit

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/askbridge/askbridge/internal/settings"
)

// JSON is the Format of JSON, with or without comments and trailing commas.
// Setting the index just past a list's end appends to it.
type JSON struct{}

// item is a member of an object, or an element of a list.
type item struct {
	key   string
	start int
	value *hujson.Value
	// comma is the offset of the comma that follows, or 0.
	comma int
}

// parseJSON also returns the text, which gains an object if it was blank or all comments.
func parseJSON(text string) (*hujson.Value, string, error) {
	// The parser wants even a last comment to end its line.
	root, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		started := ended(text)
		started = splice(started, len(started), len(started), "{}\n")
		if root, err := hujson.Parse([]byte(started)); err == nil && root.StartOffset >= len(text) {
			return &root, started, nil
		}
		place, line := regexp.MustCompile(`line \d+, column \d+`).FindString(err.Error()), 0
		_, _ = fmt.Sscanf(place, "line %d", &line) // Any line will do for advice.
		return nil, "", fmt.Errorf("it is not valid JSON at %s; %s", place, settings.JSONAdvice(text, line))
	}
	if root.Value.Kind() != '{' {
		return nil, "", errors.New("it must hold one JSON object, in { }")
	}
	return &root, text, nil
}

func itemsOf(container *hujson.Value) (items []item) {
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i, m := range c.Members {
			items = append(items, item{key: m.Name.Value.(hujson.Literal).String(), start: m.Name.StartOffset, value: &c.Members[i].Value})
		}
	case *hujson.Array:
		for i, e := range c.Elements {
			items = append(items, item{key: strconv.Itoa(i), start: e.StartOffset, value: &c.Elements[i]})
		}
	}
	for i, it := range items {
		if i < len(items)-1 || it.value.AfterExtra != nil {
			items[i].comma = it.value.EndOffset + len(it.value.AfterExtra)
		}
	}
	return items
}

// descend follows a path as far as it exists, and returns the rest of it.
func descend(at *hujson.Value, path []string) (*hujson.Value, []string, error) {
	for ; len(path) > 0; path = path[1:] {
		found := slices.DeleteFunc(itemsOf(at), func(it item) bool { return it.key != path[0] })
		if len(found) == 0 {
			break
		}
		if len(found) > 1 {
			return nil, nil, fmt.Errorf("it has %q twice; merge the two", path[0])
		}
		at = found[0].value
	}
	return at, path, nil
}

// Decode implements Format.
func (JSON) Decode(text string) (document map[string]any, err error) {
	root, _, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	root.Standardize()
	err = json.Unmarshal(root.Pack(), &document)
	return document, err
}

// Set implements Format.
func (j JSON) Set(text string, path []string, value any) (string, error) {
	if document, err := j.Decode(text); err != nil || Equal(Get(document, path...), value) {
		return text, err
	}
	root, text, _ := parseJSON(text) // Decode has parsed it.
	at, rest, err := descend(root, path)
	if err != nil {
		return "", err
	}
	step := "  "
	if top := itemsOf(root); len(top) > 0 {
		step = cmp.Or(indentAt(text, top[0].start), step)
	}
	switch kind := at.Value.Kind(); {
	case len(rest) == 0, kind == 'n':
		return splice(text, at.StartOffset, at.EndOffset, marshal(nest(rest, value), indentAt(text, at.StartOffset), step)), nil
	case kind == '{':
		return insert(text, at, marshal(rest[0], "", "")+": ", nest(rest[1:], value), step), nil
	case kind == '[' && rest[0] == strconv.Itoa(len(itemsOf(at))):
		return insert(text, at, "", nest(rest[1:], value), step), nil
	default:
		return "", fmt.Errorf("its %q holds the wrong kind of value; mend or remove that", strings.Join(path[:len(path)-len(rest)], "."))
	}
}

// nest returns the containers that lead down a path to a value.
func nest(path []string, value any) any {
	for _, key := range slices.Backward(path) {
		if key == "0" {
			value = []any{value}
		} else {
			value = map[string]any{key: value}
		}
	}
	return value
}

// insert adds a last item to a container, below any comments and in the style of the others.
func insert(text string, container *hujson.Value, label string, value any, step string) string {
	items, closing := itemsOf(container), container.EndOffset-1
	outer := indentAt(text, container.StartOffset)
	indent, at := outer+step, len(strings.TrimRight(text[:closing], " \t\r\n"))
	var last item
	if len(items) > 0 {
		if last = items[len(items)-1]; lineStart(text, last.start) > container.StartOffset {
			indent = indentAt(text, last.start)
		}
	}
	part := "\n" + indent + label + marshal(value, indent, step)
	if last.comma != 0 {
		part += ","
	}
	switch gap := strings.IndexAny(text[at:closing], "\r\n"); {
	case gap >= 0:
		at += gap
	case len(items) > 0:
		part = " " + label + marshal(value, "", "")
	default:
		part += "\n" + outer
	}
	if text = splice(text, at, at, part); len(items) > 0 && last.comma == 0 {
		text = splice(text, last.value.EndOffset, last.value.EndOffset, ",")
	}
	return text
}

// Delete implements Format.
func (JSON) Delete(text string, path []string) (string, error) {
	root, _, err := parseJSON(text)
	if err != nil {
		return "", err
	}
	if _, rest, err := descend(root, path); err != nil || len(rest) > 0 {
		return text, err
	}
	container, _, _ := descend(root, path[:len(path)-1]) // It is on the way.
	items := itemsOf(container)
	i := slices.IndexFunc(items, func(it item) bool { return it.key == path[len(path)-1] })
	from, to := items[i].start, max(items[i].value.EndOffset, items[i].comma+1)
	switch {
	case strings.TrimSpace(text[container.StartOffset:from]+text[to:container.EndOffset-1]) == text[container.StartOffset:][:1]:
		from, to = container.StartOffset+1, container.EndOffset-1
	case strings.TrimSpace(text[lineStart(text, from):from]+text[to:lineEnd(text, to)]) == "":
		from, to = lineStart(text, from), lineEnd(text, to)
	default:
		from = len(strings.TrimRight(text[:from], " \t"))
	}
	if text = text[:from] + text[to:]; i > 0 && items[i].comma == 0 {
		text = text[:items[i-1].comma] + text[items[i-1].comma+1:]
	}
	return text, nil
}
