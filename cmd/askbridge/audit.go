package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/cli"
	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/web/client"
)

func auditCommand(s *settings) *cobra.Command {
	var since durationFlag
	var filter client.EventFilter
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "audit",
		Short:   "Print the event log: who asked, answered and changed what",
		Long:    "Print the event log, newest first. It takes auditor_key, or else api_key.",
		Example: "  askbridge audit --changes\n  askbridge audit --since 7d --json > audit.jsonl",
		Args:    arguments(cobra.NoArgs),
		RunE: with(s.load, func(cmd *cobra.Command, _ []string, cfg *configs.Config) error {
			if since.value != nil {
				filter.Since = time.Now().Add(-*since.value)
			}
			server, err := daemon.Ensure(cmd.Context(), cfg)
			if err != nil {
				return err
			}
			auditor := server.Auditor(cfg)
			for name := range strings.FieldsSeq(strings.ReplaceAll(filter.Types, ",", " ")) {
				if has, recent, err := auditor.HasEvents(cmd.Context(), name); err != nil {
					return err
				} else if !has {
					fmt.Fprintf(cmd.ErrOrStderr(), "The log has no event of the type %q. Its recent types are: %s\n", name, terminal.Line(strings.Join(recent, ", "), 2000))
				}
			}
			lines, err := auditor.ExportEvents(cmd.Context(), filter)
			if err != nil {
				return err
			}
			defer lines.Close()
			if asJSON {
				_, err = io.Copy(cmd.OutOrStdout(), lines)
			} else {
				err = cli.PrintEvents(cmd.OutOrStdout(), lines)
			}
			if err != nil && !errors.Is(err, syscall.EPIPE) { // Whoever pipes it to `head` wants no more.
				return fmt.Errorf("the log is incomplete: %w; check the disk and the server, and run it again", err)
			}
			return nil
		}),
	}
	flags := cmd.Flags()
	flags.Var(&since, "since", "only events from this long ago on, such as 24h or 7d")
	flags.BoolVar(&filter.Changes, "changes", false, "only changes to people, rules, keys, channels and settings")
	flags.StringVar(&filter.Types, "type", "", "only these `types`, with commas between them")
	flags.StringVar(&filter.By, "by", "", "only what this person or key did, by `name`")
	flags.StringVar(&filter.WaitID, "wait", "", "only the events of the wait with this `id`")
	flags.BoolVar(&asJSON, "json", false, "print JSON Lines, with nothing cut")
	return cmd
}
