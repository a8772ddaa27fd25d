// Package scope decides what "Allow for this session" would cover, for an agent's call to a tool.
//
// The rule is narrow, so that a card can state it in a line: one plain command in one directory, or
// changes to one file of the project. The server compares scopes whole. A call that this package does
// not fully understand has none, so it is neither offered a grant nor covered by one.
package scope

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/askbridge/askbridge/bridge"
)

// Of returns the scope of a call that is made in dir, or the zero Scope.
func Of(tool string, input json.RawMessage, dir string) bridge.Scope {
	var fields map[string]any
	if json.Unmarshal(input, &fields) != nil || !filepath.IsAbs(dir) {
		return bridge.Scope{}
	}
	var s bridge.Scope
	switch tool {
	case "Bash", "bash":
		s = ofCommand(fields, dir)
	case "Edit", "MultiEdit", "Write":
		s = ofFile(fields, "file_path", dir, "old_string", "new_string", "replace_all", "edits", "content")
	case "edit":
		s = ofFile(fields, "filePath", dir, "oldString", "newString", "replaceAll", "content")
	}
	if !readable(s.Command) || !readable(s.Dir) || !readable(s.File) {
		return bridge.Scope{}
	}
	return s
}

// only reports whether fields has no others that are turned on. An unknown one may widen the call, as leaving a sandbox does.
func only(fields map[string]any, known ...string) bool {
	for name, value := range fields {
		if value != nil && value != false && !slices.Contains(known, name) {
			return false
		}
	}
	return true
}

// readable reports whether a card can show text in full, on one line, as it is.
func readable(text string) bool {
	hidden := func(r rune) bool {
		return !unicode.IsPrint(r) || r == utf8.RuneError || unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point, unicode.Braille)
	}
	return utf8.RuneCountInString(text) <= bridge.MaxScope && !strings.ContainsFunc(text, hidden)
}
