package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/internal/daemon"
)

func stopCommand(s *settings) *cobra.Command {
	return &cobra.Command{
		Use:   "stop",
		Short: "Stop the server",
		Long:  "Stop the server. Open waits are kept. An agent that is waiting for one starts it again\nafter a few seconds, so this is also how to restart it.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := s.load()
			if err != nil {
				return err
			}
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
		},
	}
}
