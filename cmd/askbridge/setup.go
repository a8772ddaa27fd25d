package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/agents"
	"github.com/askbridge/askbridge/internal/autostart"
	"github.com/askbridge/askbridge/internal/wizard"
)

func setupCommand(s *settings) *cobra.Command {
	w := &wizard.Wizard{}
	var lan bool
	var connect agentFlags
	var timeout durationFlag
	keys := map[string]*string{}
	cmd := &cobra.Command{
		Use:   "setup [" + strings.Join(wizard.Kinds().Names(), "|") + "]",
		Short: "Connect your agents and your phone, step by step",
		Long: "Connect the agents on this machine, write a config file if there is none, add a channel and\n" +
			"send a test question. A flag answers a question ahead. With --yes, or with no terminal,\n" +
			"nothing is asked. A SECRET is given as env:NAME or file:PATH.",
		Example: "  askbridge setup\n  askbridge setup telegram --yes --token env:BOT_TOKEN",
		Args:    arguments(cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			w.Type, w.Keys, w.Timeout = strings.Join(args, ""), map[string]string{}, timeout.or(10*time.Minute)
			w.Sources = s.sources()
			connect.apply(cmd, w)
			for key, value := range keys {
				if *value != "" {
					w.Keys[key] = *value
				}
			}
			if cmd.Flags().Changed("lan") {
				w.LAN = &lan
			}
			if w.Timeout == 0 {
				return usageError(cmd, errors.New("--timeout must be above 0"))
			}
			err := w.Run(cmd.Context())
			if cmd.Context().Err() != nil {
				return wizard.ErrStopped
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	connect.add(cmd, w)
	flags.StringVar(&w.Name, "name", "", "the channel's `name` (default: its type)")
	names, usages := wizard.FlagUsages()
	for _, key := range names {
		keys[key] = flags.String(wizard.Flag(key), "", usages[key])
	}
	flags.BoolVar(&lan, "lan", false, "let phones on this network open reply links")
	flags.StringVar(&w.PublicURL, "public-url", "", "the `URL` of a tunnel or proxy, for reply links; makes an api_key, unless there is a reply_listen")
	flags.StringVar(&w.ReplyListen, "reply-listen", "", "an `address` that serves reply links and nothing else, such as 127.0.0.1:3738")
	flags.BoolVar(&w.NoTest, "no-test", false, "send no test question")
	flags.Var(&timeout, "timeout", "how long to wait for the pairing, and for the answer (default 10m)")
	cmd.MarkFlagsMutuallyExclusive("lan", "public-url")
	cmd.AddCommand(setupClientCommand(s), setupLinksCommand(s), setupServiceCommand(s))
	return cmd
}

func setupClientCommand(s *settings) *cobra.Command {
	var job agents.Job
	var onlyPrint bool
	ids := agents.IDs(agents.Clients())
	cmd := &cobra.Command{
		Use:   "client NAME",
		Short: "Add askbridge to an agent's MCP servers, or remove it",
		Long: "Add askbridge to an agent's MCP servers, with the settings that let it ask unattended, or remove it.\n" +
			"The rest of each file stays as it is, and a backup is kept beside it. Run it again after an upgrade.\n\nNAME is one of: " + strings.Join(ids, ", "),
		Args:      arguments(cobra.ExactArgs(1)),
		ValidArgs: ids,
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := agents.Find(args[0])
			if err != nil {
				return err
			}
			if job.Hooks && !c.HasHooks() {
				return fmt.Errorf("--hooks is for %s; leave it out for %s", strings.Join(agents.IDs(agents.Hooked()), ", "), c.ID)
			}
			m, err := s.machine(cmd.Context())
			if err != nil {
				return err
			}
			if onlyPrint {
				_, err = fmt.Fprint(cmd.OutOrStdout(), m.Entry(c))
				return err
			}
			return m.Do(c, job, cmd.OutOrStdout())
		},
	}
	cmd.Flags().BoolVar(&job.Remove, "remove", false, "take askbridge out")
	cmd.Flags().BoolVar(&job.Hooks, "hooks", false, "also add, or remove, the hooks that send the agent's own prompts to askbridge")
	cmd.Flags().BoolVar(&job.DryRun, "dry-run", false, "say what would change, and change nothing")
	cmd.Flags().BoolVar(&onlyPrint, "print", false, "only print the entry, for a project's own config")
	cmd.MarkFlagsMutuallyExclusive("print", "remove")
	cmd.MarkFlagsMutuallyExclusive("print", "hooks")
	return cmd
}

func setupLinksCommand(s *settings) *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use:   "links",
		Short: "Make the commands of the tools that askbridge stands in for",
		Long:  "Make links to askbridge named " + strings.Join(replacedNames(), ", ") + ".\nRun under one of those names, it behaves as that command.",
		Args:  cobra.NoArgs,
		RunE: with(s.machine, func(cmd *cobra.Command, _ []string, m agents.Machine) error {
			return m.Link(dir, replacedNames(), cmd.OutOrStdout())
		}),
	}
	cmd.Flags().StringVar(&dir, "dir", "", "the `folder` to make them in (default: askbridge's own)")
	return cmd
}

func setupServiceCommand(s *settings) *cobra.Command {
	var remove bool
	cmd := &cobra.Command{
		Use:   "service",
		Short: "Start the server whenever you log in",
		Long: "Start the server whenever you log in, as a service of your own. It does not see your shell's\n" +
			"variables, so give it secrets as \"file:PATH\" rather than \"env:NAME\".",
		Args: cobra.NoArgs,
		RunE: with(s.machine, func(cmd *cobra.Command, _ []string, m agents.Machine) error {
			login, err := autostart.New(m)
			if err != nil {
				return err
			}
			said := "askbridge no longer starts at login."
			switch {
			case !remove:
				said, err = "askbridge now starts at login, from "+login.Path, login.Install(cmd.Context())
			case login.Installed():
				err = login.Remove()
			default:
				said = "askbridge was not set to start at login."
			}
			if err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), said)
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&remove, "remove", false, "stop the service and take it out")
	return cmd
}
