package main

import (
	"context"
	"errors"
	"io"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/askbridge/askbridge/internal/cli"
	"github.com/askbridge/askbridge/internal/server"
	"github.com/askbridge/askbridge/web/client"
)

func peopleCommand(s *settings) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "people",
		Short: "List, add and remove the people who share this server",
		Args:  arguments(cobra.NoArgs),
		RunE: with(s.ensure, func(cmd *cobra.Command, _ []string, c *client.Client) error {
			team, err := c.People(cmd.Context())
			if err != nil {
				return err
			}
			return report(cmd, team.People, true, func(out io.Writer) error {
				if team.Count == 0 {
					cmd.PrintErrln("There are no people yet. Add one with `askbridge people add NAME`.")
					return nil
				}
				return cli.PrintPeople(out, team.People)
			})
		}),
	}
	cmd.Flags().Bool("json", false, "print the people as JSON")
	cmd.AddCommand(
		addPersonCommand(s), setPersonCommand(s),
		personCommand(s, "pair NAME", "Print a new link by which someone pairs with the team's bot", (*client.Client).PairPerson),
		personCommand(s, "remove NAME", "End someone's access, and cancel their open questions", (*client.Client).RemovePerson),
	)
	return cmd
}

// personCommand returns a command that makes one call about the person whom its argument names.
func personCommand(s *settings, use, short string, call func(*client.Client, context.Context, string) (client.PersonReply, error)) *cobra.Command {
	cmd := &cobra.Command{
		Use: use, Short: short, Args: arguments(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			return s.withAPIKey(cmd, func(c *client.Client) error {
				reply, err := call(c, cmd.Context(), args[0])
				if err != nil {
					return err
				}
				return report(cmd, reply, true, func(out io.Writer) error { return cli.PrintPersonReply(out, cmd.ErrOrStderr(), args[0], reply) })
			})
		},
	}
	cmd.Flags().Bool("json", false, "print the result as JSON")
	return forPeople(cmd, "")
}

func addPersonCommand(s *settings) *cobra.Command {
	var person client.NewPerson
	cmd := personCommand(s, "add NAME", "Add a colleague, and print all that they need",
		func(c *client.Client, ctx context.Context, name string) (client.PersonReply, error) {
			person.Name = name
			return c.AddPerson(ctx, person)
		})
	cmd.Example = "  askbridge people add ann --role operator --chat telegram   # you, with the chat that you have\n  askbridge people add bob"
	personFlags(cmd.Flags(), &person.PersonChange)
	cmd.Flags().BoolVar(&person.Returning, "returning", false, "they had this name before, and may see those waits")
	return cmd
}

func setPersonCommand(s *settings) *cobra.Command {
	var change client.PersonChange
	cmd := personCommand(s, "set NAME", `Change someone's settings; "" clears one`,
		func(c *client.Client, ctx context.Context, name string) (client.PersonReply, error) {
			if change.Empty() {
				return client.PersonReply{}, errors.New("say what to change, such as --role operator; `askbridge people set --help` lists the flags")
			}
			return c.ChangePerson(ctx, name, change)
		})
	cmd.Example = "  askbridge people set bob --quiet-hours 22:00-07:00 --time-zone Europe/Berlin --cover ann"
	personFlags(cmd.Flags(), &change)
	return cmd
}

// personFlags fills in change from the flags that are given.
func personFlags(flags *pflag.FlagSet, change *client.PersonChange) {
	optional := func(into **string, name, usage string) {
		flags.Func(name, usage, func(value string) error {
			*into = &value
			return nil
		})
	}
	optional(&change.Role, "role", "their `role`: member (the default), operator or auditor")
	optional(&change.QuietHours, "quiet-hours", "the `hours` in which they get no new message, such as 22:00-07:00")
	optional(&change.TimeZone, "time-zone", "the `zone` of those hours, such as Europe/Berlin")
	optional(&change.Cover, "cover", "the `person` who gets their questions while they are off")
	optional(&change.CoverAfter, "cover-after", "the `time` after which the cover gets an open question too, such as 15m")
	flags.StringVar(&change.Chat, "chat", "", "a `channel` that is already their private chat")
	flags.BoolFunc("shared-keys", "they own what api_key and agent_key ask, as agents on the server's machine do", func(value string) error {
		on, err := strconv.ParseBool(value)
		change.SharedKeys = &on
		return err
	})
	change.Accounts = map[string]string{}
	for channelType := range server.ChatTypes() {
		flags.Func(channelType, "their `id` there, to answer in shared channels without pairing", func(id string) error {
			change.Accounts[channelType] = id
			return nil
		})
	}
}
