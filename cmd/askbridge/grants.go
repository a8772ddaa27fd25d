package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/internal/cli"
	"github.com/askbridge/askbridge/web/client"
)

func grantsCommand(s *settings) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "grants",
		Short: "List what agents are allowed for their sessions",
		Args:  cobra.NoArgs,
		RunE: with(s.find, func(cmd *cobra.Command, _ []string, c *client.Client) error {
			grants, err := c.Grants(cmd.Context())
			if err != nil {
				return err
			}
			return report(cmd, grants, true, func(out io.Writer) error {
				if len(grants) == 0 {
					cmd.PrintErrln("Nothing is allowed for a session.")
					return nil
				}
				return cli.PrintGrants(out, grants)
			})
		}),
	}
	cmd.Flags().Bool("json", false, "print the grants as JSON")
	return cmd
}

func revokeCommand(s *settings) *cobra.Command {
	return &cobra.Command{
		Use:   "revoke ID",
		Short: "End a grant, so that its agent is asked again",
		Args:  arguments(cobra.ExactArgs(1)),
		RunE: with(s.find, func(cmd *cobra.Command, args []string, c *client.Client) error {
			err := c.Revoke(cmd.Context(), args[0])
			if err == nil {
				cmd.PrintErrln("Revoked.")
			}
			return err
		}),
	}
}
