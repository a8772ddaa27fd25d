package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/askbridge/askbridge/channels/desktop"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/web/guard"
)

// SignIn prints a link that lets a browser into the console.
func SignIn(ctx context.Context, stdout, stderr io.Writer, cfg *configs.Config) error {
	server, err := daemon.Ensure(ctx, cfg)
	if err != nil {
		return err
	}
	health, err := server.Operator(cfg).Health(ctx)
	ours := daemon.Token(cfg.DataDir) != "" && server.StoreID == daemon.StoreID(cfg) && !cfg.UsesJoined()
	switch {
	case err != nil:
		return err
	case health.RequireAPIKey && (!ours || cfg.URL != "" || len(cfg.APIKey) == 0):
		fmt.Fprintln(stderr, "This server has keys. Open the console, and enter your own, api_key or viewer_key:")
		fmt.Fprintln(stdout, cmp.Or(cfg.URL, cfg.PublicConsoleURL(), server.URL))
	case !ours:
		return errors.New("only the account that runs the server can make a link, with the server's config and data_dir; run this there, or set api_key")
	default:
		fmt.Fprintf(stderr, "Open this within %.0f minutes. Whoever opens it can answer for you.\n", guard.SignInCodeLife.Minutes())
		key := ""
		if health.RequireAPIKey {
			key = cfg.APIKey.First()
		}
		fmt.Fprintln(stdout, signInLink(cfg, server, key))
	}
	return nil
}

// signInLink takes the server's api_key, which is empty if it has none.
func signInLink(cfg *configs.Config, server daemon.Server, apiKey string) string {
	return server.URL + guard.SignInPath + "?code=" + guard.SignInCode(daemon.Token(cfg.DataDir)+apiKey, time.Now().Add(guard.SignInCodeLife))
}

// KeepConsoleOpen signs the browser in to a server that has just been given an api_key, or says how to.
func KeepConsoleOpen(out io.Writer, cfg *configs.Config, server daemon.Server) {
	link := signInLink(cfg, server, cfg.APIKey.First())
	fmt.Fprintf(out, "This link keeps your browser signed in to the console. `askbridge sign-in` prints another.\n  %s\n", link)
	fmt.Fprint(out, "The editor extension, REST programs and MCP over HTTP now need that api_key.\n\n")
	if desktop.Available() {
		select {
		case <-openBrowser(link):
		case <-time.After(time.Second): // The opener has been started, and outlives this command.
		}
	}
}
