package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/web/client"
)

func awayCommand(s *settings) *cobra.Command {
	return switchCommand(s, &cobra.Command{
		Use:   "away [on|off]",
		Short: "Say whether you are away from the desk",
		Long:  "Set away, or print it. While it is on, hooks send agents' own prompts to you, and\nchannels with only_away get questions. Each person has a switch of their own.",
	}, (*client.Client).SetAwayOf, func(cmd *cobra.Command, c *client.Client, person string) (bool, error) {
		reply, err := c.AwayOf(cmd.Context(), person)
		return reply.Away, err
	})
}

func coverCommand(s *settings) *cobra.Command {
	return switchCommand(s, &cobra.Command{
		Use:   "cover [on|off]",
		Short: "Send your questions to your cover too",
		Long:  "Set the cover switch, or print it. While it is on, your cover gets your questions\ntoo, and the open ones at once. Turning it on also turns away on.",
	}, (*client.Client).SetCover, func(cmd *cobra.Command, c *client.Client, person string) (bool, error) {
		reply, err := c.Cover(cmd.Context(), person)
		if reply.On && reply.Cover != "" {
			cmd.PrintErrf("%s covers for %s.\n", reply.Cover, reply.Person)
		}
		return reply.On, err
	})
}

// switchCommand makes cmd set one of a person's switches, if it has an argument, and print how that stands.
func switchCommand(s *settings, cmd *cobra.Command,
	set func(c *client.Client, ctx context.Context, person string, on bool) error,
	get func(cmd *cobra.Command, c *client.Client, person string) (bool, error),
) *cobra.Command {
	named := cmd.Flags().String("person", "", "the `name` of someone else, for an operator")
	cmd.ValidArgs, cmd.Args = []string{"on", "off"}, arguments(cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs))
	cmd.RunE = with(s.load, func(cmd *cobra.Command, args []string, cfg *configs.Config) error {
		server, err := daemon.Ensure(cmd.Context(), cfg)
		if err != nil {
			return err
		}
		c, person := server.Operator(cfg), *named
		if person == "" {
			person = server.Person(cmd.Context(), cfg)
		}
		if len(args) == 1 {
			if err := set(c, cmd.Context(), person, args[0] == "on"); err != nil {
				return err
			}
		}
		on, err := get(cmd, c, person)
		if err == nil {
			fmt.Fprintln(cmd.OutOrStdout(), map[bool]string{true: "on", false: "off"}[on])
		}
		return err
	})
	return cmd
}

func handOverCommand(s *settings) *cobra.Command {
	return &cobra.Command{
		Use:   "hand-over ID PERSON",
		Short: "Give an open wait to a colleague",
		Long:  "Give an open wait to a colleague, who gets a card at once. You keep yours, and the\nfirst answer wins.",
		Args:  arguments(cobra.ExactArgs(2)),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
			if len(args) != 1 {
				return s.completeWait(cmd, args, typed)
			}
			if c, err := s.find(cmd.Context()); err == nil {
				names, _ = c.Colleagues(cmd.Context(), args[0])
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: with(s.find, func(cmd *cobra.Command, args []string, c *client.Client) error {
			err := c.HandOver(cmd.Context(), args[0], args[1])
			if err == nil {
				cmd.PrintErrf("Handed to %s.\n", args[1])
			}
			return err
		}),
	}
}
