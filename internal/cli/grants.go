package cli

import (
	"cmp"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/web/client"
)

// PrintGrants writes a table of grants, with all that each covers.
func PrintGrants(out io.Writer, grants []client.Grant) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tAGENT\tBY\tCOVERS")
	for _, g := range grants {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", g.ID, terminal.Line(g.Agent.Name, bridge.MaxAgentName),
			terminal.Line(cmp.Or(g.By, g.Via), bridge.MaxAgentName), terminal.Line(g.Scope.String(), 3*bridge.MaxScope))
	}
	return table.Flush()
}
