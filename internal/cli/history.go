package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/web/client"
)

// PrintHistory writes a line for each closed wait, and one for each correction of its answer.
func PrintHistory(out io.Writer, waits []client.Wait) error {
	table := newTable(out)
	fmt.Fprintln(table, "AGO\tFROM\tQUESTION\tBY\tANSWER")
	for _, w := range waits {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", ago(w.ResolvedAt), from(w), subject(w), cell(w.By, 20), outcome(w))
		for _, c := range w.Corrections {
			fmt.Fprintf(table, "%s\t\t\t%s\t(correction) %s\n", ago(c.At), cell(c.By, 20), terminal.Line(c.Message, 80))
		}
	}
	return table.Flush()
}

func outcome(w client.Wait) string {
	text := terminal.Line(w.UserMessage, 80)
	switch {
	case w.AtDesk != "":
		return "(at the desk: " + w.AtDesk + ")"
	case w.Status != client.Answered:
		return "(" + w.Status + ")"
	case w.Approved != nil && !*w.Approved && len(w.Selected) == 0:
		return "(no) " + text
	case len(w.Images)+len(w.Files) > 0:
		return strings.TrimSpace(fmt.Sprintf("%s (%d attached)", text, len(w.Images)+len(w.Files)))
	default:
		return text
	}
}
