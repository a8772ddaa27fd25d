package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/agents"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/autostart"
	"github.com/askbridge/askbridge/internal/daemon"
)

func setupServiceCommand(s *settings) *cobra.Command {
	var remove bool
	cmd := &cobra.Command{
		Use:   "service",
		Short: "Start the server whenever you log in",
		Long: "Start the server whenever you log in, as a service of your own. It does not see your shell's\n" +
			"variables, so give it secrets as \"file:PATH\" rather than \"env:NAME\".",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := s.read()
			if err != nil {
				return err
			}
			m, err := agents.Here(cfg)
			if err != nil {
				return err
			}
			login, err := autostart.New(m, cfg.DataDir)
			if err != nil {
				return err
			}
			said := "askbridge no longer starts at login."
			switch {
			case !remove:
				said, err = "askbridge now starts at login, from "+login.Path, installService(cmd, cfg, login)
			case login.Installed():
				err = login.Remove()
			default:
				said = "askbridge was not set to start at login."
			}
			if err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), said)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&remove, "remove", false, "stop the service and take it out")
	return cmd
}

// installService also hands over from a server that is running, whose waits are kept.
func installService(cmd *cobra.Command, cfg *configs.Config, login *autostart.Login) error {
	if cfg.URL != "" {
		return errors.New("ASKBRIDGE_URL names a server elsewhere; unset it to run one here")
	}
	if err := os.MkdirAll(cfg.DataDir, 0o700); err != nil {
		return err
	}
	if err := login.Install(); err != nil || !login.StartsNow {
		return err
	}
	if running, err := daemon.Find(cmd.Context(), cfg); err == nil {
		if err := daemon.Stop(cmd.Context(), running.Operator(cfg), cfg.DataDir); err != nil {
			return err
		}
	}
	return login.Start()
}
