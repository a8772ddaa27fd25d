package main

import (
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/internal/cli"
	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/web/client"
)

const agentArgument = "AGENT is an id, or any part of a name that only one agent has."

func agentsCommand(s *settings) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "agents",
		Short: "List the agents, and what each is doing",
		Args:  cobra.NoArgs,
		RunE: with(s.find, func(cmd *cobra.Command, _ []string, c *client.Client) error {
			agents, err := c.Agents(cmd.Context())
			if err != nil {
				return err
			}
			return report(cmd, agents, true, func(out io.Writer) error {
				if len(agents) == 0 {
					cmd.PrintErrln("No agents are known. One appears with its first hook, or its first call to askbridge.")
					return nil
				}
				return cli.PrintAgents(out, agents)
			})
		}),
	}
	cmd.Flags().Bool("json", false, "print the agents in full, as JSON")
	return cmd
}

// agentCommand completes a command whose first argument is an agent.
func (s *settings) agentCommand(cmd *cobra.Command, run func(*cobra.Command, []string, *client.Client, client.Agent) error) *cobra.Command {
	cmd.Long, cmd.ValidArgsFunction = cmd.Long+"\n"+agentArgument, s.completeAgent
	cmd.RunE = with(s.find, func(cmd *cobra.Command, args []string, c *client.Client) error {
		agent, err := cli.FindAgent(cmd.Context(), c, args[0])
		if err != nil {
			return err
		}
		return run(cmd, args[1:], c, agent)
	})
	return forPeople(cmd, "")
}

func tellCommand(s *settings) *cobra.Command {
	return s.agentCommand(&cobra.Command{
		Use:     "tell AGENT MESSAGE",
		Short:   "Send an agent a message",
		Long:    "Send an agent a message; - reads stdin. The exit status is 1 if it cannot be delivered.",
		Example: `  askbridge tell otter "Use the staging database"`,
		Args:    arguments(cobra.ExactArgs(2)),
	}, func(cmd *cobra.Command, args []string, c *client.Client, agent client.Agent) error {
		text, err := textOrStdin(cmd, args[0])
		if err != nil {
			return err
		}
		m, err := c.Tell(cmd.Context(), agent.ID, client.NewMessage{Message: text})
		if client.Temporary(err) {
			return fmt.Errorf("%w; the message may have been stored, so look in `askbridge messages %s` before you send it again", err, agent.ID)
		} else if err != nil {
			return err
		}
		return cli.PrintReceipt(cmd.ErrOrStderr(), agent, m)
	})
}

func interruptCommand(s *settings) *cobra.Command {
	return s.agentCommand(&cobra.Command{
		Use:   "interrupt AGENT",
		Short: "Stop an agent at its next step",
		Long:  "Stop an agent at its next step. The exit status is 1 if it is idle or has gone.",
		Args:  arguments(cobra.ExactArgs(1)),
	}, func(cmd *cobra.Command, _ []string, c *client.Client, agent client.Agent) error {
		m, err := c.Interrupt(cmd.Context(), agent.ID)
		if err != nil {
			return err
		}
		return cli.PrintReceipt(cmd.ErrOrStderr(), agent, m)
	})
}

func renameCommand(s *settings) *cobra.Command {
	return s.agentCommand(&cobra.Command{
		Use:   "rename AGENT NAME",
		Short: "Give an agent another name",
		Long:  "Give an agent another name. Cards that are already out keep the old one.",
		Args:  arguments(cobra.ExactArgs(2)),
	}, func(cmd *cobra.Command, args []string, c *client.Client, agent client.Agent) error {
		_, err := c.Rename(cmd.Context(), agent.ID, args[0])
		if err == nil {
			cmd.PrintErrln("Renamed.")
		}
		return err
	})
}

func messagesCommand(s *settings) *cobra.Command {
	cmd := s.agentCommand(&cobra.Command{
		Use:   "messages AGENT",
		Short: "List the messages to an agent, and what became of each",
		Long:  "List the messages to an agent, oldest first, and what became of each.",
		Args:  arguments(cobra.ExactArgs(1)),
	}, func(cmd *cobra.Command, _ []string, c *client.Client, agent client.Agent) error {
		messages, err := c.Messages(cmd.Context(), agent.ID)
		if err != nil {
			return err
		}
		return report(cmd, messages, true, func(out io.Writer) error { return cli.PrintMessages(out, messages) })
	})
	cmd.PreRunE = nil // It only reads.
	cmd.Flags().Bool("json", false, "print the messages in full, as JSON")
	return cmd
}

// completeAgent offers the names of the live agents, each with its task.
func (s *settings) completeAgent(cmd *cobra.Command, args []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	if c, err := s.find(cmd.Context()); err == nil && len(args) == 0 {
		agents, _ := c.Agents(cmd.Context())
		for _, a := range agents {
			if a.State != client.Gone {
				names = append(names, cobra.CompletionWithDesc(a.Name, terminal.Line(a.Task, 80)))
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func historyCommand(s *settings) *cobra.Command {
	const maxHistory = 1000
	var limit int
	cmd := &cobra.Command{
		Use:   "history [WORDS]",
		Short: "List the closed waits and their answers",
		Long: "List the closed waits and their answers, newest first. With WORDS, list only those that have them all.\n" +
			"Words in quotes are a phrase. project:NAME, agent:NAME and by:NAME look only at the project, the agent or who answered.",
		Example: "  askbridge history staging database\n  askbridge history project:shop by:ada \"drop table\"",
		RunE: with(s.find, func(cmd *cobra.Command, args []string, c *client.Client) error {
			if limit < 1 || limit > maxHistory {
				return usageError(cmd, fmt.Errorf("--limit must be from 1 to %d", maxHistory))
			}
			found, err := c.History(cmd.Context(), cli.HistoryQuery(args), limit)
			if err != nil {
				return err
			}
			waits, total := found.Waits, strconv.Itoa(found.Total)
			if !found.ExactTotal {
				total = "at least " + total
			}
			if found.Total > len(waits) {
				defer cmd.PrintErrf("These are the newest %d of %s. Add words, or raise --limit.\n", len(waits), total)
			}
			return report(cmd, waits, true, func(out io.Writer) error {
				if len(waits) == 0 {
					cmd.PrintErrln("No closed wait was found.")
					return nil
				}
				return cli.PrintHistory(out, waits)
			})
		}),
	}
	cmd.Flags().IntVarP(&limit, "limit", "n", 20, "list at most this `number`, from 1 to 1000")
	cmd.Flags().Bool("json", false, "print the waits in full, as JSON")
	return cmd
}
