package markup

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Fenced returns a block of code.
func Fenced(code, language string) string {
	ticks := fence(code, "```")
	return ticks + language + "\n" + strings.TrimSuffix(code, "\n") + "\n" + ticks
}

// Quoted returns text as a quotation.
func Quoted(text string) string {
	return "> " + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n> ")
}

// Forwarded returns what someone else wrote, marked so that it is not taken for the person's own words.
func Forwarded(author, text string) string {
	if author == "" {
		return "Forwarded:\n" + Quoted(text)
	}
	return "Forwarded from " + author + ":\n" + Quoted(text)
}

// Item returns an item of a list. Its marker is such as "-" or "2.", with any indent.
func Item(marker, text string) string {
	return marker + " " + strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", len(marker)+1))
}

// Checkbox returns what starts the text of a task.
func Checkbox(done bool) string {
	if done {
		return "[x] "
	}
	return "[ ] "
}

// Table returns a JSON array of rows of cells, with the first row as the heading.
func Table(table gjson.Result, text func(cell gjson.Result) string) string {
	var lines []string
	inCell, columns := strings.NewReplacer("|", `\|`, "\n", "<br>"), 0
	rows := table.Array()
	for _, row := range rows {
		line := "|"
		for _, cell := range row.Array() {
			line += " " + inCell.Replace(text(cell)) + " |"
		}
		lines, columns = append(lines, line), max(columns, len(row.Array()))
	}
	if columns == 0 {
		return ""
	}
	lines[0] += strings.Repeat(" |", columns-len(rows[0].Array()))
	return strings.Join(slices.Insert(lines, 1, "|"+strings.Repeat(" --- |", columns)), "\n")
}

// Paragraphs joins the parts that are not empty, with a blank line between.
func Paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}
