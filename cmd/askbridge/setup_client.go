package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/agents"
)

func setupClientCommand(s *settings) *cobra.Command {
	var job agents.Job
	var onlyPrint bool
	cmd := &cobra.Command{
		Use:   "client NAME",
		Short: "Add askbridge to an agent's MCP servers, or remove it",
		Long: "Add askbridge to an agent's MCP servers, with the settings that let it ask unattended, or remove it.\n" +
			"The rest of each file stays as it is, and a backup is kept beside it. Run it again after an upgrade.\n\nNAME is one of: " + strings.Join(agents.IDs(), ", "),
		Args:      arguments(cobra.ExactArgs(1)),
		ValidArgs: agents.IDs(),
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := agents.Find(args[0])
			if err != nil {
				return err
			}
			if job.Hooks && !c.HasHooks() {
				return fmt.Errorf("--hooks is for %s; leave it out for %s", strings.Join(agents.HookIDs(), ", "), c.ID)
			}
			m, err := s.machine()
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
