package received

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/markup"
)

// Text returns the content of a short text file, or nothing for any other.
func Text(a bridge.Attachment) string {
	if a.Image || !utf8.Valid(a.Data) {
		return ""
	}
	return string(a.Data)
}

// With returns what a person wrote, followed by where their files are, for a model that can be handed only text.
func With(text string, files ...[]bridge.Attachment) string {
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
		if content := Text(a); content != "" {
			part += "\n" + markup.Fence(content)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "\n\n")
}
