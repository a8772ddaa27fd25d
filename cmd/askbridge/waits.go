package main

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/web/client"
)

func listCommand(s *settings) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the open waits",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			waits, err := s.openWaits(cmd)
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(cmd.OutOrStdout(), waits)
			case len(waits) == 0:
				cmd.PrintErrln("No waits are open.")
				return nil
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "ID\tFROM\tLEFT\tQUESTION")
			for _, w := range waits {
				from := cmp.Or(strings.Trim(w.Project+"@"+w.Branch, "@"), w.AgentName, w.Client, "-")
				fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", w.ID, terminal.Line(from, 30), left(w), summary(w))
			}
			return table.Flush()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the waits in full, as JSON")
	return cmd
}

func left(w client.Wait) string {
	switch {
	case w.InterruptsAt != 0:
		return "agent gone"
	case w.StoppedWaiting:
		return "not waiting"
	case w.FrozenSeconds > 0:
		return "frozen"
	case w.RemainingSeconds == nil || *w.RemainingSeconds < 0:
		return "-"
	default:
		return terminal.Duration(time.Duration(*w.RemainingSeconds) * time.Second)
	}
}

func summary(w client.Wait) string {
	text := terminal.Line(cmp.Or(w.Question, w.Context), 80)
	switch {
	case w.YesNo:
		return text + " [yes | no]"
	case len(w.Options) > 0:
		return text + " [" + terminal.Line(strings.Join(w.Options, " | "), 60) + "]"
	default:
		return text
	}
}

func answerCommand(s *settings) *cobra.Command {
	var options []string
	cmd := &cobra.Command{
		Use:               "answer ID [TEXT]",
		Short:             "Answer a wait",
		Long:              "Answer a wait. TEXT that is an option's label chooses it, and - reads stdin.",
		Args:              arguments(cobra.RangeArgs(1, 2)),
		ValidArgsFunction: s.completeWait,
		RunE: func(cmd *cobra.Command, args []string) error {
			text, err := textOrStdin(cmd, strings.Join(args[1:], ""))
			if err != nil {
				return err
			}
			c, err := s.operator(cmd)
			if err != nil {
				return err
			}
			var reply struct{ Approvals *client.Approvals }
			err = c.Do(cmd.Context(), http.MethodPost, "/api/waits/"+url.PathEscape(args[0])+"/respond", client.Reply{Message: text, Options: options}, &reply)
			switch a := reply.Approvals; {
			case err != nil:
			case a != nil:
				cmd.PrintErrf("Saved: %d of %d approvals.\n", len(a.Given), a.Needed)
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
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := s.operator(cmd)
			if err == nil {
				err = c.Cancel(cmd.Context(), args[0])
			}
			if err == nil {
				cmd.PrintErrln("Canceled.")
			}
			return err
		},
	}
}

func (s *settings) openWaits(cmd *cobra.Command) ([]client.Wait, error) {
	c, err := s.operator(cmd)
	if err != nil {
		return nil, err
	}
	return c.Waits(cmd.Context())
}

// completeWait offers the ids of the open waits, each with its question.
func (s *settings) completeWait(cmd *cobra.Command, args []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		waits, _ := s.openWaits(cmd)
		for _, w := range waits {
			ids = append(ids, cobra.CompletionWithDesc(w.ID, summary(w)))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}
