package markup

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

func inlineParsers() []parser.InlineParser {
	return []parser.InlineParser{parser.NewCodeSpanParser(), linkParser{parser.NewLinkParser()}, parser.NewAutoLinkParser(), emphasisParser{}}
}

// nearby is how many bytes on either side of a mark are read to judge it.
const nearby = 200

var (
	// command matches the start of a line in which *word* is a glob.
	command = Pattern(`(?:^|\s)(?:--?[a-zA-Z]|(?:rm|ls|cp|mv|del|git|grep|chmod|chown|sudo|tar)\s)`)
	// italic matches *words* that end nearby, and _two or more words_, which are no identifier.
	italic = Pattern(`^\*[^*()]*[^*()\s]\*(?:[^*]|$|\*\*)|^_[^_\s]+ [^_]*_`)
	// inCode matches what follows the stars in f(**kwargs), and in **p = (int**)q, whose pair is inside a bracket.
	inCode = Pattern(`^[a-z_]+\)|^[^*]*\([^*()]*\*\*\)`)
	// wordEnd matches what may follow a word: punctuation, and then a blank or the end.
	wordEnd = Pattern(`^[.,;:!?)\]"*_~|]*(?:\s|$|[^\x00-\x7f]|\x60)|^\]\(|^~~`)
)

// emphasisParser takes *, _ and ~~ as emphasis only around whole words.
type emphasisParser struct{}

func (emphasisParser) Trigger() []byte { return []byte("*_~") }

func (p emphasisParser) Parse(_ ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	line, segment := reader.PeekLine()
	before := reader.PrecendingCharacter()
	d := parser.ScanDelimiter(line, before, 1, p)
	if d.Char == '~' {
		d.Processor = strikeProcessor{}
	}
	mark, after := string(line[:d.OriginalLength]), line[d.OriginalLength:min(len(line), d.OriginalLength+nearby)]
	next, _ := utf8.DecodeRune(after)
	startsWord := unicode.IsSpace(before) || isWide(before) || strings.ContainsRune("([*_~|", before)
	startsWord = startsWord && (unicode.IsLetter(next) || unicode.IsDigit(next) || next >= utf8.RuneSelf || strings.ContainsRune("`[\"*_~", next))

	switch mark {
	case "**", "***", "~~":
		d.CanOpen = d.CanOpen && !inCode().Match(after) && (startsWord || !IsWord(before) && !strings.ContainsRune(`/.=\`, before) && !strings.ContainsRune("/.,)", next))
		d.CanClose = d.CanClose && !IsWord(next) && (next != '/' && next != '.' || before != '/')
	case "*", "_":
		lineStart := reader.Source()[max(segment.Start-nearby, 0):segment.Start]
		lineStart = lineStart[bytes.LastIndexByte(lineStart, '\n')+1:]
		d.CanOpen = d.CanOpen && startsWord && !command().Match(lineStart) && italic().Match(line[:1+len(after)])
		d.CanClose = d.CanClose && before != '/' && wordEnd().Match(after)
	default:
		d.CanOpen, d.CanClose = false, false
	}
	d.Segment = segment.WithStop(segment.Start + d.OriginalLength)
	reader.Advance(d.OriginalLength)
	if !d.CanOpen && !d.CanClose {
		return ast.NewTextSegment(d.Segment)
	}
	pc.PushDelimiter(d)
	return d
}

func (emphasisParser) IsDelimiter(b byte) bool { return b == '*' || b == '_' || b == '~' }

// CanOpenCloser pairs only marks that are alike, so *args never closes with **kwargs.
func (emphasisParser) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	return opener.Char == closer.Char && (opener.OriginalLength == closer.OriginalLength || max(opener.OriginalLength, closer.OriginalLength) == 3)
}

func (emphasisParser) OnMatch(consumes int) ast.Node { return ast.NewEmphasis(consumes) }

// strikeProcessor is emphasisParser for ~~.
type strikeProcessor struct{ emphasisParser }

func (strikeProcessor) OnMatch(int) ast.Node { return extast.NewStrikethrough() }

// IsWord reports whether r is a letter or a digit. It is for ASCII only, because Chinese puts no space around a word.
func IsWord(r rune) bool { return r < utf8.RuneSelf && util.IsAlphaNumeric(byte(r)) }

func isWide(r rune) bool { return r >= 0x2000 }

// linkParser leaves what looks like a link as it was written, unless it leads to the web
// or to mail. handlers[name](request) is code, and a path is of use only when it is seen.
type linkParser struct{ parser.InlineParser }

func (p linkParser) Parse(parent ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	_, before := reader.Position()
	n := p.InlineParser.Parse(parent, reader, pc)
	var destination, title *[]byte
	open := "["
	switch n := n.(type) {
	case *ast.Link:
		destination, title = &n.Destination, &n.Title
	case *ast.Image:
		destination, title, open = &n.Destination, &n.Title, "!["
	default:
		return n
	}
	if !Followable(string(*destination)) {
		_, after := reader.Position()
		*destination, *title = nil, nil
		n.InsertBefore(n, n.FirstChild(), ast.NewTextSegment(text.NewSegment(n.Pos(), n.Pos()+len(open))))
		n.AppendChild(n, ast.NewTextSegment(text.NewSegment(before.Start, after.Start)))
	}
	return n
}

func (p linkParser) CloseBlock(parent ast.Node, reader text.Reader, pc parser.Context) {
	p.InlineParser.(parser.CloseBlocker).CloseBlock(parent, reader, pc)
}

// Followable reports whether an address may be made a link.
func Followable(address string) bool {
	address = strings.ToLower(address)
	return strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "mailto:")
}
