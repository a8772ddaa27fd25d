package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
)

// agentShell returns the variable by which an agent marks the commands that it runs, or "".
// Those that people set themselves, such as CODEX_HOME, or that an editor sets in every terminal, do not count.
func agentShell() string {
	for _, marker := range []string{
		"CLAUDECODE", "CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_CI",
		"GEMINI_CLI", "QWEN_CODE", "OPENCODE", "CURSOR_AGENT", "COPILOT_CLI", "COPILOT_AGENT", "CLINE_ACTIVE",
		"AUGMENT_AGENT", "ANTIGRAVITY_AGENT", "GOOSE_TERMINAL", "CRUSH", "AI_AGENT", "AGENT=amp", "AGENT=goose",
	} {
		name, wanted, _ := strings.Cut(marker, "=")
		if value := os.Getenv(name); value != "" && (wanted == "" || value == wanted) {
			return name
		}
	}
	return ""
}

// forPeople has a command refuse to run in an agent's shell, because with it the agent could answer
// its own question. With flags named, it refuses only when one of them is on. This stops an agent
// that means well; one that is set on it can do all that its account can.
func forPeople(build func(*settings) *cobra.Command, flags ...string) func(*settings) *cobra.Command {
	return func(s *settings) *cobra.Command {
		cmd := build(s)
		cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
			what, applies := cmd.CommandPath(), len(flags) == 0
			for _, flag := range flags {
				if on, _ := cmd.Flags().GetBool(flag); on {
					what, applies = what+" --"+flag, true
				}
			}
			if marker := agentShell(); applies && marker != "" {
				return fmt.Errorf("`%s` is for people, and this is an agent's shell (%s is set); "+
					"an agent must wait for its user to answer, and a person can use the console or a terminal of their own", what, marker)
			}
			return nil
		}
		return cmd
	}
}
