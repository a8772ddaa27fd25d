// Package markup writes what a person formatted in a chat app as Markdown, for an agent to read.
//
// It escapes nothing, so text with no formatting comes out exactly as it was typed.
package markup

import (
	"slices"
	"strings"
	"unicode"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/i18n"
)

// Style is a set of ways in which text is formatted.
type Style uint8

// The styles of a span. Pre is a block of code.
const (
	Quote Style = 1 << iota
	Pre
	Bold
	Italic
	Strike
	Spoiler
	Code
)

// Span is a stretch of text in one style.
type Span struct {
	Text  string
	Style Style
	// URL makes the span a link.
	URL string
	// Language is that of a block of code, if the person named one.
	Language string
}

// LeftOut names, for its writer, each part of a message that cannot be passed on.
type LeftOut struct {
	Language i18n.Language
	Parts    []string
}

// Add names a part by its id in the catalogue, unless it is named already.
func (l *LeftOut) Add(id string, args ...any) {
	if part := l.Language.Say(id, args...); !slices.Contains(l.Parts, part) {
		l.Parts = append(l.Parts, part)
	}
}

// Marks are what a person types in one app to get bold and italics. The app removes them even
// from __init__.py or src/*/lib/*, so only writing the same ones gives back what was typed.
type Marks struct{ Bold, Italic string }

// Message returns a whole message. A yes or a no loses its emphasis, so that it still is one.
// One that is struck out, quoted or linked keeps its marks, and so decides nothing.
func (m Marks) Message(spans []Span) string {
	var plain strings.Builder
	for _, s := range spans {
		if s.Style&(Strike|Quote) != 0 || s.URL != "" {
			return m.Write(spans)
		}
		plain.WriteString(s.Text)
	}
	if _, ok := bridge.YesOrNo(plain.String()); ok {
		return plain.String()
	}
	return m.Write(spans)
}

// Write returns spans as Markdown.
func (m Marks) Write(spans []Span) string {
	return write(spans, []layer{
		{key: has(Quote), gap: "\n\n", wrap: func(text string, _ Span) string { return Quoted(text) }},
		{key: has(Pre), gap: "\n", literal: true, wrap: func(text string, s Span) string { return Fenced(text, s.Language) }},
		{key: func(s Span) string { return s.URL }, wrap: link},
		{key: has(Bold), wrap: between(m.Bold)},
		{key: has(Italic), wrap: between(m.Italic)},
		{key: has(Strike), wrap: between("~~")},
		{key: has(Spoiler), wrap: between("||")},
		{key: has(Code), literal: true, wrap: code},
	})
}

// layer is one kind of formatting.
type layer struct {
	// key is empty for a span without it. Neighbours with the same key are wrapped together.
	key  func(Span) string
	wrap func(text string, first Span) string
	// gap is set for a block, which starts a line and is followed by at least this.
	gap string
	// literal is set for code, in which no other mark can be written.
	literal bool
}

// write applies the layers, the first outermost.
func write(spans []Span, layers []layer) string {
	var out strings.Builder
	if len(layers) == 0 {
		for _, s := range spans {
			out.WriteString(s.Text)
		}
		return out.String()
	}
	l, gap := layers[0], ""
	for len(spans) > 0 {
		n, key, inner := 1, l.key(spans[0]), layers[1:]
		for n < len(spans) && l.key(spans[n]) == key {
			n++
		}
		if key != "" && l.literal {
			inner = nil
		}
		text := write(spans[:n], inner)
		if key == "" || strings.TrimSpace(text) == "" {
			// The text's own line breaks count towards the gap after a block.
			breaks := len(text) - len(strings.TrimLeft(text, "\n"))
			out.WriteString(gap[min(breaks, len(gap)):] + text)
			gap = ""
		} else {
			if l.gap != "" && out.Len() > 0 && !strings.HasSuffix(out.String(), "\n") {
				out.WriteString("\n")
			}
			out.WriteString(l.wrap(text, spans[0]))
			gap = l.gap
		}
		spans = spans[n:]
	}
	return out.String()
}

func has(style Style) func(Span) string {
	return func(s Span) string {
		if s.Style&style == 0 {
			return ""
		}
		return "set"
	}
}

// between puts a mark on each side of the text. A blank at one end was selected by accident, and
// goes outside as Markdown requires. Blanks at both ends were typed, as in "a || b || c", and stay.
func between(mark string) func(string, Span) string {
	return func(text string, _ Span) string {
		before := text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsSpace))]
		after := text[len(strings.TrimRightFunc(text, unicode.IsSpace)):]
		if before != "" && after != "" {
			return mark + text + mark
		}
		return before + mark + strings.TrimSpace(text) + mark + after
	}
}

func link(text string, s Span) string {
	if strings.ContainsAny(s.URL, " ()") {
		return "[" + text + "](<" + s.URL + ">)"
	}
	return "[" + text + "](" + s.URL + ")"
}

func code(text string, _ Span) string {
	if strings.HasPrefix(text, "`") || strings.HasSuffix(text, "`") {
		text = " " + text + " "
	}
	return fence(text, "`") + text + fence(text, "`")
}

// fence lengthens a run of backticks until text does not hold it.
func fence(text, ticks string) string {
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks
}
