// Package markdown turns what an agent wrote into HTML that is safe to show.
//
// The HTML runs nothing, loads nothing and has no inline style, so it suits a strict
// Content-Security-Policy. A person approves what they read, so nothing is hidden
// either: it reads Markdown by the rule of package markup, and adds tables, tasks and math.
package markdown

import (
	_ "embed"
	"fmt"
	"html"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"

	"github.com/askbridge/askbridge/internal/markup"
)

// CSS styles the output of [Render] and [Inline] inside an element of class "markdown".
// It follows the page's color-scheme, and inherits its font and text colour.
//
//go:embed markdown.css
var CSS string

// Render returns source as block HTML. Its headings start at h2, below the page's own.
// A source that would cost too much to parse or to show comes back whole, as plain text.
func Render(source string) HTML {
	meter := newMeter()
	document, data := parse(source, meter, markup.Extra{
		Blocks:     []parser.BlockParser{blockMeter{meter}, mathBlockParser{}},
		Paragraphs: []parser.ParagraphTransformer{markup.Tables{Cells: &meter.cells}},
	})
	if document == nil {
		return plain(source)
	}
	out := write(document, data)
	if strings.Count(string(out), "<pre ") > maxCodeBlocks {
		return plain(source)
	}
	return out
}

// Inline returns source as phrasing HTML, fit for a heading or a list row: emphasis,
// code, links and math, with no block around them. Line ends become <br>.
func Inline(source string) HTML {
	var lines []string
	for line := range strings.Lines(source) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	document, data := parse(strings.Join(lines, "\n"), newMeter(), markup.Extra{NoBlocks: true})
	if document == nil {
		return HTML(`<span class="plain">` + html.EscapeString(clean(source)) + `</span>`)
	}
	var out HTML
	for paragraph := document.FirstChild(); paragraph != nil; paragraph = paragraph.NextSibling() {
		out += write(paragraph, data)
	}
	return HTML(strings.TrimSuffix(strings.TrimPrefix(string(out), "<p>"), "</p>\n"))
}

// plain returns source as one block of escaped text that keeps its spaces and line ends.
func plain(source string) HTML {
	return HTML(`<p class="plain">` + html.EscapeString(clean(source)) + "</p>\n")
}

// parse returns the document and the bytes that it points into, or nil when the meter runs out.
func parse(source string, meter *meter, extra markup.Extra) (ast.Node, []byte) {
	if len(source) > maxSource {
		return nil, nil
	}
	if source = clean(source); strings.Count(source, "\n") > maxLines {
		return nil, nil
	}
	extra.Inlines = []parser.InlineParser{inlineMeter{meter}, extension.NewTaskCheckBoxParser(), mathParser{}}
	extra.LastInlines = []parser.InlineParser{extension.NewLinkifyParser()}
	data := []byte(strings.TrimSuffix(source, "\n") + "\n")
	document := markup.Parse(data, extra)
	if meter.spent() {
		return nil, nil
	}
	return document, data
}

// clean returns valid UTF-8 with LF line ends. It spells out the controls that
// reorder text, with which a command could be made to read as another.
func clean(source string) string {
	var out strings.Builder
	out.Grow(len(source))
	for _, r := range strings.ReplaceAll(source, "\r\n", "\n") {
		switch {
		case r == '\r':
			out.WriteByte('\n')
		case r == 0:
			out.WriteRune('\uFFFD')
		case '\u202A' <= r && r <= '\u202E', '\u2066' <= r && r <= '\u2069':
			fmt.Fprintf(&out, "‹%U›", r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// maxHeading is the length of the longest question that is shown as a heading.
const maxHeading = 200

// Question returns a question that is one short line as a heading, and its context as the body.
// Any other question has no heading, and begins the body.
func Question(text, context string) (heading, body HTML) {
	if line := strings.TrimSpace(text); strings.Contains(line, "\n") || utf8.RuneCountInString(line) > maxHeading {
		return "", Render(text) + Render(context)
	}
	return Inline(text), Render(context)
}
