package card

import (
	"cmp"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/internal/markup"
)

const (
	// maxParsed is how many characters are read as Markdown. Parsing takes quadratic
	// time on some input, and no chat message holds more than this.
	maxParsed = 12_000
	// maxParsedCode is the same for nothing but code blocks, which take linear time. It is more than all of a card's pages hold.
	maxParsedCode = 160_000
	// maxURL is the longest target, in bytes, that every service takes as a link.
	maxURL = 2000
	// maxIndent is the deepest level of a list that is indented further.
	maxIndent = 6
)

// languages matches the start of a code block that only names a well-known language. Any other is text to show.
var languages = channels.Pattern(`^(?i:|go|golang|[jt]sx?|mjs|(?:java|type)script|py|python3?|rs|rust|c|h|cc|cpp|c\+\+|cs|csharp|java|kt|kotlin|swift|rb|ruby|php|lua|` +
	`(?:ba|z)?sh|shell|powershell|console|sql|docker(?:file)?|make(?:file)?|jsonc?|ya?ml|toml|ini|css|html|xml|md|markdown|diff|patch|text|txt|plain|plaintext|log)$`)

// Markdown parses source by the rule of package markup. A table is laid out for a phone,
// and an image becomes a link. Whatever follows the first 12,000 characters is kept as literal text,
// unless it is all code blocks, as a tool's input is.
func Markdown(source string) Text {
	source = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source)
	head := bridge.Head(source, maxParsed)
	if code := bridge.Head(source, maxParsedCode); len(code) > len(head) && onlyCode(code) {
		head = code
	}
	f := flattener{source: []byte(head + "\n")}
	f.blocks(markup.Parse(f.source, markup.Extra{Paragraphs: []parser.ParagraphTransformer{markup.Tables{Cells: new(maxCells)}}}), Span{}, "\n\n")
	return append(f.text, Literal(source[len(head):], 0)...)
}

// onlyCode reports whether every line of source is blank, or belongs to a block that is fenced with backticks.
func onlyCode(source string) bool {
	var fence string
	for line := range strings.Lines(source) {
		switch trimmed, info := strings.TrimSpace(line), strings.TrimLeft(line, "`"); {
		case fence != "":
			if strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, "`") == "" {
				fence = ""
			}
		case strings.HasPrefix(line, "```") && !strings.Contains(info, "`"):
			fence = strings.TrimSuffix(line, info)
		case trimmed != "":
			return false
		}
	}
	return true
}

// flattener turns a syntax tree into spans. Its methods take the look of the enclosing node.
type flattener struct {
	source []byte
	text   Text
	depth  int
	// gap holds the line breaks that are due before the next text.
	gap Span
	// last holds the text of the last span, which grows by many small writes.
	last strings.Builder
}

func (f *flattener) write(s string, look Span) {
	if s == "" {
		return
	}
	if gap := f.gap; gap.Text != "" && len(f.text) > 0 {
		f.append(gap.Text, Span{Style: gap.Style & f.text[len(f.text)-1].Style})
	}
	f.gap = Span{}
	cells := []string{s}
	// A tab means something in a Makefile, a diff or a here-document.
	if look.Style.Has(Pre) {
		cells = strings.Split(s, "\t")
	}
	for i := range cells {
		cells[i] = channels.Clean(cells[i])
	}
	f.append(strings.Join(cells, "\t"), look)
}

// append adds to the last span if it looks the same.
func (f *flattener) append(s string, look Span) {
	n := len(f.text)
	if n == 0 || f.text[n-1].Style != look.Style || f.text[n-1].URL != look.URL || f.text[n-1].Syntax != look.Syntax {
		f.text = append(f.text, look)
		f.last.Reset()
	}
	f.last.WriteString(s)
	f.text[len(f.text)-1].Text = f.last.String()
}

func (f *flattener) blocks(parent ast.Node, look Span, gap string) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		if n != parent.FirstChild() {
			f.gap = Span{Text: gap, Style: look.Style & Quote}
		}
		f.block(n, look)
	}
}

