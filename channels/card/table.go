package card

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
)

const (
	// maxCells bounds the work on a source's tables. Any beyond it stay as they were written.
	maxCells = 2000
	// gridWidth is how many letters of a code block a phone shows before it wraps the line.
	gridWidth = 34
	gridGap   = " │ "
)

// table writes a narrow table as a grid, and any other as a list with an item for each row.
func (f *flattener) table(n *extast.Table, look Span) {
	var rows [][]Text
	for row := n.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []Text
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			cells = append(cells, f.cell(cell, look))
		}
		rows = append(rows, cells)
	}
	f.startLine(look)
	if lines, ok := grid(rows, n.Alignments); ok {
		look.Style |= Pre
		f.write(lines, look)
		return
	}
	for _, span := range records(rows, look) {
		f.write(span.Text, span)
	}
}

func (f *flattener) cell(n ast.Node, look Span) Text {
	cell := flattener{source: f.source}
	cell.inlines(n, look)
	return cell.text
}

// grid returns the rows in aligned columns, if they fit a phone.
func grid(rows [][]Text, alignments []extast.Alignment) (_ string, fits bool) {
	lines, total := make([]string, len(rows)), 0
	for column, alignment := range alignments {
		cells, widest := make([]string, len(rows)), 0
		for i, row := range rows {
			if column < len(row) {
				cells[i] = row[column].Plain()
			}
			widest = max(widest, Width(cells[i]))
		}
		gap := gridGap
		if column == 0 {
			gap = ""
		}
		if total += Width(gap) + widest; total > gridWidth {
			return "", false
		}
		for i, cell := range cells {
			if padding := strings.Repeat(" ", widest-Width(cell)); alignment == extast.AlignRight {
				lines[i] += gap + padding + cell
			} else {
				lines[i] += gap + cell + padding
			}
		}
	}
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return strings.Join(lines, "\n"), true
}

// records returns each row as lines of "heading: cell". A heading with nothing under it is listed alone.
func records(rows [][]Text, look Span) (list Text) {
	plain := func(s string) Span { return Span{Text: s, Style: look.Style} }
	headings, rows := rows[0], rows[1:]
	if len(rows) == 0 {
		rows = [][]Text{nil}
	}
	for _, row := range rows {
		for column, heading := range headings {
			var cell Text
			if column < len(row) {
				cell = row[column]
			}
			switch {
			case column > 0:
				list = append(list, plain("\n   "))
			case len(list) > 0:
				list = append(list, plain("\n• "))
			default:
				list = append(list, plain("• "))
			}
			line := slices.Clone(heading)
			if len(heading) > 0 {
				line = append(line, plain(": "))
			}
			line = append(line, cell...)
			for i := range line {
				if column == 0 {
					line[i].Style |= Bold
				}
			}
			list = append(list, line...)
		}
	}
	return list
}
