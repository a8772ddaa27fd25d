package main

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"slices"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/cli"
	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/internal/inbox"
	"github.com/askbridge/askbridge/web/client"
)

func listCommand(s *settings) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the open waits",
		Args:  cobra.NoArgs,
		RunE: with(s.find, func(cmd *cobra.Command, _ []string, c *client.Client) error {
			waits, err := c.Waits(cmd.Context())
			if err != nil {
				return err
			}
			return report(cmd, waits, true, func(out io.Writer) error {
				if len(waits) == 0 {
					cmd.PrintErrln("No waits are open.")
					return nil
				}
				return cli.PrintWaits(out, waits)
			})
		}),
	}
	cmd.Flags().Bool("json", false, "print the waits in full, as JSON")
	return cmd
}

func answerCommand(s *settings) *cobra.Command {
	var options []string
	cmd := &cobra.Command{
		Use:               "answer ID [TEXT...]",
		Short:             "Answer a wait",
		Long:              "Answer a wait. TEXT that is an option's label chooses it, and - reads stdin.\nA form takes one TEXT for each of its questions, with commas between several labels.",
		Args:              arguments(cobra.MinimumNArgs(1)),
		ValidArgsFunction: s.completeWait,
		RunE: func(cmd *cobra.Command, args []string) error {
			texts := args[1:]
			if i := slices.Index(texts, "-"); i >= 0 {
				var err error
				if texts[i], err = textOrStdin(cmd, "-"); err != nil {
					return err
				}
			}
			c, err := s.find(cmd.Context())
			if err != nil {
				return err
			}
			answer, err := replyOf(cmd, c, args, options)
			if err != nil {
				return err
			}
			var reply struct {
				Approvals *client.Approvals
				Denied    bool
			}
			err = c.Do(cmd.Context(), http.MethodPost, "/api/waits/"+url.PathEscape(args[0])+"/respond", answer, &reply)
			switch a := reply.Approvals; {
			case err != nil:
			case a != nil:
				cmd.PrintErrf("Saved: %d of %d approvals.\n", len(a.Given), a.Needed)
			case reply.Denied:
				cmd.PrintErrln("Saved as a no.")
			default:
				cmd.PrintErrln("Saved.")
			}
			return err
		},
	}
	cmd.Flags().StringArrayVarP(&options, "option", "o", nil, "the `label` of an option to choose; repeat it for several")
	return cmd
}

func cancelCommand(s *settings) *cobra.Command {
	return &cobra.Command{
		Use:               "cancel ID",
		Short:             "Close a wait with no answer",
		Args:              arguments(cobra.ExactArgs(1)),
		ValidArgsFunction: s.completeWait,
		RunE: with(s.find, func(cmd *cobra.Command, args []string, c *client.Client) error {
			err := c.Cancel(cmd.Context(), args[0])
			if err == nil {
				cmd.PrintErrln("Canceled.")
			}
			return err
		}),
	}
}

// completeWait offers the ids of the open waits, each with its question.
func (s *settings) completeWait(cmd *cobra.Command, args []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	if c, err := s.find(cmd.Context()); err == nil && len(args) == 0 {
		waits, _ := c.Waits(cmd.Context())
		for _, w := range waits {
			ids = append(ids, cobra.CompletionWithDesc(w.ID, cli.Summary(w)))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

func inboxCommand(s *settings) *cobra.Command {
	return &cobra.Command{
		Use:     "inbox",
		Short:   "Show waits as they come, and answer them",
		Long:    "Show waits as they come, and answer them. It starts no server, and waits for one.\n\n" + inbox.Help,
		Example: "  askbridge inbox\n  ssh -t devbox askbridge inbox",
		Args:    cobra.NoArgs,
		RunE: with(s.load, func(cmd *cobra.Command, _ []string, cfg *configs.Config) error {
			screen := inbox.Open(cmd.InOrStdin(), cmd.OutOrStdout())
			defer screen.Close()
			return inbox.Run(cmd.Context(), screen, func(ctx context.Context) (*client.Client, error) {
				server, err := daemon.Find(ctx, cfg)
				return server.Operator(cfg), err
			})
		}),
	}
}
