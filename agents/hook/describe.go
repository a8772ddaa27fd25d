package hook

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/askbridge/askbridge/internal/markup"
)

// Describe returns all of a tool's input as Markdown: a command as it is, an edit as
// a diff, and every other field after that. Nothing is left out, and it is all inside
// code blocks, so that nothing can pass for markup.
func Describe(input json.RawMessage, dir string) string {
	var fields map[string]json.RawMessage
	if json.Unmarshal(input, &fields) != nil {
		return block("json", string(input))
	}
	take := func(names ...string) (texts []string, ok bool) {
		texts = make([]string, len(names))
		for i, name := range names {
			if !bytes.HasPrefix(fields[name], []byte(`"`)) || json.Unmarshal(fields[name], &texts[i]) != nil {
				return nil, false
			}
		}
		maps.DeleteFunc(fields, func(name string, _ json.RawMessage) bool { return slices.Contains(names, name) })
		return texts, true
	}

	var blocks []string
	if t, ok := take("command"); ok {
		blocks = append(blocks, block("sh", t[0]))
	} else if t, ok := take("file_path", "old_string", "new_string"); ok {
		blocks = append(blocks, block("diff", marked("@@ ", t[0])+marked("-", t[1])+marked("+", t[2])))
	} else if t, ok := take("file_path", "content"); ok {
		blocks = append(blocks, block("diff", marked("@@ the whole of ", t[0])+marked("+", t[1])))
	} else if t, ok := take("diff"); ok {
		blocks = append(blocks, block("diff", t[0]))
	}
	var rest strings.Builder
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		value := string(fields[name])
		if t, ok := take(name); ok {
			value = t[0]
		}
		// Indenting keeps a value's later lines from passing for other fields.
		rest.WriteString(strings.ReplaceAll(name+": "+value, "\n", "\n    ") + "\n")
	}
	if dir != "" {
		rest.WriteString("(in " + strings.ReplaceAll(dir, "\n", "\n    ") + ")\n")
	}
	if rest.Len() > 0 {
		blocks = append(blocks, block("", rest.String()))
	}
	return strings.Join(blocks, "\n")
}

func marked(mark, text string) string {
	var lines strings.Builder
	for line := range strings.Lines(text) {
		lines.WriteString(mark + strings.TrimSuffix(line, "\n") + "\n")
	}
	return lines.String()
}

// block returns text as a code block, with nothing in it hidden.
func block(language, text string) string { return markup.CodeBlock(language, visible(text)) + "\n" }

// visible writes out each character that draws nothing, passes for a space, or
// changes the direction of the text around it.
func visible(text string) string {
	const blankBraille = '\u2800'
	var shown strings.Builder
	for _, r := range text {
		hidden := !unicode.IsPrint(r) || r == blankBraille || unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
		if hidden && r != '\n' && r != '\t' {
			fmt.Fprintf(&shown, "⟨U+%04X⟩", r)
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}
