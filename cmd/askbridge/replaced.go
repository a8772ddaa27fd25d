package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/compat/aiia"
	"github.com/askbridge/askbridge/compat/interactive"
	"github.com/askbridge/askbridge/compat/turn"
	"github.com/askbridge/askbridge/internal/cli"
)

// replacedNames lists the commands that askbridge stands in for when it is run under their names.
func replacedNames() []string {
	return []string{turn.Command, turn.StdioCommand, aiia.Command, interactive.Command}
}

// replacedName returns the name that the program was run by, if it is that of a tool which askbridge replaces.
func replacedName(program string) string {
	name := strings.TrimSuffix(strings.ToLower(filepath.Base(program)), ".exe")
	if slices.Contains(replacedNames(), name) {
		return name
	}
	return ""
}

// rewrite turns the arguments of a replaced tool's command into askbridge's. With a
// command of ours first, as in `ai-intervention-agent status`, that runs with the tool's settings.
func rewrite(root *cobra.Command, name string, args []string) []string {
	has := func(flags ...string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(flags, arg) })
	}
	without := func(flag string) []string {
		return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == flag })
	}
	ours := len(args) > 0 && slices.ContainsFunc(root.Commands(), func(c *cobra.Command) bool { return c.Name() == args[0] })
	switch {
	case name == "" || ours:
		return args
	case has("--version", "-V"):
		return []string{"--version"}
	case name == aiia.Command && has("--print-config"):
		return append([]string{"config", "print", "--print-config"}, without("--print-config")...)
	case name == aiia.Command:
		return append([]string{"mcp", "--tools", aiia.SetName}, args...)
	case name == interactive.Command:
		return append([]string{"mcp", "--tools", interactive.SetName}, args...)
	case name == turn.StdioCommand || has("--stdio"):
		return append([]string{"mcp", "--tools", turn.SetName}, without("--stdio")...)
	default:
		return append([]string{"serve"}, args...)
	}
}

// actAs makes root the command of a replaced tool.
func (s *settings) actAs(root *cobra.Command, name string) {
	s.command = name
	help := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		extra := map[string]string{aiia.Command: ", --print-config", turn.Command: ", --stdio"}[name]
		fmt.Fprintf(cmd.OutOrStdout(), "%s is askbridge under that name. Besides the flags below it takes --version or -V%s.\n\n", name, extra)
		help(cmd, args)
	})
	if name != turn.Command && name != turn.StdioCommand {
		return
	}
	// Over stdio too, turn-mcp-web exits at once when it would serve others with no key.
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		cfg, err := s.read()
		if err == nil && cmd.Name() == "mcp" && cfg.URL == "" && !cfg.Loopback() {
			return cfg.CheckServer()
		}
		return nil
	}
}

// printAIIAConfig prints the settings as ai-intervention-agent does, an error included.
func (s *settings) printAIIAConfig(cmd *cobra.Command) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	cfg, err := s.read()
	if err == nil {
		warn(cmd, cfg)
		err = encoder.Encode(aiia.PrintedConfig(cfg))
	}
	if err != nil {
		_ = encoder.Encode(map[string]string{"error": err.Error()}) // The exit status says it too.
		return cli.ExitNo
	}
	return nil
}
