package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/web/client"
)

// exportEnd is how the last line of a whole export ends.
const exportEnd = `,"end":true}` + "\n"

func exportCommand(s *settings) *cobra.Command {
	var since durationFlag
	var options client.ExportOptions
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Print the waits, answers, log and settings as JSON Lines",
		Long: "Print the waits, answers, images, event log and stored settings as JSON Lines.\n" +
			"Stored channels, the stored webhook URL and what signs the reply links are left out\nunless --secrets is given.",
		Example: "  askbridge export --secrets > backup.jsonl\n  askbridge export --since 7d > audit.jsonl",
		Args:    arguments(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if since.value != nil {
				options.Since = time.Now().Add(-*since.value)
			}
			c, err := s.startedOperator(cmd)
			if err != nil {
				return err
			}
			lines, err := c.Export(cmd.Context(), options)
			if err != nil {
				return err
			}
			defer lines.Close()
			if err := copyExport(cmd.OutOrStdout(), lines); err != nil {
				return fmt.Errorf("the export is incomplete: %w; check the disk and the server, and run it again", err)
			}
			if options.Secrets {
				cmd.PrintErrln("This export holds channel tokens and can answer its open waits. Keep it private.")
			} else {
				cmd.PrintErrln("Stored channels, the stored webhook URL and reply link secrets were left out. For a backup or a move, add --secrets.")
			}
			return nil
		},
	}
	cmd.Flags().Var(&since, "since", "only events and closed waits from this long ago on, such as 24h or 7d")
	cmd.Flags().BoolVar(&options.Secrets, "secrets", false, "include stored channels, the webhook URL and reply link secrets, as a backup needs")
	return cmd
}

// copyExport checks the last line, since a proxy may pass a broken stream off as a whole one.
func copyExport(to io.Writer, lines io.Reader) error {
	var last tail
	if _, err := io.Copy(io.MultiWriter(to, &last), lines); err != nil {
		return err
	}
	if !bytes.Equal(last, []byte(exportEnd)) {
		return errors.New("it has no last line")
	}
	return nil
}

// tail keeps as many of the last bytes written as exportEnd has.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	*t = append(*t, data...)
	*t = (*t)[max(len(*t)-len(exportEnd), 0):]
	return len(data), nil
}
