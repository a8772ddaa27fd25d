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
	target := reflect.ValueOf(into).Elem()
	var known []string
	for _, field := range reflect.VisibleFields(target.Type()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" {
			continue
		}
		known = append(known, name)
		if value, given := f[name]; given {
			if json.Unmarshal(value, target.FieldByIndex(field.Index).Addr().Interface()) != nil {
				return &bridge.InvalidError{Field: name, Rule: "must be " + describe(field.Type)}
			}
		}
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
	case t.Kind() == reflect.Slice:
		return "an array in which each item is " + describe(t.Elem())
	case t.Kind() == reflect.Map, t.Kind() == reflect.Struct:
		return "an object"
	default:
		return "a whole number"
	}
}
