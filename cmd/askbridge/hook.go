package main

import (
	"cmp"
	"errors"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/agents"
	"github.com/askbridge/askbridge/agents/hook"
	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/internal/remote"
	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/internal/workspace"
)

// hookTimeout is under the 600 s that Claude Code and Codex give a hook by default.
const hookTimeout = 9 * time.Minute

func hookCommand(s *settings) *cobra.Command {
	var h hook.Hook
	var timeout durationFlag
	var url string
	cmd := &cobra.Command{
		Use:   "hook claude|codex|gemini|opencode",
		Short: "Send an agent's own prompts to the phone, while away is on",
		Long: "Read a hook event on stdin, ask a person, and print the decision. With away off, or on\n" +
			"any error or expiry, it prints nothing, and the agent shows its own prompt.\n" +
			"`askbridge setup client NAME --hooks` installs it.",
		ValidArgs: []string{"claude", "codex", "gemini", "opencode"},
		RunE: func(cmd *cobra.Command, args []string) error {
			client, known := agents.FindHooked(strings.Join(args, " "))
			if !known {
				return hookMisused(cmd, errors.New("name the agent: "+strings.Join(cmd.ValidArgs, ", ")))
			}
			h.Timeout = *cmp.Or(timeout.value, new(hookTimeout))
			switch status, err := s.runHook(cmd, h, client, url); {
			case err != nil:
				cmd.PrintErrln(daemon.ErrorPrefix + "no decision: " + terminal.Text(err.Error()))
			case status != 0:
				return exitStatus(status)
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.Var(&timeout, "timeout", "how long to wait for a person; keep it under the hook's own time-out (default 9m)")
	flags.StringVar(&url, "url", "", "the `address` of a server elsewhere, in place of ASKBRIDGE_URL")
	flags.BoolVar(&h.Follow, "follow", false, "stay with a prompt while the terminal shows it; needs all the events that setup installs")
	flags.BoolVar(&h.Detached, "detached", false, "go on with the event of a hook that has returned")
	flags.Lookup("detached").Hidden = true
	cmd.SetFlagErrorFunc(hookMisused)
	return cmd
}

// hookMisused ends with 1. To an agent, the usual 2 is a decision.
func hookMisused(cmd *cobra.Command, err error) error {
	cmd.PrintErrln(daemon.ErrorPrefix + usageError(cmd, err).Error())
	return exitNo
}

// runHook logs nothing and gives no warnings, since an agent may take stderr for the person's reply.
func (s *settings) runHook(cmd *cobra.Command, h hook.Hook, client agents.Client, url string) (status int, err error) {
	cfg, err := daemon.LoadConfig(cmd.Context(), s.clientSources(), func(error) {})
	if err != nil {
		return 0, err
	}
	cfg.URL = cmp.Or(url, cfg.URL)
	server := remote.New(cfg, buildVersion(), "cli", slog.New(slog.DiscardHandler))
	defer server.Close()
	h.Read, h.Server, h.State = client.Hooks.Read, server, hook.State(filepath.Join(cfg.DataDir, "hooks"))
	h.Asker = func(dir string) bridge.Asker {
		asker := workspace.At(dir)
		asker.Client = client.ID
		return asker
	}
	h.Detach = func() (*exec.Cmd, error) { return daemon.Detach(append(os.Args[1:], "--detached")...) }
	return h.Run(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr())
}
