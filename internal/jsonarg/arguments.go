package jsonarg

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/typo"
)

// A tool's arguments are written by a model, which often gets their form wrong and their
// meaning right. This file takes each form that has one plain meaning, and guesses at no other.

// DecodeArguments is Decode for a tool's arguments. It also takes a name in another style,
// such as yesNo for yes_no, and a value in another type, such as "true" for true.
func DecodeArguments(data []byte, into any) error {
	object, err := Object(data)
	// Gemini CLI adds this to every tool's schema, for its own scheduler, and passes it on.
	delete(object, "wait_for_previous")
	fields := fieldsOf(into)
	if err := cmp.Or(err, object.normalize(fields)); err != nil {
		return err
	}
	return object.decodeStrictly(fields)
}

// DecodeKnownArguments is DecodeArguments for a tool that has promised to ignore arguments
// which it lacks. It still refuses one whose loss would change the question. It leaves f
// with its names and values in their proper form.
func (f Fields) DecodeKnownArguments(into any) error {
	fields := fieldsOf(into)
	if err := f.normalize(fields); err != nil {
		return err
	}
	known := names(fields)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if !slices.Contains(known, name) && !saysNothing(f[name]) && (isText(name) || isChoice(name) || misspells(name, known)) {
			return &bridge.InvalidError{
				Field: bridge.Label(name, maxName),
				Rule:  "is not an argument here, and the question would differ without it; the arguments are " + strings.Join(known, ", "),
			}
		}
	}
	return f.fill(fields)
}

// maxName bounds how much of an unknown name an error repeats.
const maxName = 50

// Fold returns a name's letters and digits in lower case, which are the same in any style of writing it.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// isText and isChoice know the names under which tools for asking take a question's words, and its choices.
func isText(name string) bool {
	return slices.Contains([]string{"question", "context", "message", "summary", "prompt"}, Fold(name))
}

func isChoice(name string) bool {
	return slices.Contains([]string{"options", "predefinedoptions", "choices", "yesno", "questiontype"}, Fold(name))
}

func misspells(name string, known []string) bool {
	const typos = 2
	return len(name) <= maxName && slices.ContainsFunc(known, func(k string) bool { return typo.Distance(Fold(name), Fold(k)) <= typos })
}

func saysNothing(value json.RawMessage) bool {
	return slices.Contains([]string{"null", "false", `""`, "[]"}, string(value))
}

// normalize gives each of the fields its own name and type, where that changes no meaning.
func (f Fields) normalize(fields []field) error {
	given := slices.Sorted(maps.Keys(f))
	for _, field := range fields {
		var kept json.RawMessage
		for _, name := range given {
			if Fold(name) != Fold(field.name) {
				continue
			}
			value := field.convert(f[name])
			switch delete(f, name); {
			case kept == nil || string(kept) == "null":
				kept = value
			case value != nil && string(value) != "null" && !bytes.Equal(value, kept):
				return &bridge.InvalidError{Field: field.name, Rule: fmt.Sprintf("is given twice with different values, once as %.50q; give it once", name)}
			}
		}
		if kept != nil {
			f[field.name] = kept
		}
	}
	return nil
}

// convert returns value in the field's type, or nil if it stands for no value. One that
// has no plain meaning in that type comes back as it was, for decoding to refuse.
func (f field) convert(value json.RawMessage) json.RawMessage {
	kind := f.value.Type()
	if kind.Kind() == reflect.Pointer {
		kind = kind.Elem()
	}
	if kind == reflect.TypeFor[string]() {
		if isText(f.name) {
			return value // A bare number is no question.
		}
		return asString(value)
	}
	var text string
	if value[0] == '"' && json.Unmarshal(value, &text) == nil {
		if text = strings.TrimSpace(text); text == "" || text == "null" {
			return nil
		}
		if !strings.ContainsAny(text, `"\`) {
			text = strings.ReplaceAll(text, "'", `"`) // a list as Python prints it
		}
		if kind.Kind() == reflect.Bool {
			text = strings.ToLower(text)
		}
		if json.Valid([]byte(text)) {
			value = json.RawMessage(text)
		}
	}
	var items []json.RawMessage
	switch {
	case kind.Kind() == reflect.Bool && (string(value) == "0" || string(value) == "1"):
		return fmt.Append(nil, string(value) == "1")
	case kind == reflect.TypeFor[[]string]() && value[0] == '[' && json.Unmarshal(value, &items) == nil:
		for i, item := range items {
			items[i] = asString(item)
		}
		value, _ = json.Marshal(items) // Each item is valid JSON.
	}
	return value
}

// asString takes a number as it is written, and unwraps ["text"] and {"label": "text"}.
func asString(value json.RawMessage) json.RawMessage {
	var list []json.RawMessage
	var object Fields
	switch first := value[0]; {
	case first == '-' || '0' <= first && first <= '9':
		return fmt.Appendf(nil, `"%s"`, value)
	case first == '[' && json.Unmarshal(value, &list) == nil && len(list) == 1 && list[0][0] == '"':
		return list[0]
	case first == '{' && json.Unmarshal(value, &object) == nil && len(object) == 1 && bytes.HasPrefix(object["label"], []byte(`"`)):
		return object["label"]
	}
	return value
}
