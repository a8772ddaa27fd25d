package agenttest

import (
	"fmt"

	"github.com/askbridge/askbridge/internal/harness"
)

// Program says how to run one agent program offline.
type Program struct {
	// ID is its name in `askbridge setup client`.
	ID string

	// binary is under node_modules. ARCH stands for npm's name of the processor.
	binary string
	// flags are for every run, and onePrompt comes before the prompt of a run with no screen.
	flags, onePrompt []string
	// ready is on its screen once it takes a prompt.
	ready string
	// signIn does what a user has done before they meet askbridge, and points it at the model.
	signIn func(*Agent)

	wire wire
	// toolPrefix comes before the name of an askbridge tool, for its model.
	toolPrefix string
	// shell has the model run a command.
	shell func(turn *Turn, command string)
}

// Claude is Claude Code, in the mode where it asks for permissions.
var Claude = &Program{
	ID: "claude-code", binary: "@anthropic-ai/claude-code-linux-ARCH/claude",
	flags: []string{"--permission-mode", "manual"}, onePrompt: []string{"-p"}, ready: "❯",
	wire: anthropic{}, toolPrefix: "mcp__askbridge__",
	shell: func(turn *Turn, command string) { turn.Call("Bash", harness.Args{"command": command}) },
	signIn: func(a *Agent) {
		a.Env = append(a.Env, "ANTHROPIC_BASE_URL="+a.Model.URL, "ANTHROPIC_API_KEY=dummy", "DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION=false")
		a.Write(a.Path(".claude.json"), fmt.Sprintf(`{"hasCompletedOnboarding": true, "customApiKeyResponses": {"approved": ["dummy"]},
"projects": {%q: {"hasTrustDialogAccepted": true}}}`, a.Cwd))
	},
}

// Codex is Codex, with its default model, which runs its own tools from JavaScript.
var Codex = &Program{
	ID: "codex", binary: "@openai/codex/bin/codex.js", onePrompt: []string{"exec"}, ready: "›",
	wire: responses{}, toolPrefix: "mcp__askbridge.",
	shell: func(turn *Turn, command string) {
		turn.Call("exec", fmt.Sprintf("text(await tools.exec_command(%s))", encode(harness.Args{"cmd": command})))
	},
	signIn: func(a *Agent) {
		a.Env = append(a.Env, "MODEL_KEY=dummy")
		a.Write(a.Path(".codex/config.toml"), fmt.Sprintf(`model_provider = "scripted"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
wire_api = "responses"
env_key = "MODEL_KEY"

[projects.%q]
trust_level = "trusted"
`, a.Model.URL, a.Cwd))
	},
}

// Gemini is Gemini CLI.
var Gemini = &Program{
	ID: "gemini", binary: "@google/gemini-cli/bundle/gemini.js", onePrompt: []string{"-p"}, ready: "Type your message",
	wire: gemini{}, toolPrefix: "mcp_askbridge_",
	shell: func(turn *Turn, command string) { turn.Call("run_shell_command", harness.Args{"command": command}) },
	signIn: func(a *Agent) {
		// Without the last, it starts itself a second time to get more memory.
		a.Env = append(a.Env, "GOOGLE_GEMINI_BASE_URL="+a.Model.URL, "GEMINI_API_KEY=dummy", "GEMINI_MODEL=gemini-2.5-pro", "GEMINI_CLI_NO_RELAUNCH=true")
		a.Write(a.Path(".gemini/settings.json"), `{"security": {"auth": {"selectedType": "gemini-api-key"}},
"general": {"enableAutoUpdate": false}, "privacy": {"usageStatisticsEnabled": false}, "ui": {"showSpinner": false}}`)
		a.Write(a.Path(".gemini/trustedFolders.json"), fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, a.Cwd))
	},
}

// Opencode is opencode.
var Opencode = &Program{
	ID: "opencode", binary: "opencode-linux-ARCH/bin/opencode", onePrompt: []string{"run"}, ready: "Ask anything",
	wire: chatCompletions{}, toolPrefix: "askbridge_",
	shell: func(turn *Turn, command string) {
		turn.Call("bash", harness.Args{"command": command, "description": "Run a command"})
	},
	signIn: func(a *Agent) {
		// It has npm install a package for plugins, which must fail at once.
		a.Env = append(a.Env, "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
			"OPENCODE_DISABLE_LSP_DOWNLOAD=1", "npm_config_offline=true", "npm_config_fetch_retries=0")
		a.Write(a.Path(".config/opencode/opencode.json"), fmt.Sprintf(`{"model": "scripted/model", "provider": {"scripted": {
"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "%s/v1", "apiKey": "dummy"}, "models": {"model": {}}}}}`, a.Model.URL))
	},
}
