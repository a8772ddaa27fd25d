package markdown

import (
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// Limits on one source. Each is far beyond what a person would read as formatted text.
const (
	maxSource = 256 << 10
	maxLines  = 20_000
	// maxDepth counts open blocks, of which each level of a list has two.
	maxDepth = 32
	maxCells = 5_000
	// maxCodeBlocks spares the browser, where each has a button and scrolls on its own.
	maxCodeBlocks = 1_000
	// maxScan bounds the bytes that inline parsers may search for closing marks.
	maxScan = 30_000_000
)

// meter bounds the work of one parse. goldmark is quadratic in nesting, in unclosed
// marks and in table cells, and cannot be interrupted. So the meter is added as the
// first parser, and counts each of these. Once a limit is passed, it consumes the
// input before the real parsers see it. It counts work and not time,
// so a source looks the same however busy the machine is.
type meter struct {
	scan, cells int
	tooDeep     bool
}

func newMeter() *meter { return &meter{scan: maxScan, cells: maxCells} }

func (m *meter) spent() bool { return m.scan < 0 || m.cells < 0 || m.tooDeep }

// inlineMeter charges each mark for the worst case: a search of its whole block.
type inlineMeter struct{ *meter }

func (inlineMeter) Trigger() []byte { return []byte("*_~`[]<($\\") }

func (m inlineMeter) Parse(block ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	if !m.spent() {
		lines := block.Lines()
		m.scan -= lines.At(lines.Len()-1).Stop - lines.At(0).Start
		return nil
	}
	_, rest := reader.PeekLine()
	reader.Advance(rest.Len())
	return ast.NewTextSegment(rest)
}

// blockMeter watches the depth of quotes and lists.
type blockMeter struct{ *meter }

func (blockMeter) Trigger() []byte { return []byte(">-+*0123456789") }

func (m blockMeter) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	m.tooDeep = m.tooDeep || len(pc.OpenedBlocks()) > maxDepth
	// goldmark relies on a list holding only items.
	if !m.spent() || parent.Kind() == ast.KindList {
		return nil, parser.NoChildren
	}
	reader.AdvanceToEOL()
	return ast.NewCodeBlock(), parser.NoChildren
}

func (blockMeter) Continue(ast.Node, text.Reader, parser.Context) parser.State { return parser.Close }
func (blockMeter) Close(ast.Node, text.Reader, parser.Context)                 {}
func (blockMeter) CanInterruptParagraph() bool                                 { return true }
func (blockMeter) CanAcceptIndentedLine() bool                                 { return false }
