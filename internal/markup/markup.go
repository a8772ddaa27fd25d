// Package markup holds the one rule by which every surface reads an agent's Markdown:
// a character is markup only where it can hardly be anything else.
//
// Agents write commands, paths and diffs in running text, and CommonMark would take the
// stars out of a glob and the underscores out of __init__.py. Showing a mark that was meant
// as markup costs a little polish, and dropping one that was not changes what is approved.
// So there is no raw HTML, link definition or underlined heading here. A renderer writes
// each text node as it stands, with its backslashes and character references.
package markup

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Extra is what one surface adds to the rule. Its parsers are tried before the shared ones.
type Extra struct {
	Blocks  []parser.BlockParser
	Inlines []parser.InlineParser
	// LastInlines get only what the shared parsers leave.
	LastInlines []parser.InlineParser
	Paragraphs  []parser.ParagraphTransformer
	// NoBlocks reads every line as part of a paragraph.
	NoBlocks bool
}

// Parse returns the document in source, every line of which ends in a line feed alone. It
// can take quadratic time, so bound the source or the work.
func Parse(source []byte, extra Extra) ast.Node {
	blocks := extra.Blocks
	if !extra.NoBlocks {
		blocks = append(blocks, blockParsers()...)
	}
	document := parser.NewParser(
		parser.WithBlockParsers(InOrder(append(blocks, parser.NewParagraphParser()))...),
		parser.WithInlineParsers(InOrder(slices.Concat(extra.Inlines, inlineParsers(), extra.LastInlines))...),
		parser.WithParagraphTransformers(InOrder(extra.Paragraphs)...),
	).Parse(text.NewReader(source))
	restoreLineEnds(document, source)
	return document
}

// Fence returns Markdown that shows s exactly, as a code block.
func Fence(s string) string {
	if strings.TrimSpace(s) == "" {
		return s
	}
	return CodeBlock("", s)
}

// CodeBlock fences s with more backticks than it has in a row.
func CodeBlock(language, s string) string {
	longest, run := 2, 0
	for _, r := range s {
		if run++; r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + language + "\n" + strings.TrimSuffix(s, "\n") + "\n" + fence
}

// restoreLineEnds puts back what the parser takes from around a line break: the backslash
// that continues a command, and the indentation of the next line.
func restoreLineEnds(document ast.Node, source []byte) {
	_ = ast.Walk(document, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		t, ok := n.(*ast.Text)
		if !ok || !entering || !t.SoftLineBreak() && !t.HardLineBreak() {
			return ast.WalkContinue, nil
		}
		if t.HardLineBreak() && source[t.Segment.Stop] == '\\' {
			t.Segment.Stop++
		}
		// Inside a list or a quote, indentation belongs to that.
		if paragraph := t.Parent(); paragraph.Kind() == ast.KindParagraph && paragraph.Parent() == document {
			next, atEnd := bytes.CutPrefix(bytes.TrimLeft(source[t.Segment.Stop:], " \t"), []byte("\n"))
			start, stop := len(source)-len(next), len(source)-len(bytes.TrimLeft(next, " \t"))
			if atEnd && start < stop {
				paragraph.InsertAfter(paragraph, t, ast.NewTextSegment(text.NewSegment(start, stop)))
			}
		}
		return ast.WalkContinue, nil
	})
}

// InOrder gives goldmark's parsers or renderers priority in the order that they are listed.
func InOrder[T any](parsers []T) (values []util.PrioritizedValue) {
	for i, p := range parsers {
		values = append(values, util.Prioritized(p, i))
	}
	return values
}

// Pattern compiles expr when it is first used, since most runs of the binary read no Markdown.
func Pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
