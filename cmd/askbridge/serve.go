package main

import (
	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/internal/daemon"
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
