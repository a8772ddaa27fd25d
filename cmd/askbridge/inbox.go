package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/internal/inbox"
	"github.com/askbridge/askbridge/web/client"
)

func inboxCommand(s *settings) *cobra.Command {
	return &cobra.Command{
		Use:     "inbox",
		Short:   "Show waits as they come, and answer them",
		Long:    "Show waits as they come, and answer them. It starts no server, and waits for one.\n\n" + inbox.Help,
		Example: "  askbridge inbox\n  ssh -t devbox askbridge inbox",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := s.load()
			if err != nil {
				return err
			}
			screen := inbox.Open(cmd.InOrStdin(), cmd.OutOrStdout())
			defer screen.Close()
			return inbox.Run(cmd.Context(), screen, func(ctx context.Context) (*client.Client, error) {
				server, err := daemon.Find(ctx, cfg)
				return server.Operator(cfg), err
			})
		},
	}
}
