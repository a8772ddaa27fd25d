// Package jsonarg decodes a caller's JSON object, with errors that name the field and the rule.
package jsonarg

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/askbridge/askbridge/bridge"
)

// Decode fills the struct that into points to, and refuses a field that it lacks.
// Empty data counts as an empty object. Any error is a *bridge.InvalidError.
func Decode(data []byte, into any) error { return decode(data, into, true) }

// DecodeKnown is Decode, but it ignores fields that the struct lacks.
func DecodeKnown(data []byte, into any) error { return decode(data, into, false) }

func decode(data []byte, into any, strict bool) error {
	object, err := Object(data)
	if err != nil {
		return err
	}
	return object.decode(into, strict)
}

// Fields is a JSON object that has been split, to be looked at more than once.
type Fields map[string]json.RawMessage

// DecodeKnown fills the struct that into points to, and ignores fields that it lacks.
func (f Fields) DecodeKnown(into any) error { return f.decode(into, false) }

func (f Fields) decode(into any, strict bool) error {
	var known []string
	if err := f.fill(reflect.ValueOf(into).Elem(), &known); err != nil {
		return err
	}
	if !strict {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if !slices.Contains(known, name) {
			return &bridge.InvalidError{Field: fmt.Sprintf("%.50q", name), Rule: "is not a field here; the fields are " + strings.Join(known, ", ")}
		}
	}
	return nil
}

// fill sets the fields of a struct and of those that it embeds, and adds their names to known.
func (f Fields) fill(target reflect.Value, known *[]string) error {
	for i := range target.NumField() {
		field := target.Type().Field(i)
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name != "" {
			*known = append(*known, name)
			if value, given := f[name]; given && !set(target.Field(i), value) {
				return &bridge.InvalidError{Field: name, Rule: "must be " + describe(field.Type)}
			}
		} else if field.Anonymous {
			if err := f.fill(target.Field(i), known); err != nil {
				return err
			}
		}
	}
	return nil
}

// set decodes a value that Object has checked. Text with no escapes needs no second pass.
func set(field reflect.Value, value json.RawMessage) bool {
	into := field.Addr().Interface()
	if text, ok := into.(*string); ok && value[0] == '"' && bytes.IndexByte(value, '\\') < 0 && utf8.Valid(value) {
		*text = string(value[1 : len(value)-1])
		return true
	}
	return json.Unmarshal(value, into) == nil
}

// Object splits a JSON object into its fields.
func Object(data []byte) (object Fields, err error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, nil
	}
	err = json.Unmarshal(data, &object)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, &bridge.InvalidError{Field: "body", Rule: fmt.Sprintf("is not valid JSON: %v, at byte %d", syntax, syntax.Offset)}
	}
	if err != nil {
		return nil, &bridge.InvalidError{Field: "body", Rule: "must be a JSON object"}
	}
	return object, nil
}

func describe(t reflect.Type) string {
	switch {
	case t.Kind() == reflect.Pointer:
		return describe(t.Elem())
	case t == reflect.TypeFor[json.Number](), t.Kind() == reflect.Float64:
		return "a number"
	case t.Kind() == reflect.String:
		return "a string"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t == reflect.TypeFor[[]any]():
		return "an array"
	case t.Kind() == reflect.Slice:
		return "an array in which each item is " + describe(t.Elem())
	case t.Kind() == reflect.Map, t.Kind() == reflect.Struct:
		return "an object"
	default:
		return "a whole number"
	}
}
