package main

import (
	"errors"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/internal/wizard"
)

func setupCommand(s *settings) *cobra.Command {
	w := &wizard.Wizard{}
	var yes, hooks, lan bool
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
			w.Type, w.Keys, w.Timeout = strings.Join(args, ""), map[string]string{}, 10*time.Minute
			w.Sources, w.Out = s.sources(), cmd.OutOrStdout()
			w.Interactive = !yes && terminal.Is(os.Stdin) && terminal.Is(os.Stdout) && terminal.Is(os.Stderr)
			for key, value := range keys {
				if *value != "" {
					w.Keys[key] = *value
				}
			}
			if yes && len(w.Connect) == 0 {
				w.Connect = []string{"all"}
			}
			if cmd.Flags().Changed("hooks") {
				w.Hooks = &hooks
			}
			if cmd.Flags().Changed("lan") {
				w.LAN = &lan
			}
			if timeout.value != nil {
				if w.Timeout = *timeout.value; w.Timeout == 0 {
					return usageError(cmd, errors.New("--timeout must be above 0"))
				}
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
	flags.BoolVarP(&yes, "yes", "y", false, "ask nothing, and connect every agent that is found")
	flags.StringSliceVar(&w.Connect, "connect", nil, "the `clients` to connect, with commas between, or all or none")
	flags.BoolVar(&hooks, "hooks", false, "also send the agents' own prompts to askbridge, where they have hooks")
	flags.StringVar(&w.Name, "name", "", "the channel's `name` (default: its type)")
	names, usages := wizard.FlagUsages()
	for _, key := range names {
		keys[key] = flags.String(wizard.Flag(key), "", usages[key])
	}
	flags.BoolVar(&lan, "lan", false, "let phones on this network open reply links; makes an api_key")
	flags.StringVar(&w.PublicURL, "public-url", "", "the `URL` of a tunnel or proxy, for reply links; makes an api_key")
	flags.BoolVar(&w.NoTest, "no-test", false, "send no test question")
	flags.Var(&timeout, "timeout", "how long to wait for the pairing, and for the answer (default 10m)")
	cmd.MarkFlagsMutuallyExclusive("lan", "public-url")
	cmd.AddCommand(setupClientCommand(s), setupLinksCommand(s), setupServiceCommand(s))
	return cmd
}
