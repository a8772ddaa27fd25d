package edit

import (
	"encoding/json"
	"path/filepath"
	"strconv"
	"strings"
)

// Format reads and changes a document. A path is its keys from the top, with an
// item of a list named by its index. Errors never quote the text, which may hold secrets.
type Format interface {
	Decode(text string) (map[string]any, error)
	// Set returns the text unchanged if it has the value already.
	Set(text string, path []string, value any) (string, error)
	// Delete returns the text unchanged if it has nothing at the path.
	Delete(text string, path []string) (string, error)
}

// FormatOf goes by a file's name.
func FormatOf(path string) Format {
	if filepath.Ext(path) == ".toml" {
		return TOML{}
	}
	return JSON{}
}

// Get returns what a decoded document has at a path, or nil.
func Get(document any, path ...string) any {
	for _, key := range path {
		switch container := document.(type) {
		case map[string]any:
			document = container[key]
		case []any:
			i, err := strconv.Atoi(key)
			if err != nil || i < 0 || i >= len(container) {
				return nil
			}
			document = container[i]
		default:
			return nil
		}
	}
	return document
}

// Equal reports whether two values mean the same, whatever their Go types.
func Equal(a, b any) bool { return marshal(a, "", "") == marshal(b, "", "") }

func marshal(value any, prefix, indent string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, indent)
	_ = encoder.Encode(value) // What JSON cannot hold equals nothing that we write.
	return strings.TrimSuffix(text.String(), "\n")
}

// splice replaces text[from:to], giving the new part the line ends of the rest.
func splice(text string, from, to int, part string) string {
	if strings.Contains(text, "\r\n") {
		part = strings.ReplaceAll(part, "\n", "\r\n")
	}
	return text[:from] + part + text[to:]
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// lineEnd returns the offset just past the line that holds at.
func lineEnd(text string, at int) int {
	if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(text)
}

func indentAt(text string, at int) string {
	line := text[lineStart(text, at):at]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// ended returns text with its last line ended.
func ended(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return splice(text, len(text), len(text), "\n")
}
