package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/askbridge/askbridge/internal/markup"
	"github.com/askbridge/askbridge/web/tex"
)

// Formulas beyond these limits on one source are shown as TeX. A browser takes seconds over thousands of them.
const (
	maxFormulas     = 500
	maxFormulaBytes = 16 << 10
)

var (
	kindMath      = ast.NewNodeKind("Math")
	kindMathBlock = ast.NewNodeKind("MathBlock")
)

// delimiters are the marks around a formula.
type delimiters struct {
	open, close string
	display     bool
}

// opening returns the delimiters that line starts with.
func opening(line []byte) (delimiters, bool) {
	for _, d := range [...]delimiters{{"$$", "$$", true}, {`\[`, `\]`, true}, {`\(`, `\)`, false}, {"$", "$", false}} {
		if bytes.HasPrefix(line, []byte(d.open)) {
			return d, true
		}
	}
	return delimiters{}, false
}

// end returns the length of the formula that source starts with, marks and all, or 0 if it does not close.
func (d delimiters) end(source []byte) int {
	for i := len(d.open); i < min(len(source), tex.MaxSource); i++ {
		switch {
		case source[i] == d.close[0] && bytes.HasPrefix(source[i:], []byte(d.close)):
			return i + len(d.close)
		case source[i] == '`':
			return 0
		case source[i] == '\\':
			i++
		}
	}
	return 0
}

// formula is TeX as it was written, with its delimiters and every backslash.
type formula struct {
	delimiters
	source []byte
}

// math returns a formula as MathML or, failing that, as its source.
func (w *writer) math(f formula) string {
	source := strings.TrimSpace(string(f.source))
	inner, closed := strings.CutSuffix(strings.TrimPrefix(source, f.open), f.close)
	var math string
	if w.formulas, w.formulaBytes = w.formulas+1, w.formulaBytes+len(inner); closed && w.formulas <= maxFormulas && w.formulaBytes <= maxFormulaBytes {
		math, _ = tex.MathML(inner, f.display) // What it cannot convert is shown as it was written.
	}
	switch {
	case math == "":
		return `<code class="tex">` + escape([]byte(source)) + "</code>"
	case f.display:
		return `<span class="math" tabindex="0">` + math + "</span>"
	default:
		return math
	}
}

type mathNode struct {
	ast.BaseInline
	formula
}

func (*mathNode) Kind() ast.NodeKind              { return kindMath }
func (n *mathNode) Dump(source []byte, level int) { ast.DumpHelper(n, source, level, nil, nil) }

// mathParser finds a formula within one line.
type mathParser struct{}

func (mathParser) Trigger() []byte { return []byte(`$\`) }

func (mathParser) Parse(_ ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	line, _ := reader.PeekLine()
	d, ok := opening(line)
	// After a word, these are a currency (US$5) or an escaped index (a\[0\]). After a slash or a quote, they are a script's.
	if before := reader.PrecendingCharacter(); !ok || strings.ContainsRune(`$/'"^=`, before) || d.open != `\(` && markup.IsWord(before) {
		return nil
	}
	end := d.end(line)
	if end == 0 || d.open == "$" && !dollarsAreMath(line[1:end-1], line[end:]) {
		return nil
	}
	inner := line[len(d.open) : end-len(d.close)]
	if notTeX().Match(texWords().ReplaceAll(inner, []byte(`\`))) || d.open == "$" && price().Match(inner) || d.open == `\[` && !surelyTeX().Match(inner) {
		return nil
	}
	reader.Advance(end)
	return &mathNode{formula: formula{d, line[:end]}}
}

var (
	texWords = markup.Pattern(`\\[a-zA-Z]+(?:\{[^{}]*\})?|\\[,;:%#]|[_^]\{\w+\}`)
	// notTeX matches what a formula has only inside its commands: a word, a quote, a regular
	// expression's marks, a shell's special variable, or an operator with nothing after it.
	notTeX = markup.Pattern(`^\s*$|[a-zA-Z]{4}|^[A-Z]{3}|\b(?:and|or)\b|["#%]|\\\||\.[*+]|\][*+]|^\[\w-|^[?!@*]|[-+/:,;=(]$`)
	price  = markup.Pattern(`^\d[\d.,]*[kKmM]?(?:$|[-/~]\d+$|\s+[a-zA-Z(]{2})`)
	// surelyTeX tells a formula from escaped brackets, such as \[x\] or \[0-9\]: it has a command, a power or a relation.
	surelyTeX = markup.Pattern(`\\[a-zA-Z]{2}|[\w)}]\^|\s[=<>]\s`)
)

// dollarsAreMath tells $x$ from "$5 or $6", "$5-$6" and "$HOME/${USER}": a formula
// touches both of its dollars, and the second does not start a price or a variable.
func dollarsAreMath(inner, after []byte) bool {
	if len(after) > 0 && (markup.IsWord(rune(after[0])) || after[0] == '{' || after[0] == '(') {
		return false
	}
	return !util.IsSpace(inner[0]) && !util.IsSpace(inner[len(inner)-1])
}

type mathBlock struct {
	ast.BaseBlock
	formula
	// stop is the offset in the document at which the formula ends.
	stop int
}

func (*mathBlock) Kind() ast.NodeKind              { return kindMathBlock }
func (*mathBlock) IsRaw() bool                     { return true }
func (n *mathBlock) Dump(source []byte, level int) { ast.DumpHelper(n, source, level, nil, nil) }

// mathBlockParser finds a displayed formula of several lines, before a line
// such as "=" or "- x" in it can be taken for a heading or a list.
type mathBlockParser struct{}

func (mathBlockParser) Trigger() []byte { return []byte(`$\`) }

func (mathBlockParser) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	_, segment := reader.PeekLine()
	segment = segment.TrimLeftSpace(reader.Source())
	line, ahead := segment.Value(reader.Source()), reader.Source()[segment.Start:]
	d, _ := opening(ahead)
	if !d.display {
		return nil, parser.NoChildren
	}
	end := d.end(ahead)
	if end <= len(line) || bytes.Contains(ahead[:end], []byte("\n\n")) {
		return nil, parser.NoChildren
	}
	if after, _, _ := bytes.Cut(ahead[end:], []byte("\n")); !util.IsBlank(after) {
		return nil, parser.NoChildren
	}
	reader.AdvanceToEOL()
	return &mathBlock{formula: formula{d, bytes.Clone(line)}, stop: segment.Start + end}, parser.NoChildren
}

func (mathBlockParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	block := node.(*mathBlock)
	line, segment := reader.PeekLine()
	if segment.Start >= block.stop {
		return parser.Close
	}
	block.source = append(block.source, line...)
	reader.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

func (mathBlockParser) Close(ast.Node, text.Reader, parser.Context) {}
func (mathBlockParser) CanInterruptParagraph() bool                 { return true }
func (mathBlockParser) CanAcceptIndentedLine() bool                 { return false }
