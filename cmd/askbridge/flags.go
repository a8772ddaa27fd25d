package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/cli"
	"github.com/askbridge/askbridge/internal/markup"
	"github.com/askbridge/askbridge/web/rest"
)

// durationFlag is a length of time, written as in the config. It is nil until set.
type durationFlag struct{ value *time.Duration }

func (f *durationFlag) Type() string { return "duration" }

func (f *durationFlag) String() string {
	if f.value == nil {
		return ""
	}
	return configs.FormatDuration(*f.value)
}

func (f *durationFlag) Set(text string) error {
	d, err := configs.ParseDuration(text)
	f.value = &d
	return err
}

// or returns the flag's value, or fallback if it was not set.
func (f *durationFlag) or(fallback time.Duration) time.Duration { return *cmp.Or(f.value, &fallback) }

// contextFlags are --context and --context-format.
type contextFlags struct{ text, format string }

func (c *contextFlags) add(cmd *cobra.Command, under string) {
	cmd.Flags().StringVar(&c.text, "context", "", "`text` to show under the "+under+", or - to read it from stdin")
	cmd.Flags().StringVar(&c.format, "context-format", "", "the context's `format`: markdown, or text to show it exactly (default: text for stdin, else markdown)")
}

// read returns the context as Markdown. Plain text becomes a code block, which every surface shows exactly.
func (c contextFlags) read(cmd *cobra.Command) (string, error) {
	format := strings.ToLower(c.format)
	if format != "" && format != "text" && format != "markdown" {
		return "", errors.New("--context-format must be markdown or text")
	}
	text, err := textOrStdin(cmd, c.text)
	if format == "text" || format == "" && c.text == "-" {
		text = markup.Fence(text)
	}
	return text, err
}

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

// report prints a command's result: value with --json, and otherwise what text writes. The exit status is 1 unless ok.
func report(cmd *cobra.Command, value any, ok bool, text func(io.Writer) error) (err error) {
	if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
		err = cli.PrintJSON(cmd.OutOrStdout(), value)
	} else {
		err = text(cmd.OutOrStdout())
	}
	if err == nil && !ok {
		return cli.ExitNo
	}
	return err
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
}

// arguments checks a command's arguments, and says how to write them when they are wrong.
func arguments(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if err := check(cmd, args); err != nil {
			return fmt.Errorf("%w; write `%s`, with quotes around any text that has spaces", err, cmd.UseLine())
		}
		return nil
	}
}
