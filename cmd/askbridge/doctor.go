package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/internal/doctor"
	"github.com/askbridge/askbridge/internal/terminal"
)

func doctorCommand(s *settings) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the config, store, port, channels and agents, and say how to mend each",
		Long: "Check the config, the store, the port, each channel, each agent and the reply link's address.\n" +
			"It needs no running server and sends nobody a message. The exit status is 1 when a check fails.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			findings := doctor.Examine(cmd.Context(), s.sources(), buildVersion())
			failed := slices.ContainsFunc(findings, func(f doctor.Finding) bool { return f.Status == doctor.Fail })
			if asJSON {
				err = printJSON(cmd.OutOrStdout(), map[string]any{"ok": !failed, "checks": findings})
			} else {
				err = printFindings(cmd.OutOrStdout(), findings)
			}
			if err == nil && failed {
				return exitNo
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func printFindings(out io.Writer, findings []doctor.Finding) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, f := range findings {
		status, text := f.Status, f.Message
		if status != doctor.OK {
			status = strings.ToUpper(status)
		}
		if f.Fix != "" {
			text += ". Fix: " + f.Fix
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", status, f.Check, terminal.Line(text, 1000))
	}
	return table.Flush()
}
