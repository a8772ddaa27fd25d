package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func awayCommand(s *settings) *cobra.Command {
	return &cobra.Command{
		Use:       "away [on|off]",
		Short:     "Say whether you are away from the desk",
		Long:      "Set away, or print it. While it is on, hooks send agents' own prompts to you, and\nchannels with only_away get questions.",
		ValidArgs: []string{"on", "off"},
		Args:      arguments(cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs)),
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := s.startedOperator(cmd)
			if err != nil {
				return err
			}
			if len(args) == 1 {
				if err := c.SetAway(cmd.Context(), args[0] == "on"); err != nil {
					return err
				}
			}
			away, err := c.Away(cmd.Context())
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), map[bool]string{true: "on", false: "off"}[away])
			}
			return err
		},
	}
}
