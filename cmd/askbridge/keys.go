package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/bridge/keys"
	"github.com/askbridge/askbridge/internal/cli"
	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/internal/wizard"
	"github.com/askbridge/askbridge/web/client"
)

func keysCommand(s *settings) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "keys",
		Short: "List, add and revoke the keys of machines and people",
		Args:  arguments(cobra.NoArgs),
		RunE: with(s.ensure, func(cmd *cobra.Command, _ []string, c *client.Client) error {
			all, err := c.Keys(cmd.Context())
			if err != nil {
				return err
			}
			return report(cmd, all, true, func(out io.Writer) error {
				if len(all) == 0 {
					cmd.PrintErrln("There are no keys. `askbridge invite` gives another machine one.")
					return nil
				}
				return cli.PrintKeys(out, all)
			})
		}),
	}
	cmd.Flags().Bool("json", false, "print the keys as JSON")
	cmd.AddCommand(forPeople(addKeyCommand(s), ""), forPeople(revokeKeyCommand(s), ""))
	return cmd
}

func addKeyCommand(s *settings) *cobra.Command {
	var spec client.KeySpec
	var personal bool
	cmd := &cobra.Command{
		Use:     "add NAME",
		Short:   "Make a key, and print it once",
		Long:    "Make a key, and print it once. A machine's key asks and cannot answer.\nFor a machine with askbridge on it, `askbridge invite` is easier.",
		Example: "  askbridge keys add ci --project shop\n  askbridge keys add ann-phone --owner ann --personal",
		Args:    arguments(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			if spec.Name = args[0]; personal {
				spec.Kind = string(keys.Personal)
			}
			return s.withAPIKey(cmd, func(c *client.Client) error {
				key, secret, err := c.AddKey(cmd.Context(), spec)
				if err != nil {
					return err
				}
				return report(cmd, map[string]any{"key": key, "secret": secret}, true, func(out io.Writer) error {
					cmd.PrintErrln("This is the only time that the key is shown.")
					_, err := fmt.Fprintln(out, secret)
					return err
				})
			})
		},
	}
	keyFlags(cmd, &spec.Owner, &spec.Project)
	cmd.Flags().BoolVar(&personal, "personal", false, "make the owner's own key, which has their role and can answer")
	return cmd
}

func keyFlags(cmd *cobra.Command, owner, project *string) {
	cmd.Flags().StringVar(owner, "owner", "", "the `person` whose questions these are (default: you, with a key of your own)")
	cmd.Flags().StringVar(project, "project", "", "the only `project` that the key asks for")
	cmd.Flags().Bool("json", false, "print the result as JSON")
}

func revokeKeyCommand(s *settings) *cobra.Command {
	return &cobra.Command{
		Use:   "revoke NAME",
		Short: "End a key at once, and cancel its open questions",
		Args:  arguments(cobra.ExactArgs(1)),
		RunE: with(s.ensure, func(cmd *cobra.Command, args []string, c *client.Client) error {
			err := c.RevokeKey(cmd.Context(), args[0])
			if err == nil {
				cmd.PrintErrln("Revoked. Its open questions are canceled.")
			}
			return err
		}),
	}
}

// withAPIKey makes a request for a key. If this account's own server refuses it for want of an api_key, it sets one and asks again.
func (s *settings) withAPIKey(cmd *cobra.Command, request func(*client.Client) error) error {
	ctx := cmd.Context()
	cfg, err := s.load(ctx)
	if err != nil {
		return err
	}
	server, err := daemon.Ensure(ctx, cfg)
	if err != nil {
		return err
	}
	err = request(server.Operator(cfg))
	if refusal, ok := errors.AsType[*client.Error](err); !ok || refusal.Code != client.NeedsAPIKey || cfg.URL != "" {
		return err
	}
	if cfg, err = wizard.SetAPIKey(ctx, cfg, server, cmd.ErrOrStderr()); err != nil {
		return err
	}
	cli.KeepConsoleOpen(cmd.ErrOrStderr(), cfg, server)
	return request(server.Operator(cfg))
}
