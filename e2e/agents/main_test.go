// Package agents_test runs Claude Code, Codex, Gemini CLI and opencode against a scripted model.
// Run ./install first. Without it the tests are skipped.
package agents_test

import (
	"testing"

	"github.com/askbridge/askbridge/internal/agenttest"
)

func TestMain(m *testing.M) { agenttest.Main(m) }
