package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/agents"
	"github.com/askbridge/askbridge/agents/hook"
	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/attach"
	"github.com/askbridge/askbridge/internal/cli"
	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/internal/remote"
	"github.com/askbridge/askbridge/internal/server"
	"github.com/askbridge/askbridge/internal/terminal"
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
		RunE: with(s.load, func(cmd *cobra.Command, _ []string, cfg *configs.Config) (err error) {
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
				Asker: func() bridge.Asker { return workspace.Here(session) }, Getenv: os.Getenv, Watch: agents.Watch, ExplicitCallLimit: callLimit.or(0),
				OpenFiles: attach.Here(cfg.OwnFiles()).Open, Conversation: hookState(cfg).Conversations(),
			}
			return stdio.Serve(ctx, cmd.InOrStdin(), cmd.OutOrStdout())
		}),
	}
	cmd.Flags().StringVar(&tools, "tools", "", "the tool `sets` to list, with commas between: ask, turn, feedback, interactive, turn.wait (default: the first four)")
	cmd.Flags().StringVarP(&choice.Disabled, "disable-tools", "d", "", "the `tools` to turn off, with commas between; intensive_chat stands for all three of its tools")
	cmd.Flags().StringVarP(&timeout, "timeout", "t", "", "the `seconds` that request_user_input and ask_intensive_chat wait; 0 is never (default 60)")
	cmd.Flags().Var(&callLimit, "call-limit", "the longest that one call blocks; keep it under the client's own time-out")
	return cmd
}

// hookTimeout is under the 600 s that Claude Code and Codex give a hook by default.
const hookTimeout = 9 * time.Minute

func hookCommand(s *settings) *cobra.Command {
	var h hook.Hook
	var timeout durationFlag
	var url string
	var launch bool
	var names []string
	hooked := agents.Hooked()
	for _, c := range hooked {
		names = append(names, c.Hooks.Agent)
	}
	cmd := &cobra.Command{
		Use:   "hook " + strings.Join(names, "|"),
		Short: "Send an agent's own prompts to the phone, while away is on",
		Long: "Read a hook event on stdin, ask a person, and print the decision. With away off, or on\n" +
			"any error or expiry, it prints nothing, and the agent shows its own prompt.\n" +
			"`askbridge setup client NAME --hooks` installs it.",
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error {
			// The name that setup knows it by will do too.
			name := strings.Join(args, " ")
			i := slices.IndexFunc(hooked, func(c agents.Client) bool { return name == c.Hooks.Agent || name == c.ID })
			if i < 0 {
				return hookMisused(cmd, errors.New("name the agent: "+strings.Join(names, ", ")))
			}
			h.Client, h.Read, h.Timeout = hooked[i].ID, hooked[i].Hooks.Read, timeout.or(hookTimeout)
			h.Command = func(detached bool) (*exec.Cmd, error) {
				if detached {
					return daemon.Detach(append(os.Args[1:], "--detached")...)
				}
				return daemon.Detach(append(os.Args[1:], "--launch")...)
			}
			if launch && !h.Detached {
				return h.Launch()
			}
			switch status, err := s.runHook(cmd, h, url); {
			case err != nil:
				cmd.PrintErrln(daemon.ErrorPrefix + "no decision: " + terminal.Text(err.Error()))
			case status != 0:
				return cli.Exit(status)
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.Var(&timeout, "timeout", "how long to wait for a person; keep it under the hook's own time-out (default 9m)")
	flags.StringVar(&url, "url", "", "the `address` of a server elsewhere, in place of ASKBRIDGE_URL")
	flags.BoolVar(&h.Follow, "follow", false, "stay with a prompt while the terminal shows it; needs all the events that setup installs")
	flags.BoolVar(&h.Listen, "listen", false, "wait for a message to the agent, and wake it with that; setup installs it where it is needed")
	flags.BoolVar(&h.Detached, "detached", false, "do the job that a hook has left")
	flags.BoolVar(&launch, "launch", false, "start a detached hook, and exit")
	flags.Lookup("detached").Hidden, flags.Lookup("launch").Hidden = true, true
	cmd.SetFlagErrorFunc(hookMisused)
	return cmd
}

func hookState(cfg *configs.Config) hook.State {
	return hook.State(filepath.Join(cfg.DataDir, "hooks"))
}

// hookMisused ends with 1. To an agent, the usual 2 is a decision.
func hookMisused(cmd *cobra.Command, err error) error {
	cmd.PrintErrln(daemon.ErrorPrefix + usageError(cmd, err).Error())
	return cli.ExitNo
}

// runHook logs nothing and gives no warnings, since an agent may take stderr for the person's reply.
func (s *settings) runHook(cmd *cobra.Command, h hook.Hook, url string) (status int, err error) {
	cfg, err := daemon.LoadConfig(cmd.Context(), s.clientSources(), func(error) {})
	if err != nil {
		return 0, err
	}
	cfg.URL = cmp.Or(url, cfg.URL)
	server := remote.New(cfg, buildVersion(), "cli", slog.New(slog.DiscardHandler))
	defer server.Close()
	h.Server, h.State = server, hookState(cfg)
	return h.Run(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr())
}
