package bridge

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Text returns the content of a short text file in a result, or nothing for any other.
func (a Attachment) Text() string {
	if a.Image || !utf8.Valid(a.Data) {
		return ""
	}
	return string(a.Data)
}

// WithFiles returns what a person wrote, followed by where their files are, for a model that can be handed only text.
func WithFiles(text string, files ...[]Attachment) string {
	var parts []string
	if text != "" {
		parts = append(parts, text)
	}
	for _, a := range slices.Concat(files...) {
		where := "Read it at " + a.Path
		if a.Path == "" {
			where = "It is not on this machine. Download it from " + a.URL
		}
		part := fmt.Sprintf("The user attached %s (%s, %d bytes). %s", a.Name, a.Type, a.Size, where)
		if content := a.Text(); content != "" {
			fence := "```"
			for strings.Contains(content, fence) {
				fence += "`"
			}
			part += "\n" + fence + "\n" + strings.TrimSuffix(content, "\n") + "\n" + fence
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "\n\n")
}
