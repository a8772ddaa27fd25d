package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/internal/server"
	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/web/client"
)

// status is what `askbridge status --json` prints.
type status struct {
	URL string `json:"url"`
	client.Server
	OpenWaits int              `json:"openWaits"`
	Channels  []client.Channel `json:"channels"`
}

func statusCommand(s *settings) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the server and the health of its channels",
		Long:  "Show the server and the health of its channels. The exit status is 1 when none is running, or when an edit of the config is not in force.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c, err := s.operator(cmd)
			if errors.Is(err, daemon.ErrNotRunning) {
				cmd.PrintErrln("askbridge is not running.")
				return exitNo
			}
			if err != nil {
				return err
			}
			now, err := readStatus(cmd.Context(), c)
			switch {
			case err != nil:
				// An edit that is not in force may be why the key is refused.
				_, _, broken := server.Load(s.sources())
				return fmt.Errorf("askbridge is running at %s, but: %w", c.URL, errors.Join(err, broken))
			case asJSON:
				err = printJSON(cmd.OutOrStdout(), now)
			default:
				err = now.print(cmd.OutOrStdout())
			}
			if err == nil && now.ConfigError != "" {
				return exitNo
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func readStatus(ctx context.Context, c *client.Client) (s status, err error) {
	if s.Server, err = c.Server(ctx); err != nil {
		return s, err
	}
	if s.Channels, err = c.Channels(ctx); err != nil {
		return s, err
	}
	health, err := c.Health(ctx)
	s.URL, s.OpenWaits = c.URL, health.PendingWaits
	return s, err
}

func (s status) print(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	ago := func(millis int64) string { return terminal.Duration(time.Since(client.Time(millis))) }
	fmt.Fprintf(table, "Server\t%s (version %s, pid %d, up %s)\n", s.URL, s.Version, s.PID, ago(s.StartedAt))
	if s.ConfigError != "" {
		fmt.Fprintln(table, "Config\tFAILING: the latest edit is not in force")
		for line := range strings.SplitSeq(s.ConfigError, "\n") {
			fmt.Fprintf(table, "\t%s\n", terminal.Line(line, 500))
		}
	}
	if s.PublicURL != "" {
		fmt.Fprintf(table, "Public\t%s\n", s.PublicURL)
	}
	fmt.Fprintf(table, "Store\t%s\nOpen waits\t%d\n", s.Store, s.OpenWaits)
	if len(s.Channels) == 0 {
		fmt.Fprintln(table, "Channels\tnone, so questions show only in the console")
	}
	for _, c := range s.Channels {
		fmt.Fprintf(table, "Channel %s\t%s, %s, %d queued\n", c.Name, c.Type, health(c), c.Queued)
		if c.QueuedNotifications > 0 {
			fmt.Fprintf(table, "\tbacklog: %d notification(s) yet to be sent\n", c.QueuedNotifications)
		}
		if c.LagSeconds >= lagWorthShowing {
			fmt.Fprintf(table, "\tbacklog: %s behind\n", terminal.Duration(time.Duration(c.LagSeconds)*time.Second))
		}
		if c.LastError != "" {
			fmt.Fprintf(table, "\tlast error, %s ago: %s\n", ago(c.LastErrorAt), terminal.Line(c.LastError, 500))
		}
		if c.Hint != "" {
			fmt.Fprintf(table, "\t%s\n", c.Hint)
		}
	}
	return table.Flush()
}

// lagWorthShowing is the seconds from which a channel counts as behind.
const lagWorthShowing = 5

func health(c client.Channel) string {
	switch {
	case c.State == client.ChannelFailing:
		return "FAILING"
	case c.QueuedNotifications > 0 || c.LagSeconds >= lagWorthShowing:
		return "BACKLOG"
	case c.Healthy:
		return "ok"
	default:
		return "not seen to work yet"
	}
}
