package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/internal/markup"
)

// contextFlags are --context and --context-format.
type contextFlags struct{ text, format string }

func (c *contextFlags) add(cmd *cobra.Command, under string) {
	cmd.Flags().StringVar(&c.text, "context", "", "`text` to show under the "+under+", or - to read it from stdin")
	cmd.Flags().StringVar(&c.format, "context-format", "", "the context's `format`: markdown, or text to show it exactly (default: text for stdin, else markdown)")
}

// read returns the context as Markdown. Plain text becomes a code block, which every surface shows exactly.
func (c contextFlags) read(cmd *cobra.Command) (string, error) {
	var exact bool
	switch strings.ToLower(c.format) {
	case "":
		exact = c.text == "-"
	case "text":
		exact = true
	case "markdown":
	default:
		return "", errors.New("--context-format must be markdown or text")
	}
	text, err := textOrStdin(cmd, c.text)
	if exact {
		text = markup.Fence(text)
	}
	return text, err
}
