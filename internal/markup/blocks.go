package markup

import (
	"bytes"
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// The starts of lines that CommonMark reads as a block, but that are more likely something else.
var (
	// notRule: the stars of a crontab, or a redacted word.
	notRule = Pattern(`^\s*[*_]`)
	// notList: an added line, a lone dash, a crontab, or a removed line of a list.
	notList = Pattern(`^\s*(?:\+|[-*]\s*$|[-*] +[-*+](?:\s|$)|\* \S+ \*\s)`)
	// notHeading: a banner in a comment, or no text at all.
	notHeading = Pattern(`^\s*#+\s*$|\s#+\s*$`)
	// notFence: a compiler's underline.
	notFence = Pattern(`^\s*~{4}|^\s*~+\s*$`)
	// notQuote: >= 5, >out.txt or a prompt.
	notQuote   = Pattern(`^\s*>\S`)
	emptyQuote = Pattern(`^\s*>(?:\S|\s*$)`)
)

func blockParsers() []parser.BlockParser {
	return []parser.BlockParser{
		diffParser{},
		unless{parser.NewThematicBreakParser(), notRule},
		unless{listParser{parser.NewListParser()}, notList},
		itemParser{parser.NewListItemParser()},
		parser.NewCodeBlockParser(),
		unless{parser.NewATXHeadingParser(), notHeading},
		unless{parser.NewFencedCodeBlockParser(), notFence},
		unless{quoteParser{parser.NewBlockquoteParser()}, emptyQuote},
	}
}

// maxDepth is how deep blocks may nest. Each level reads the line again, and the marks of deeper ones stay as text.
const maxDepth = 64

func depth(n ast.Node) (levels int) {
	for ; n != nil; n = n.Parent() {
		levels++
	}
	return levels
}

// unless keeps a parser from opening a block on a line that matches.
type unless struct {
	parser.BlockParser
	matches func() *regexp.Regexp
}

func (u unless) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	// Between the items of a list, goldmark's parsers open nothing but must all be asked.
	if line, _ := reader.PeekLine(); parent.Kind() != ast.KindList && (depth(parent) > maxDepth || u.matches().Match(line)) {
		return nil, parser.NoChildren
	}
	return u.BlockParser.Open(parent, reader, pc)
}

// quoteParser ends a quote at a line such as ">= 5".
type quoteParser struct{ parser.BlockParser }

func (q quoteParser) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	if line, _ := reader.PeekLine(); notQuote().Match(line) {
		return parser.Close
	}
	return q.BlockParser.Continue(node, reader, pc)
}

// listParser ends a list where a diff starts, or a line that would not have started one.
type listParser struct{ parser.BlockParser }

func (p listParser) Continue(list ast.Node, reader text.Reader, pc parser.Context) parser.State {
	line, _ := reader.PeekLine()
	if list.Parent().Kind() == ast.KindDocument && (atDiff(reader) || notList().Match(line) && line[0] > ' ') {
		return parser.Close
	}
	return p.BlockParser.Continue(list, reader, pc)
}

// itemParser keeps each item's own number, where CommonMark would count on from the first.
type itemParser struct{ parser.BlockParser }

func (p itemParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	item, state := p.BlockParser.Open(parent, reader, pc)
	if item != nil && parent.(*ast.List).IsOrdered() {
		item.SetAttributeString("value", bytes.TrimSpace(line[:bytes.IndexAny(line, ".)")]))
	}
	return item, state
}

// Number returns the number that an item of a list was written with, or "" if it has a bullet.
// goldmark's HTML renderer writes it unasked.
func Number(item *ast.ListItem) string {
	value, _ := item.AttributeString("value")
	number, _ := value.([]byte)
	return string(number)
}

// diffParser reads a diff that has no fence as a code block, so that its signs and its spaces stay.
type diffParser struct{}

// diffLookahead is how many lines may come before the one that shows them to be a diff.
const diffLookahead = 50

func inDiff(line []byte) bool {
	return len(line) > 0 && bytes.IndexByte([]byte(`+- \`), line[0]) >= 0 || bytes.HasPrefix(line, []byte("@@"))
}

func (diffParser) Trigger() []byte { return []byte("+-@") }

// atDiff reports whether two or more lines of a diff follow, of which one adds something or
// starts a hunk. Dashes alone are a list.
func atDiff(reader text.Reader) bool {
	_, segment := reader.PeekLine()
	count, adds := 0, false
	for line := range bytes.Lines(reader.Source()[segment.Start:]) {
		if !inDiff(line) || count == diffLookahead || count == 0 && line[0] == ' ' {
			break
		}
		if count, adds = count+1, adds || line[0] == '+' || line[0] == '@'; adds && count > 1 {
			return true
		}
	}
	return false
}

func (d diffParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if parent.Kind() != ast.KindDocument || !atDiff(reader) {
		return nil, parser.NoChildren
	}
	block := ast.NewCodeBlock()
	d.Continue(block, reader, pc)
	return block, parser.NoChildren
}

func (diffParser) Continue(block ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line, segment := reader.PeekLine()
	if !inDiff(line) {
		return parser.Close
	}
	block.Lines().Append(segment)
	reader.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

func (diffParser) Close(ast.Node, text.Reader, parser.Context) {}
func (diffParser) CanInterruptParagraph() bool                 { return true }
func (diffParser) CanAcceptIndentedLine() bool                 { return false }
