// Package jsonarg decodes a caller's JSON object, with errors that name the field and the rule.
package jsonarg

import (
	"bytes"
	"cmp"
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
func Decode(data []byte, into any) error {
	object, err := Object(data)
	return cmp.Or(err, object.decodeStrictly(fieldsOf(into)))
}

// DecodeKnown is Decode, but it ignores fields that the struct lacks.
func DecodeKnown(data []byte, into any) error {
	object, err := Object(data)
	return cmp.Or(err, object.DecodeKnown(into))
}

// Fields is a JSON object that has been split, to be looked at more than once.
type Fields map[string]json.RawMessage

// DecodeKnown fills the struct that into points to, and ignores fields that it lacks.
func (f Fields) DecodeKnown(into any) error { return f.fill(fieldsOf(into)) }

func (f Fields) decodeStrictly(fields []field) error {
	// Items come first, since an error in one of them names the very place.
	for _, field := range fields {
		if err := field.checkItems(f[field.name]); err != nil {
			return err
		}
	}
	if err := f.fill(fields); err != nil {
		return err
	}
	known := names(fields)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if !slices.Contains(known, name) {
			return &bridge.InvalidError{Field: fmt.Sprintf("%.50q", name), Rule: "is not a field here; the fields are " + strings.Join(known, ", ")}
		}
	}
	return nil
}

// checkItems refuses an unknown or mistyped field in a list of objects.
func (f field) checkItems(list json.RawMessage) error {
	if f.value.Kind() != reflect.Slice || f.value.Type().Elem().Kind() != reflect.Struct {
		return nil
	}
	var items []json.RawMessage
	_ = json.Unmarshal(list, &items) // One that is absent, or is no list, has no items.
	for i, item := range items {
		if err := Decode(item, reflect.New(f.value.Type().Elem()).Interface()); item[0] == '{' && err != nil {
			return bridge.Within(fmt.Sprintf("%s[%d]", f.name, i), err)
		}
	}
	return nil
}

func (f Fields) fill(fields []field) error {
	for _, field := range fields {
		if value, given := f[field.name]; given && !set(field.value, value) {
			return &bridge.InvalidError{Field: field.name, Rule: "must be " + describe(field.value.Type())}
		}
	}
	return nil
}

// field is a struct field with a `json` tag.
type field struct {
	name  string
	value reflect.Value
}

// Names returns the JSON names of the fields of the struct that into points to.
func Names(into any) []string { return names(fieldsOf(into)) }

func fieldsOf(into any) []field { return appendFields(nil, reflect.ValueOf(into).Elem()) }

// appendFields appends the fields of a struct, and of those that it embeds.
func appendFields(fields []field, target reflect.Value) []field {
	for f, value := range target.Fields() {
		if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" && name != "-" {
			fields = append(fields, field{name, value})
		} else if f.Anonymous {
			fields = appendFields(fields, value)
		}
	}
	return fields
}

func names(fields []field) (all []string) {
	for _, f := range fields {
		all = append(all, f.name)
	}
	return all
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
	case t == reflect.TypeFor[[]any](), t == reflect.TypeFor[[]json.RawMessage]():
		return "an array"
	case t.Kind() == reflect.Slice:
		return "an array in which each item is " + describe(t.Elem())
	case t.Kind() == reflect.Map, t.Kind() == reflect.Struct:
		return "an object"
	default:
		return "a whole number"
	}
}
