package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/web/client"
)

// PrintPeople writes a table of people, and under it what is amiss with any.
func PrintPeople(out io.Writer, people []client.Person) error {
	table := newTable(out)
	fmt.Fprintln(table, "NAME\tROLE\tFROM\tCHANNELS\tQUIET\tCOVER")
	for _, p := range people {
		quiet, cover := "", p.Cover
		if p.QuietHours != "" {
			quiet = p.QuietHours + " " + p.TimeZone
		}
		if p.CoverAfter != "" {
			cover += " after " + p.CoverAfter
		}
		cells := []string{p.Name, p.Role, p.Source, strings.Join(p.Channels, ", "), quiet, cover}
		for i, text := range cells {
			cells[i] = cmp.Or(terminal.Line(text, 80), "-")
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	err := table.Flush()
	for _, p := range people {
		if p.SharedKeys {
			fmt.Fprintln(out, terminal.Line(p.Name, 80)+" owns what api_key and agent_key ask")
		}
		if p.Hint != "" {
			fmt.Fprintln(out, terminal.Line(p.Name+" "+p.Hint, 500))
		}
	}
	return err
}

// PrintPersonReply writes to out only what is to be forwarded, or else how the person now stands. What is for the operator goes to errOut.
func PrintPersonReply(out, errOut io.Writer, name string, reply client.PersonReply) (err error) {
	switch {
	case reply.Welcome.Text != "":
		fmt.Fprintf(errOut, "Send this to %s, and to nobody else. It is shown only once.\n\n", name)
		_, err = fmt.Fprintln(out, terminal.Text(reply.Welcome.Text))
		if reply.Welcome.Link != "" {
			terminal.DrawQR(errOut, reply.Welcome.Link)
		}
	case reply.Person.Name != "":
		err = PrintPeople(out, []client.Person{reply.Person})
	default:
		fmt.Fprintf(errOut, "Removed %s. Their keys no longer work, and their open questions are canceled.\n", name)
	}
	for _, note := range reply.Notes {
		fmt.Fprintln(errOut, "note: "+terminal.Line(note, 500))
	}
	return err
}