func (f *flattener) block(n ast.Node, look Span) {
	switch n := n.(type) {
	case *ast.Heading:
		look.Style |= Bold
		f.inlines(n, look)
	case *ast.Blockquote:
		if !look.Style.Has(Quote) {
			f.startLine(look)
		}
		look.Style |= Quote
		f.blocks(n, look, "\n\n")
	case *ast.List:
		f.depth++
		f.blocks(n, look, "\n")
		f.depth--
	case *ast.ListItem:
		f.write(strings.Repeat("  ", min(f.depth-1, maxIndent))+bullet(n), look)
		f.blocks(n, look, "\n")
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		f.code(n, look)
	case *extast.Table:
		f.table(n, look)
	case *ast.ThematicBreak:
		f.write("———", look)
	default:
		f.inlines(n, look)
	}
}

// startLine moves a block off the line of its list item's bullet.
func (f *flattener) startLine(look Span) {
	f.gap = cmp.Or(f.gap, Span{Text: "\n", Style: look.Style & Quote})
}

func (f *flattener) code(n ast.Node, look Span) {
	if fenced, ok := n.(*ast.FencedCodeBlock); ok && fenced.Info != nil {
		if info := fenced.Info.Value(f.source); !languages().Match(info) {
			f.write(string(info), Span{Style: look.Style | Italic})
		}
		look.Syntax = channels.Shorten(string(fenced.Language(f.source)), 32)
	}
	f.startLine(look)
	look.Style |= Pre
	f.write(strings.TrimRight(string(n.Lines().Value(f.source)), "\n"), look)
}

func bullet(item *ast.ListItem) string {
	if number := markup.Number(item); number != "" {
		return number + string(item.Parent().(*ast.List).Marker) + " "
	}
	return "• "
}

func (f *flattener) inlines(parent ast.Node, look Span) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		f.inline(n, look)
	}
}

func (f *flattener) inline(n ast.Node, look Span) {
	switch n := n.(type) {
	case *ast.Text:
		s := string(n.Value(f.source))
		if n.SoftLineBreak() || n.HardLineBreak() {
			s += "\n"
		}
		f.write(s, look)
	case *ast.AutoLink:
		target := string(n.URL(f.source))
		if n.AutoLinkType == ast.AutoLinkEmail {
			target = "mailto:" + target
		}
		label := string(n.Label(f.source))
		if look.URL = safeURL(target); look.URL == "" {
			label = "<" + label + ">"
		}
		f.write(label, look)
	case *ast.Link:
		f.link(n, n.Destination, n.Title, look)
	case *ast.Image:
		f.link(n, n.Destination, n.Title, look)
	default:
		look.Style |= styleOf(n)
		f.inlines(n, look)
	}
}

func styleOf(n ast.Node) Style {
	switch n := n.(type) {
	case *ast.CodeSpan:
		return Code
	case *extast.Strikethrough:
		return Strike
	case *ast.Emphasis:
		if n.Level == 1 {
			return Italic
		}
		return Bold
	}
	return 0
}

func (f *flattener) link(n ast.Node, destination, title []byte, look Span) {
	target, label := string(destination), look
	label.URL = cmp.Or(safeURL(target), look.URL)
	f.inlines(n, label)
	switch {
	case !n.HasChildren():
		f.write(target, label)
	case target != "" && (look.URL != "" || label.URL == ""):
		f.write(" ("+target+")", look)
	}
	if len(title) > 0 {
		f.write(" “"+string(title)+"”", look)
	}
}

// safeURL returns target if it may be a link, with the characters that end a link
// in some markup escaped, and else "".
func safeURL(target string) string {
	u, web := channels.WebURL(target)
	if mail := u != nil && u.Scheme == "mailto" && u.Opaque != ""; !web && !mail || channels.Clean(target) != target {
		return ""
	}
	target = strings.NewReplacer(" ", "%20", "<", "%3C", ">", "%3E", "|", "%7C", `"`, "%22").Replace(u.Scheme + target[len(u.Scheme):])
	if len(target) > maxURL {
		return ""
	}
	return target
}
