// Package i18n owns what askbridge says to people on cards, in chats and on the reply page.
// Each language has one catalogue, a TOML file in this directory, whose texts are looked up by id.
package i18n

import (
	_ "embed"
	"fmt"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

// Language is a language as the config names it. One that has no catalogue speaks English.
type Language string

// The languages that have a catalogue.
const (
	English Language = "en"
	Chinese Language = "zh"
)

var (
	//go:embed en.toml
	english []byte
	//go:embed zh.toml
	chinese []byte
)

// Each catalogue is parsed on first use, since hooks and most commands need none.
var catalogues = map[Language]func() map[string]string{
	English: sync.OnceValue(func() map[string]string { return parse(english) }),
	Chinese: sync.OnceValue(func() map[string]string { return parse(chinese) }),
}

// Known reports whether l has a catalogue.
func (l Language) Known() bool { return catalogues[l] != nil }

// Say returns the text for id, formatted with args. Write the id as a literal:
// this package's test finds ids in the source, and checks them against each catalogue.
func (l Language) Say(id string, args ...any) string {
	if !l.Known() {
		l = English
	}
	return fmt.Sprintf(catalogues[l]()[id], args...)
}

// Translate is [Language.Say] for the packages under bridge, which may not import this one.
func Translate(language, id string, args ...any) string { return Language(language).Say(id, args...) }

// parse returns a catalogue's texts by their ids, which are "table.key".
func parse(file []byte) map[string]string {
	var tables map[string]map[string]string
	if err := toml.Unmarshal(file, &tables); err != nil {
		panic(err) // The file is part of the program.
	}
	texts := map[string]string{}
	for table, entries := range tables {
		for key, text := range entries {
			texts[table+"."+key] = text
		}
	}
	return texts
}
