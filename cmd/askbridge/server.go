package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/cli"
	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/internal/doctor"
	"github.com/askbridge/askbridge/internal/server"
)

func serveCommand(s *settings) *cobra.Command {
	return &cobra.Command{
		Use:   "serve",
		Short: "Run the server in the foreground",
		Long:  "Run the server in the foreground: the console at /, MCP at /mcp and REST at /api.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return server.Run(cmd.Context(), s.sources(), buildVersion(), daemon.BoundLog(cmd.ErrOrStderr(), s.dataDir))
		},
	}
}

func statusCommand(s *settings) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the server and the health of its channels",
		Long:  "Show the server and the health of its channels. The exit status is 1 when none is running, or when an edit of the config is not in force.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c, err := s.find(cmd.Context())
			if errors.Is(err, daemon.ErrNotRunning) {
				cmd.PrintErrln("askbridge is not running.")
				return cli.ExitNo
			}
			if err != nil {
				return err
			}
			status, err := cli.ReadStatus(cmd.Context(), c)
			if err != nil {
				// An edit that is not in force may be why the key is refused, unless the server is elsewhere.
				if cfg, _, broken := server.Load(s.sources()); cfg == nil || cfg.URL == "" {
					err = errors.Join(err, broken)
				}
				return fmt.Errorf("askbridge is running at %s, but: %w", c.URL, err)
			}
			return report(cmd, status, status.ConfigError == "", func(out io.Writer) error { return cli.PrintStatus(out, status) })
		},
	}
	cmd.Flags().Bool("json", false, "print JSON")
	return cmd
}

func stopCommand(s *settings) *cobra.Command {
	return &cobra.Command{
		Use:   "stop",
		Short: "Stop the server",
		Long:  "Stop the server. Open waits are kept. An agent that is waiting for one starts it again\nafter a few seconds, so this is also how to restart it.",
		Args:  cobra.NoArgs,
		RunE: with(s.load, func(cmd *cobra.Command, _ []string, cfg *configs.Config) error {
			// A server that was joined is another machine's to stop.
			cfg = daemon.Local(cfg)
			server, err := daemon.Find(cmd.Context(), cfg)
			if errors.Is(err, daemon.ErrNotRunning) {
				cmd.PrintErrln("askbridge is not running.")
				return nil
			}
			if err == nil {
				err = daemon.Stop(cmd.Context(), server.Operator(cfg), cfg.DataDir)
			}
			if err == nil {
				cmd.PrintErrln("Stopped. Open waits are kept.")
			}
			return err
		}),
	}
}

func signInCommand(s *settings) *cobra.Command {
	return &cobra.Command{
		Use:   "sign-in",
		Short: "Print a link that lets a browser into the console",
		Long: "Print a link that lets a browser into the console. With no api_key, the server serves only\n" +
			"your own account. This is for a browser that it does not know as yours, such as one on\n" +
			"Windows when askbridge runs in WSL. With an api_key, it saves typing that.",
		Args: cobra.NoArgs,
		RunE: with(s.load, func(cmd *cobra.Command, _ []string, cfg *configs.Config) error {
			return cli.SignIn(cmd.Context(), cmd.OutOrStdout(), cmd.ErrOrStderr(), cfg)
		}),
	}
}

func doctorCommand(s *settings) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the config, store, port, channels and agents, and say how to mend each",
		Long: "Check the config, the store, the port, each channel, each agent and the reply link's address.\n" +
			"It needs no running server and sends nobody a message. The exit status is 1 when a check fails.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			findings := doctor.Examine(cmd.Context(), s.sources(), buildVersion())
			ok := !slices.ContainsFunc(findings, func(f doctor.Finding) bool { return f.Status == doctor.Fail })
			return report(cmd, map[string]any{"ok": ok, "checks": findings}, ok, func(out io.Writer) error { return cli.PrintFindings(out, findings) })
		},
	}
	cmd.Flags().Bool("json", false, "print JSON")
	return cmd
}

func configCommand(s *settings) *cobra.Command {
	cmd := &cobra.Command{Use: "config", Short: "Work with the settings"}
	var asAIIA bool
	show := &cobra.Command{
		Use:   "print",
		Short: "Check the settings and print them, with secrets hidden",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if asAIIA {
				return s.printAIIAConfig(cmd)
			}
			cfg, channels, err := server.Load(s.sources())
			if err != nil {
				return err
			}
			warn(cmd, cfg)
			text, err := cfg.Print(channels)
			if err == nil {
				_, err = fmt.Fprint(cmd.OutOrStdout(), text)
			}
			return err
		},
	}
	show.Flags().BoolVar(&asAIIA, "print-config", false, "print JSON, as ai-intervention-agent does")
	show.Flags().Lookup("print-config").Hidden = true
	cmd.AddCommand(show)
	return cmd
}
