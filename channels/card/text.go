package card

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// ellipsis marks the place where text was cut.
const ellipsis = "…"

// Style is a set of ways to show a span.
type Style uint8

// The styles of a span. Pre is a code block. A run of spans that are Pre, or that
// are Quote, fills whole lines.
const (
	Bold Style = 1 << iota
	Italic
	Strike
	Code
	Pre
	Quote
)

// Has reports whether s includes any of the given styles.
func (s Style) Has(styles Style) bool { return s&styles != 0 }

// Span is a stretch of text in one style.
type Span struct {
	// Text is not escaped. It is valid UTF-8, with no control character but the line
	// feed and, in a code block, the tab.
	Text  string
	Style Style
	// URL makes the span a link. Its scheme is http, https or mailto.
	URL string
	// Syntax names the language of a code block, if the block does.
	Syntax string
}

// Text is formatted text in no service's markup. It is flat, so it can be cut
// anywhere and no channel has tags to balance. Line breaks and list bullets are
// part of the spans' text.
type Text []Span

// Literal returns s as text in one style, with nothing in it read as markup.
func Literal(s string, style Style) Text {
	if s == "" {
		return nil
	}
	return Text{{Text: channels.Clean(s), Style: style}}
}

// Join puts sep between the parts that are not empty.
func Join(sep string, parts ...Text) Text {
	var joined Text
	for _, part := range parts {
		if len(joined) > 0 && len(part) > 0 {
			joined = append(joined, Literal(sep, 0)...)
		}
		joined = append(joined, part...)
	}
	return joined
}

// Cut returns t if it has at most n characters, and else its first n and an ellipsis.
func (t Text) Cut(n int) Text {
	for i, span := range t {
		if kept := bridge.Head(span.Text, n); len(kept) < len(span.Text) {
			span.Text = kept + ellipsis
			return append(slices.Clip(t[:i]), span)
		}
		n -= utf8.RuneCountInString(span.Text)
	}
	return t
}

// FirstLine splits t before its first line break.
func (t Text) FirstLine() (line, rest Text) {
	for i, span := range t {
		if at := strings.IndexByte(span.Text, '\n'); at >= 0 {
			line, rest = slices.Clone(t[:i]), slices.Clone(t[i:])
			if span.Text, rest[0].Text = span.Text[:at], span.Text[at:]; at > 0 {
				line = append(line, span)
			}
			return line, rest
		}
	}
	return t, nil
}

// trimStart drops the line breaks that t starts with.
func (t Text) trimStart() Text {
	for i, span := range t {
		if span.Text = strings.TrimLeft(span.Text, "\n"); span.Text != "" {
			return append(Text{span}, t[i+1:]...)
		}
	}
	return nil
}

// Plain renders t with no styles. A link's address follows its label, quoted lines start
// with "> ", and text that is struck out keeps its ~~, without which it would say the opposite.
func (t Text) Plain() string {
	var b strings.Builder
	lineStart := true
	for i, span := range t {
		text := span.Text
		if span.Style.Has(Strike) && (i == 0 || !t[i-1].Style.Has(Strike)) {
			text = "~~" + text
		}
		if span.Style.Has(Strike) && (i == len(t)-1 || !t[i+1].Style.Has(Strike)) {
			text += "~~"
		}
		for line := range strings.Lines(text) {
			if lineStart && span.Style.Has(Quote) {
				b.WriteString("> ")
			}
			b.WriteString(line)
			lineStart = strings.HasSuffix(line, "\n")
		}
		endsLink := span.URL != "" && (i == len(t)-1 || t[i+1].URL != span.URL)
		if endsLink && span.Text != strings.TrimPrefix(span.URL, "mailto:") {
			b.WriteString(" (" + span.URL + ")")
		}
	}
	return b.String()
}
