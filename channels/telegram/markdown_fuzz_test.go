package telegram

import (
	"encoding/json"
	"testing"

	"github.com/askbridge/askbridge/internal/i18n"
)

func FuzzMarkdown(f *testing.F) {
	f.Add(`{"text": "a😀b", "entities": [{"type": "bold", "offset": -1, "length": 3}, {"type": "pre", "offset": 2, "length": 99}]}`)
	f.Add(`{"rich_message": {"blocks": [null, "a", [1], {"type": "table", "cells": [[], [null]]}, {"items": [{}]}]}}`)
	f.Add(`{"text": " *a* <b> \\c "}`)
	f.Fuzz(func(t *testing.T, raw string) {
		var m message
		if json.Unmarshal([]byte(raw), &m) != nil {
			return
		}
		m.markdown(i18n.English) // Any message at all is read without a panic.
		var plain message
		encoded, _ := json.Marshal(map[string]string{"text": m.Text})
		if err := json.Unmarshal(encoded, &plain); err != nil {
			t.Fatal(err)
		}
		if got, _ := plain.markdown(i18n.English); got != m.Text {
			t.Fatalf("%q reads %q", m.Text, got)
		}
	})
}
