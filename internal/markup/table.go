package markup

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// Tables finds tables as goldmark does, but drops no cell.
type Tables struct {
	// Cells is how many more may be made. Once it is below zero, tables stay as text.
	Cells *int
}

// Transform implements [parser.ParagraphTransformer].
func (t Tables) Transform(paragraph *ast.Paragraph, reader text.Reader, pc parser.Context) {
	source := reader.Source()
	if *t.Cells -= mostCells(paragraph.Lines(), source); *t.Cells < 0 {
		return
	}
	parent, next := paragraph.Parent(), paragraph.NextSibling()
	extension.NewTableParagraphTransformer().Transform(paragraph, reader, pc)
	last := parent.LastChild()
	if next != nil {
		last = next.PreviousSibling()
	}
	if table, ok := last.(*extast.Table); ok {
		for row := table.FirstChild(); row != nil; row = row.NextSibling() {
			keepSurplus(row.LastChild(), source)
		}
	}
}

// mostCells returns how many cells the lines could make, since short rows are padded.
func mostCells(lines *text.Segments, source []byte) int {
	columns := 0
	for i := 1; i < lines.Len(); i++ {
		segment := lines.At(i)
		if line := segment.Value(source); len(bytes.Trim(line, "|-: \t\n\v\f")) == 0 {
			columns = max(columns, bytes.Count(bytes.Trim(line, "| \n"), []byte("|"))+1)
		}
	}
	return columns * lines.Len()
}

// keepSurplus stretches a row's last cell over any that the header has no column for.
func keepSurplus(cell ast.Node, source []byte) {
	if cell == nil || cell.Lines().Len() == 0 {
		return
	}
	segment := cell.Lines().At(0)
	rest, _, _ := bytes.Cut(source[segment.Stop:], []byte("\n"))
	segment.Stop += len(bytes.TrimRight(rest, "| \t"))
	cell.Lines().Set(0, segment)
}
