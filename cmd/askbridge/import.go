package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/web/client"
)

func importCommand(s *settings) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Add an export, or turn-mcp-web's history file",
		Long: "Add what an export, or turn-mcp-web's history file, holds. FILE may be - for stdin.\n" +
			"Nothing that is stored is overwritten, so it is safe to run twice.\n" +
			"The exit status is 1 when some lines could not be read; the others are imported.",
		Args: arguments(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			lines, err := openImport(cmd, args[0])
			if err != nil {
				return fmt.Errorf("%w; give the path of an export or a history file", err)
			}
			defer lines.Close()
			c, err := s.startedOperator(cmd)
			if err != nil {
				return err
			}
			report, err := c.Import(cmd.Context(), lines)
			switch {
			case err != nil:
				return err
			case asJSON:
				err = printJSON(cmd.OutOrStdout(), report)
			default:
				err = printImport(cmd, report)
			}
			if err == nil && report.Unread > 0 {
				return exitNo
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON")
	return cmd
}

func openImport(cmd *cobra.Command, path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(cmd.InOrStdin()), nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder", path)
	}
	return os.Open(path)
}

func printImport(cmd *cobra.Command, r client.ImportReport) error {
	for _, p := range r.Problems {
		cmd.PrintErrf("line %d: %s\n", p.Line, terminal.Line(p.Error, 500))
	}
	if r.Unread > 0 {
		cmd.PrintErrf("Lines that could not be read: %d\n", r.Unread)
	}
	for _, warning := range r.Warnings {
		cmd.PrintErrln("Warning:", terminal.Line(warning, 500))
	}
	const row = "%s: %d added, %d already here\n"
	_, err := fmt.Fprintf(cmd.OutOrStdout(), row+row+row,
		"Waits", r.Waits.Added, r.Waits.Existing, "Events", r.Events.Added, r.Events.Existing, "Settings", r.Settings.Added, r.Settings.Existing)
	return err
}
