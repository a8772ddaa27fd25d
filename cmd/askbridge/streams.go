package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/web/rest"
)

// textOrStdin returns text, or all of stdin when text is "-".
func textOrStdin(cmd *cobra.Command, text string) (string, error) {
	if text != "-" {
		return text, nil
	}
	data, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), rest.MaxBody+1))
	if len(data) > rest.MaxBody {
		return "", fmt.Errorf("stdin is too long; the most is %d characters", bridge.MaxText)
	}
	return configs.DecodeText(data), err
}

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// warn names the settings that have no effect.
func warn(cmd *cobra.Command, cfg *configs.Config) {
	for _, warning := range cfg.Warnings {
		cmd.PrintErrln("warning: " + terminal.Text(warning))
	}
}

// newLogger is for a command that may start a server, so it first gives the warnings about that one's settings.
func newLogger(cmd *cobra.Command, cfg *configs.Config) *slog.Logger {
	warn(cmd, cfg)
	return slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: cfg.Level()}))
}
