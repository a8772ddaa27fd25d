// Package markdown turns what an agent wrote into HTML that is safe to show.
//
// The HTML runs nothing, loads nothing and has no inline style, so it suits a strict
// Content-Security-Policy. A person approves what they read, so nothing is hidden
// either: raw HTML, comments, link definitions and surplus table cells all stay as text.
package markdown

import (
	_ "embed"
	"fmt"
	"html"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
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
	blocks := parser.WithBlockParsers(inOrder(
		blockMeter{meter},
		mathBlockParser{},
		parser.NewSetextHeadingParser(),
		parser.NewThematicBreakParser(),
		parser.NewListParser(),
		parser.NewListItemParser(),
		parser.NewCodeBlockParser(),
		parser.NewATXHeadingParser(),
		parser.NewFencedCodeBlockParser(),
		parser.NewBlockquoteParser(),
		parser.NewParagraphParser(),
	)...)
	document, data := parse(source, meter, blocks,
		parser.WithParagraphTransformers(inOrder(tableFinder{meter})...),
		parser.WithASTTransformers(inOrder(extension.NewTableASTTransformer())...),
	)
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
	document, data := parse(strings.Join(lines, "\n"), newMeter(), parser.WithBlockParsers(inOrder(parser.NewParagraphParser())...))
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
// It has no parser for raw HTML or link definitions, which is why those stay text.
func parse(source string, meter *meter, blocks ...parser.Option) (ast.Node, []byte) {
	if len(source) > maxSource {
		return nil, nil
	}
	if source = clean(source); strings.Count(source, "\n") > maxLines {
		return nil, nil
	}
	inlines := parser.WithInlineParsers(inOrder(
		inlineMeter{meter},
		extension.NewTaskCheckBoxParser(),
		parser.NewCodeSpanParser(),
		mathParser{},
		parser.NewLinkParser(),
		parser.NewAutoLinkParser(),
		literalParser{},
		parser.NewEmphasisParser(),
		extension.NewStrikethroughParser(),
		extension.NewLinkifyParser(),
	)...)
	data := []byte(source)
	document := parser.NewParser(append(blocks, inlines)...).Parse(text.NewReader(data))
	if meter.spent() {
		return nil, nil
	}
	return document, data
}

// inOrder gives goldmark's parsers priority in the order that they are listed.
func inOrder(parsers ...any) []util.PrioritizedValue {
	values := make([]util.PrioritizedValue, len(parsers))
	for i, p := range parsers {
		values[i] = util.Prioritized(p, i)
	}
	return values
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
