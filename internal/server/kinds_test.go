package server

import (
	"maps"
	"slices"
	"testing"

	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/configs"
)

func TestEachKindNamesOnlyKeysThatItHasAndSpeaksEachLanguage(t *testing.T) {
	for _, k := range Kinds() {
		named := slices.Collect(maps.Keys(k.PairKeys))
		for _, in := range k.Inputs {
			named = append(named, in.Key)
		}
		if k.CheckAccount != nil {
			named = append(named, k.ChatKey)
		}
		for _, name := range named {
			if !slices.ContainsFunc(configs.ChannelKeys(k.Settings), func(key configs.Key) bool { return key.Name == name }) {
				t.Errorf("%s names the key %q, which its Settings lack", k.Name, name)
			}
		}
		texts := []channels.Translations{k.Help}
		if k.App != nil {
			texts = append(texts, k.App.Label)
		}
		for _, text := range texts {
			if text != nil && (text["en"] == "" || text["zh-CN"] == "" || text["zh-TW"] == "") {
				t.Errorf("%s lacks a language in %v", k.Name, text)
			}
		}
	}
}

func TestEveryKeyHasALabel(t *testing.T) {
	for _, kind := range new(server).ChannelTypes() {
		for _, field := range kind.Fields {
			if field.Label == "" {
				t.Errorf("%s has no caption for %s; add one to its Kind", kind.Type, field.Key)
			}
		}
	}
}
