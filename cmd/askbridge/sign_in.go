package main

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/web/guard"
)

func signInCommand(s *settings) *cobra.Command {
	return &cobra.Command{
		Use:   "sign-in",
		Short: "Print a link that lets a browser into the console",
		Long: "Print a link that lets a browser into the console. With no api_key, the server serves only\n" +
			"your own account. This is for a browser that it does not know as yours, such as one on\n" +
			"Windows when askbridge runs in WSL.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := s.load()
			if err != nil {
				return err
			}
			server, err := daemon.Ensure(cmd.Context(), cfg)
			if err != nil {
				return err
			}
			health, err := server.Operator(cfg).Health(cmd.Context())
			switch token := daemon.Token(cfg.DataDir); {
			case err != nil:
				return err
			case health.RequireAPIKey:
				cmd.PrintErrln("This server has keys. Open the console, and enter api_key or viewer_key:")
				fmt.Fprintln(cmd.OutOrStdout(), cmp.Or(cfg.URL, cfg.PublicURL, server.URL))
			case token == "" || server.StoreID != daemon.StoreID(cfg):
				return errors.New("only the account that runs the server can make a link, with the server's config and data_dir; run this there, or set api_key")
			default:
				cmd.PrintErrf("Open this within %.0f minutes. Whoever opens it can answer for you.\n", guard.SignInCodeLife.Minutes())
				fmt.Fprintln(cmd.OutOrStdout(), server.URL+guard.SignInPath+"?code="+guard.SignInCode(token, time.Now().Add(guard.SignInCodeLife)))
			}
			return nil
		},
	}
}
