package main

import (
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/bridge/keys"
	"github.com/askbridge/askbridge/internal/cli"
	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/internal/wizard"
	"github.com/askbridge/askbridge/web/client"
)

const insecureFlag = "insecure-http"

func inviteCommand(s *settings) *cobra.Command {
	var request client.InviteRequest
	var expires durationFlag
	var url string
	var insecure bool
	cmd := &cobra.Command{
		Use:   "invite",
		Short: "Print the line that makes another machine a client of this server",
		Long: "Print the `askbridge join` line that gives another machine a key of its own.\n" +
			"Its code works once. If the server has no api_key yet, this sets one.",
		Example: "  askbridge invite\n  askbridge invite --owner ann --name ann-devbox",
		Args:    arguments(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			life := expires.or(keys.DefaultLife)
			if request.ExpiresInSeconds = int64(life.Seconds()); life < time.Second || life > keys.MaxLife {
				return usageError(cmd, errors.New("--expires must be from 1s to 7d"))
			}
			if url != "" {
				if url, err = wizard.ServerURL(url, insecure); err != nil {
					return err
				}
			}
			return s.withAPIKey(cmd, func(c *client.Client) error {
				invite, err := c.Invite(cmd.Context(), request)
				if err != nil {
					return err
				}
				// An https address that works from here is better than the server's guess, which has no path.
				if url == "" && strings.HasPrefix(c.URL, "https://") {
					url = c.URL
				}
				if url != "" {
					invite = invite.At(url)
				}
				if insecure {
					invite.Command += " --" + insecureFlag
				}
				// The invitation is made, so a failure here only leaves the note out.
				if team, _ := c.People(cmd.Context()); invite.Owner == "" && team.Count > 0 {
					cmd.PrintErrln("This machine has no owner, so everyone will get its questions. To give it one, invite it with --owner instead.")
				}
				return report(cmd, invite, true, func(out io.Writer) error { return cli.PrintInvite(out, cmd.ErrOrStderr(), invite) })
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&request.Name, "name", "", "the key's `name` (default: the owner's and the machine's)")
	keyFlags(cmd, &request.Owner, &request.Project)
	flags.Var(&expires, "expires", "how long the code works, up to 7d (default 1h)")
	flags.StringVar(&url, "url", "", "the server's `address` as the other machine sees it, where that is not public_url")
	flags.BoolVar(&insecure, insecureFlag, false, "allow a plain http --url beyond loopback")
	return forPeople(cmd, "")
}

func joinCommand(s *settings) *cobra.Command {
	w, invitation := &wizard.Wizard{}, wizard.Invitation{}
	var agents agentFlags
	var timeout durationFlag
	cmd := &cobra.Command{
		Use:   "join URL CODE",
		Short: "Use another machine's server, with the line from `askbridge invite`",
		Long: "Get a key for this machine, point its agents and hooks at the server, and send a test question.\n" +
			"From then on, commands here use that server and start none. `askbridge leave` undoes it.",
		Args: arguments(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			invitation.Read(args)
			w.Sources, w.Timeout = s.clientSources(), timeout.or(10*time.Minute)
			if agents.apply(cmd, w); !w.Interactive && len(w.Connect) == 0 {
				w.Connect = []string{"all"}
			}
			if w.Timeout == 0 {
				return usageError(cmd, errors.New("--timeout must be above 0"))
			}
			err := w.Join(cmd.Context(), invitation)
			if cmd.Context().Err() != nil {
				return errors.New("stopped; the same command goes on from where this one got to")
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	agents.add(cmd, w)
	flags.StringVar(&invitation.CAFile, "ca", "", "a PEM `file` with the certificate of a private authority to trust")
	flags.BoolVar(&invitation.Insecure, insecureFlag, false, "allow plain http beyond loopback, which shows the key to the network")
	flags.BoolVar(&w.NoTest, "no-test", false, "send no test question")
	flags.Var(&timeout, "timeout", "how long to wait for the answer (default 10m)")
	return cmd
}

func leaveCommand(s *settings) *cobra.Command {
	return forPeople(&cobra.Command{
		Use:   "leave",
		Short: "Undo `askbridge join`, and revoke this machine's key",
		Args:  arguments(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return (&wizard.Wizard{Sources: s.clientSources(), Out: cmd.OutOrStdout()}).Leave(cmd.Context())
		},
	}, "")
}

// agentFlags are those with which `setup` and `join` choose the agents to connect.
type agentFlags struct{ yes, hooks bool }

func (f *agentFlags) add(cmd *cobra.Command, w *wizard.Wizard) {
	cmd.Flags().BoolVarP(&f.yes, "yes", "y", false, "ask nothing, and connect every agent that is found")
	cmd.Flags().StringSliceVar(&w.Connect, "connect", nil, "the `clients` to connect, with commas between, or all or none")
	cmd.Flags().BoolVar(&f.hooks, "hooks", false, "also send the agents' own prompts to askbridge, where they have hooks")
}

func (f *agentFlags) apply(cmd *cobra.Command, w *wizard.Wizard) {
	w.Out, w.Interactive = cmd.OutOrStdout(), !f.yes && terminal.Is(os.Stdin) && terminal.Is(os.Stdout) && terminal.Is(os.Stderr)
	if f.yes && len(w.Connect) == 0 {
		w.Connect = []string{"all"}
	}
	if cmd.Flags().Changed("hooks") {
		w.Hooks = &f.hooks
	}
}
