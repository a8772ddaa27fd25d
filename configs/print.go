package configs

import (
	"cmp"
	_ "embed" // for Example
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
)

// hidden stands in for a secret wherever settings are shown.
const hidden = "***"

// Print returns the settings in force as TOML, with secrets hidden. The channels must have been opened.
func (c *Config) Print(channels []*Channel) (string, error) {
	shown, tables := show(c), map[string]any{}
	delete(shown, "channels")
	for key, count := range map[string]int{"people": len(c.People), "agents": len(c.Agents), "rules": len(c.Rules)} {
		if count == 0 {
			delete(shown, key)
		}
	}
	for _, channel := range channels {
		tables[channel.Name] = show(channel, channel.own)
		shown["channels"] = tables
	}
	text, err := toml.Marshal(shown)
	if c.Found {
		return fmt.Sprintf("# Read from %s\n%s", c.Path, text), err
	}
	return fmt.Sprintf("# There is no file at %s\n%s", c.Path, text), err
}

// show returns the keys of the structs, with secrets hidden.
func show(structs ...any) map[string]any {
	shown := map[string]any{}
	for _, f := range fieldsOf(structs...) {
		switch value := reflect.Indirect(f.value); {
		case !value.IsValid():
		case f.key == otherKeys:
			maps.Copy(shown, showValue(value).(map[string]any))
		case value.Type() == reflect.TypeFor[Keys]():
			shown[f.key] = showKeys(value.Len())
		case f.secret && !value.IsZero():
			shown[f.key] = hidden
		default:
			shown[f.key] = showValue(value)
		}
	}
	return shown
}

// showKeys shows how many keys a setting has, so that one can see whether a rotation is over.
func showKeys(count int) any {
	if count > 1 {
		return slices.Repeat([]string{hidden}, count)
	}
	return strings.Repeat(hidden, count)
}

func showValue(value reflect.Value) any {
	switch kind := value.Kind(); {
	case kind == reflect.Struct:
		return show(value.Interface())
	case value.Type() == reflect.TypeFor[time.Duration]():
		return FormatDuration(time.Duration(value.Int()))
	case kind == reflect.Map:
		tables := map[string]any{}
		for key, item := range value.Seq2() {
			tables[key.String()] = showValue(item)
		}
		return tables
	case value.Type() == reflect.TypeFor[[]Rule]():
		var tables []any
		for _, item := range value.Seq2() {
			tables = append(tables, showValue(item))
		}
		return tables
	default:
		return value.Interface()
	}
}

// Key describes one key of a table, for a form.
type Key struct {
	Name string
	// Kind is "text", "number", "bool", "list" or "table".
	Kind             string
	Secret, Required bool
}

// NormalKey returns the one spelling of a key that may be written in several.
func NormalKey(key string) string { return normal(key) }

// ChannelKeys describes the keys of a channel: those of the struct that own points to, and then those that every type takes.
func ChannelKeys(own any) (keys []Key) {
	for _, f := range fieldsOf(own, new(Options)) {
		t := f.value.Type()
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		kind := map[reflect.Kind]string{reflect.String: "text", reflect.Bool: "bool", reflect.Slice: "list", reflect.Map: "table"}[t.Kind()]
		if t == reflect.TypeFor[time.Duration]() {
			kind = "text"
		}
		keys = append(keys, Key{Name: f.key, Kind: cmp.Or(kind, "number"), Secret: f.secret, Required: f.required})
	}
	return keys
}

// Example is an annotated config file with every key commented out, so that it changes nothing.
//
//go:embed config.example.toml
var Example string
