package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/internal/cli"
	"github.com/askbridge/askbridge/web/client"
)

func exportCommand(s *settings) *cobra.Command {
	var since durationFlag
	var options client.ExportOptions
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Print the waits, answers, log and settings as JSON Lines",
		Long: "Print the waits, answers, files, agents, event log and stored settings as JSON Lines.\n" +
			"Stored channels, the stored webhook URL and what signs the reply links are left out\nunless --secrets is given.",
		Example: "  askbridge export --secrets > backup.jsonl\n  askbridge export --since 7d > audit.jsonl",
		Args:    arguments(cobra.NoArgs),
		RunE: with(s.ensure, func(cmd *cobra.Command, _ []string, c *client.Client) error {
			if since.value != nil {
				options.Since = time.Now().Add(-*since.value)
			}
			lines, err := c.Export(cmd.Context(), options)
			if err != nil {
				return err
			}
			defer lines.Close()
			if err := cli.CopyExport(cmd.OutOrStdout(), lines); err != nil {
				return fmt.Errorf("the export is incomplete: %w; check the disk and the server, and run it again", err)
			}
			if options.Secrets {
				cmd.PrintErrln("This export holds channel tokens and can answer its open waits. Keep it private.")
			} else {
				cmd.PrintErrln("Stored channels, the stored webhook URL and reply link secrets were left out. For a backup or a move, add --secrets.")
			}
			return nil
		}),
	}
	cmd.Flags().Var(&since, "since", "only events and closed waits from this long ago on, such as 24h or 7d")
	cmd.Flags().BoolVar(&options.Secrets, "secrets", false, "include stored channels, the webhook URL and reply link secrets, as a backup needs")
	return cmd
}

func importCommand(s *settings) *cobra.Command {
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
			c, err := s.ensure(cmd.Context())
			if err != nil {
				return err
			}
			result, err := c.Import(cmd.Context(), lines)
			if err != nil {
				return err
			}
			return report(cmd, result, result.Unread == 0, func(out io.Writer) error { return cli.PrintImport(out, cmd.ErrOrStderr(), result) })
		},
	}
	cmd.Flags().Bool("json", false, "print the report as JSON")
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
