package main

import (
	"context"
	"fmt"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/agents/gemini"
	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/remote"
	"github.com/askbridge/askbridge/internal/server"
	"github.com/askbridge/askbridge/internal/workspace"
	"github.com/askbridge/askbridge/mcp"
)

func mcpCommand(s *settings) *cobra.Command {
	var tools, timeout string
	var choice mcp.Choice
	var callLimit durationFlag
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve MCP over stdio, for an agent",
		Long: "Serve MCP over stdio. This is the command to give to an agent. Any number of them\n" +
			"share one server, which the first starts in the background.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := s.load()
			if err != nil {
				return err
			}
			log, session := newLogger(cmd, cfg), bridge.NewID("stdio")
			backend := remote.New(cfg, buildVersion(), "mcp", log)
			defer backend.Close()
			sets := server.ToolSets(func() *configs.Config { return cfg }, buildVersion(), backend.URL)
			if choice.Listed, err = mcp.ChooseSets(sets, tools); err != nil {
				return usageError(cmd, err)
			}
			if choice.Timeout, err = mcp.ParseTimeout(timeout); err != nil {
				return usageError(cmd, fmt.Errorf("--timeout %w", err))
			}

			// The tools are listed without waiting for the server. If it cannot start, each call says why.
			ctx, stop := context.WithCancel(cmd.Context())
			var wg sync.WaitGroup
			defer wg.Wait()
			defer stop()
			wg.Go(func() {
				if _, err := backend.Connect(ctx); err != nil && ctx.Err() == nil {
					log.Error("no server yet", "error", err)
				}
			})

			stdio := mcp.Stdio{
				Backend: backend, Version: buildVersion(), Sets: sets, Choice: choice, CallLimit: cfg.Waits.CallLimit, Timeout: cfg.OwnTimeout(),
				Asker: func() bridge.Asker { return workspace.Here(session) }, Getenv: os.Getenv, Watch: watchGemini,
			}
			if callLimit.value != nil {
				stdio.ExplicitCallLimit = *callLimit.value
			}
			return stdio.Serve(ctx, cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
	cmd.Flags().StringVar(&tools, "tools", "", "the tool `sets` to list, with commas between: ask, turn, feedback, interactive, turn.wait (default: the first four)")
	cmd.Flags().StringVarP(&choice.Disabled, "disable-tools", "d", "", "the `tools` to turn off, with commas between; intensive_chat stands for all three of its tools")
	cmd.Flags().StringVarP(&timeout, "timeout", "t", "", "the `seconds` that request_user_input and ask_intensive_chat wait; 0 is never (default 60)")
	cmd.Flags().Var(&callLimit, "call-limit", "the longest that one call blocks; keep it under the client's own time-out")
	return cmd
}

func watchGemini(client, tool string, arguments []byte) func() bool {
	if client != gemini.ClientName {
		return nil
	}
	return gemini.Watch(os.Getenv, ".", tool, arguments).Abandoned
}
