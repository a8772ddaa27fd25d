package markdown

import (
	"html"
	"strings"

	"github.com/dlclark/regexp2/v2"
)

// Code beyond these limits is shown without colours. The second keeps a
// pattern that searches to the end of a line from going quadratic.
const (
	maxHighlighted     = 64 << 10
	maxHighlightedLine = 500
)

// highlighter colours the code blocks of one document.
type highlighter struct {
	bytesLeft int
	patterns  map[string]*regexp2.Regexp
}

func newHighlighter() *highlighter {
	return &highlighter{bytesLeft: maxHighlighted, patterns: map[string]*regexp2.Regexp{}}
}

// highlight returns code as HTML, and whether it knows the language.
func (h *highlighter) highlight(language, code string) (markup string, known bool) {
	switch language {
	case "diff", "patch":
		return diff(code), true
	case "", "text", "txt", "plain", "plaintext", "console", "log":
		if strings.HasPrefix(code, "diff --git ") || strings.HasPrefix(code, "--- a/") {
			return diff(code), true
		}
		return html.EscapeString(code), true
	}
	rules := grammar(language)
	if rules == nil || !h.afford(code) {
		return html.EscapeString(code), rules != nil
	}
	if h.patterns[language] == nil {
		// The rest goes a whole word at a time, so that no rule matches in the middle of one.
		h.patterns[language] = regexp2.MustCompile(`(?m)` + strings.Join(rules, "|") + `|\w+|[ \t]+|[\s\S]`)
	}
	markup, _ = h.patterns[language].ReplaceFunc(code, colour, -1, -1) // Only a time-out fails it, and none is set.
	return markup, true
}

func colour(m regexp2.Match) string {
	for _, group := range m.Groups()[1:] {
		if group.RuneLength > 0 {
			return span(group.Name, m.String())
		}
	}
	return html.EscapeString(m.String())
}

func (h *highlighter) afford(code string) bool {
	if len(code) > h.bytesLeft {
		return false
	}
	for line := range strings.Lines(code) {
		if len(line) > maxHighlightedLine {
			return false
		}
	}
	h.bytesLeft -= len(code)
	return true
}

// diff colours whole lines: as a file's heading, a hunk's, an insertion or a deletion.
func diff(code string) string {
	var out strings.Builder
	for line := range strings.Lines(code) {
		switch {
		case strings.HasPrefix(line, "diff "), strings.HasPrefix(line, "--- a/"), strings.HasPrefix(line, "+++ b/"):
			out.WriteString(span("gh", line))
		case strings.HasPrefix(line, "@@"):
			out.WriteString(span("gu", line))
		case line[0] == '+':
			out.WriteString(span("gi", line))
		case line[0] == '-':
			out.WriteString(span("gd", line))
		default:
			out.WriteString(html.EscapeString(line))
		}
	}
	return out.String()
}

func span(class, text string) string {
	return `<span class="` + class + `">` + html.EscapeString(text) + "</span>"
}
