package configs

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/askbridge/askbridge/internal/typo"
)

// Table is a part of the config whose keys have not been read yet.
type Table struct {
	source *source
	name   string
	values map[string]any
}

// otherKeys is the `toml` tag of a map that takes each key that no other field does.
const otherKeys = "*"

// field is a struct field with a `toml` tag.
type field struct {
	key              string
	value            reflect.Value
	secret, required bool
	// verbatim keeps the blanks around a text.
	verbatim bool
}

// fieldsOf returns the fields of the structs, which can be set in one that is given by pointer. It skips a nil.
func fieldsOf(structs ...any) (fields []field) {
	for _, s := range structs {
		if s == nil {
			continue
		}
		v := reflect.Indirect(reflect.ValueOf(s))
		for _, f := range reflect.VisibleFields(v.Type()) {
			if key := f.Tag.Get("toml"); key != "" {
				is := func(tag string) bool { return f.Tag.Get(tag) == "true" }
				fields = append(fields, field{key, v.FieldByIndex(f.Index), is("secret"), is("required"), is("verbatim")})
			}
		}
	}
	return fields
}

// decode fills the structs from the table, by their `toml` tags. It takes values as people write them,
// such as a number in quotes. When strict, it refuses a key that none of the structs has.
// Its errors never quote a value, which may be a secret.
func (t Table) decode(strict bool, into ...any) error {
	fields := map[string]field{}
	for _, f := range fieldsOf(into...) {
		fields[f.key] = f
	}
	var errs []error
	seen, others := map[string]bool{}, Table{t.source, t.name, map[string]any{}}
	rest, takesOthers := fields[otherKeys]
	delete(fields, otherKeys)
	for _, written := range slices.Sorted(maps.Keys(t.values)) {
		key := normal(written)
		switch f, known := fields[key]; {
		case seen[key]:
			errs = append(errs, t.Error(key, "is set twice; remove one"))
		case known && f.secret && !t.source.stored && t.source.hasPlaceholder(t.values[written]):
			errs = append(errs, t.Error(key, placeholderRule))
		case known:
			value := t.values[written]
			if text, ok := value.(string); ok && f.verbatim && !refers(text) {
				value = literal(text)
			}
			errs = append(errs, t.set(join(t.name, key), f.value, value))
		case takesOthers:
			others.values[key] = t.values[written]
		case strict:
			errs = append(errs, t.Error(written, "is not a key here; "+suggest(key, slices.Sorted(maps.Keys(fields)))))
		}
		seen[key] = true
	}
	if takesOthers {
		errs = append(errs, others.setTable(rest.value))
	}
	return errors.Join(errs...)
}

// Error returns an error about one of the table's keys, with its place in the file.
func (t Table) Error(key, rule string) error { return t.source.errorAt(join(t.name, key), rule) }

func (t Table) set(name string, into reflect.Value, value any) error {
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return t.set(name, into.Elem(), value)
	case reflect.Slice:
		return t.setList(name, into, value)
	case reflect.Struct, reflect.Map:
		values, ok := value.(map[string]any)
		if !ok {
			return t.source.errorAt(name, "must be a table, which starts with a line such as ["+name+"]")
		}
		return Table{t.source, name, values}.setTable(into)
	default:
	}

	var err error
	if text, ok := value.(string); ok {
		value, err = t.source.resolve(name, text)
	}
	if err == nil {
		err = setScalar(into, value)
	}
	if err != nil {
		return t.source.errorAt(name, err.Error())
	}
	return nil
}

// setList also takes a lone value for a list of one.
func (t Table) setList(name string, into reflect.Value, value any) error {
	items, ok := value.([]any)
	if !ok {
		items = []any{value}
	}
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	var first error
	for i, item := range items {
		itemName := name
		if _, isTable := item.(map[string]any); isTable {
			itemName = join(name, strconv.Itoa(i+1))
		}
		first = cmp.Or(first, t.set(itemName, into.Index(i), item))
	}
	if keys, ok := into.Addr().Interface().(*Keys); ok {
		*keys = slices.DeleteFunc(*keys, func(key string) bool { return key == "" })
	}
	return first
}

func (t Table) setTable(into reflect.Value) error {
	if table, ok := into.Addr().Interface().(*Table); ok {
		*table = t
		return nil
	}
	if into.Kind() == reflect.Struct {
		return t.decode(true, into.Addr().Interface())
	}
	into.Set(reflect.MakeMap(into.Type()))
	var errs []error
	for _, key := range slices.Sorted(maps.Keys(t.values)) {
		item := reflect.New(into.Type().Elem()).Elem()
		errs = append(errs, t.set(join(t.name, key), item, t.values[key]))
		into.SetMapIndex(reflect.ValueOf(key), item)
	}
	return errors.Join(errs...)
}

func setScalar(into reflect.Value, value any) error {
	var text string
	switch v := value.(type) {
	case string, literal, json.Number, int64, bool:
		text = fmt.Sprint(v)
	case float64:
		text = strconv.FormatFloat(v, 'f', -1, 64)
	default:
		return errors.New("must be one plain value, not a list, a table or a date")
	}

	switch {
	case into.Type() == reflect.TypeFor[time.Duration]():
		d, err := ParseDuration(text)
		into.SetInt(int64(d))
		return err
	case into.CanInt():
		n, err := strconv.ParseInt(text, 10, into.Type().Bits())
		if into.SetInt(n); err != nil {
			return errors.New("must be a whole number")
		}
	case into.CanFloat():
		n, err := strconv.ParseFloat(text, 64)
		if into.SetFloat(n); err != nil {
			return errors.New("must be a number")
		}
	case into.Kind() == reflect.Bool:
		b, err := strconv.ParseBool(text)
		if into.SetBool(b); err != nil {
			return errors.New("must be true or false")
		}
	default:
		into.SetString(text)
	}
	return nil
}

// suggest says what a mistyped word should have been.
func suggest(word string, known []string) string {
	nearest := slices.MinFunc(known, func(a, b string) int { return typo.Distance(word, a) - typo.Distance(word, b) })
	if typo.Distance(word, nearest) <= max(2, len(word)/3) {
		return "did you mean " + nearest + "?"
	}
	return "use one of " + strings.Join(known, ", ")
}
