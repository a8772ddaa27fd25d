// Package agents owns the table of agent programs, and connects those on this machine to askbridge by editing their own config files.
//
// Each program is declared once, as a [program.Program]: in a package of its own where it has hooks, and
// otherwise in [Clients]. [Machine.Do] writes what a declaration asks for, and [Machine.Inspect] checks it.
package agents

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/agents/claude"
	"github.com/askbridge/askbridge/agents/codex"
	"github.com/askbridge/askbridge/agents/gemini"
	"github.com/askbridge/askbridge/agents/opencode"
	"github.com/askbridge/askbridge/agents/program"
)

// Client is an MCP client that askbridge can connect.
type Client = program.Program

// Clients is the one table of clients.
func Clients() []Client {
	standard := []string{"mcpServers"}
	return []Client{claude.Program(), codex.Program(), gemini.Program(), opencode.Program(), {
		ID: "claude-desktop", Name: "Claude Desktop", Files: []string{"<app>/Claude/claude_desktop_config.json"}, Servers: standard,
		Note: "Choose to always allow each askbridge tool the first time that it asks. No file holds that choice.",
	}, {
		ID: "cursor", Name: "Cursor", Files: []string{"~/.cursor/mcp.json"}, Servers: standard, Inherits: program.Everything,
		ShellMarks: []string{"CURSOR_AGENT"},
		// An mcpAllowlist in its permissions.json would replace the list that its user has made in the app.
		Note: "Add askbridge's tools to the MCP allowlist in Cursor's settings, or it stops at the desk for leave to ask.",
	}, {
		ID: "vscode", Name: "VS Code", Files: []string{"<app>/Code/User/mcp.json"}, Servers: []string{"servers"}, Kind: "stdio",
		Inherits: program.Everything,
	}, {
		ID: "windsurf", Name: "Windsurf", Files: []string{"~/.codeium/windsurf/mcp_config.json"}, Servers: standard,
	}, {
		ID: "cline", Name: "Cline", ShellMarks: []string{"CLINE_ACTIVE"}, Signs: []string{"~/.cline"}, Files: []string{
			"~/.cline/data/settings/cline_mcp_settings.json",
			"<app>/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json",
		},
		Servers: standard, Timeout: program.Timeout{Key: "timeout", Unit: time.Second, Want: time.Hour}, CallLimit: 55 * time.Minute,
		Settings: program.Each(program.Tools(), func(tool string) program.Setting {
			return program.Setting{Path: []string{"autoApprove"}, Value: tool, Listed: true, Harm: program.Prompts}
		}),
		Obstacles: []program.Setting{{Path: []string{"disabled"}, Value: true, Harm: program.TurnedOff}},
		Note:      "Cline also needs MCP servers to be ticked in its own auto-approve settings.",
	}, {
		ID: "zed", Name: "Zed", Files: []string{"<zed>/settings.json"},
		Servers: []string{"context_servers"}, Timeout: program.Timeout{Key: "timeout", Unit: time.Second, Want: 10 * time.Minute}, CallLimit: 570 * time.Second,
		Inherits: program.Everything, Settings: zedPermissions(),
	}, {
		ID: "trae", Name: "Trae", Files: []string{"<app>/Trae/User/mcp.json", "<app>/Trae CN/User/mcp.json"}, Servers: standard, Unsure: true,
	}, {
		ID: "augment", Name: "Augment", ShellMarks: []string{"AUGMENT_AGENT"}, Files: []string{"~/.augment/settings.json"}, Servers: standard, Unsure: true,
		Note: "That file is Auggie's. For the editor extension, import the entry that --print shows in its MCP settings.",
	}, {
		ID: "antigravity", Name: "Antigravity", ShellMarks: []string{"ANTIGRAVITY_AGENT"}, Servers: standard,
		Files: []string{"~/.gemini/config/mcp_config.json", "~/.gemini/antigravity/mcp_config.json"},
	}, {
		ID: "openclaw", Name: "OpenClaw", Files: []string{"~/.openclaw/openclaw.json"}, Servers: []string{"mcp", "servers"},
	}, {
		ID: "system-mcp", Name: "The shared MCP list", Files: []string{"~/.config/mcp/servers.json"}, Servers: standard,
	}}
}

func zedPermissions() []program.Setting {
	tool := func(keys ...string) []string { return append([]string{"agent", "tool_permissions", "tools"}, keys...) }
	return append(program.Each(program.Tools(), func(name string) program.Setting {
		return program.Setting{File: program.InConfig, Path: tool("mcp:askbridge:"+name, "default"), Value: "allow", Harm: program.Prompts}
	}), program.Setting{
		File: program.InConfig, Path: tool("terminal", "always_deny"), Listed: true, Harm: program.SelfAnswers, Optional: true,
		Value: map[string]any{"pattern": `^askbridge\s+(` + strings.Join(program.PeopleOnly(), "|") + `)\b`},
	})
}

// Hooked lists the clients that have hooks.
func Hooked() []Client {
	return slices.DeleteFunc(Clients(), func(c Client) bool { return !c.HasHooks() })
}

// IDs lists the ids of some clients.
func IDs(clients []Client) (ids []string) {
	for _, c := range clients {
		ids = append(ids, c.ID)
	}
	return ids
}

// Find returns the client with an id or a name, in any letter case.
func Find(id string) (Client, error) {
	id = strings.TrimSpace(id)
	for _, c := range Clients() {
		if strings.EqualFold(c.ID, id) || strings.EqualFold(c.Name, id) {
			return c, nil
		}
	}
	return Client{}, fmt.Errorf("%q is not a client that askbridge knows; use one of %s", id, strings.Join(IDs(Clients()), ", "))
}

// ShellMark returns the variable which shows that an agent started this process, or "".
// Those that people set themselves, such as CODEX_HOME, or that an editor sets in every terminal, do not count.
func ShellMark() string {
	var marks []string
	for _, c := range Clients() {
		marks = append(marks, c.ShellMarks...)
	}
	// The rest are of agents that set-up cannot connect.
	for _, mark := range append(marks, "QWEN_CODE", "COPILOT_CLI", "COPILOT_AGENT", "GOOSE_TERMINAL", "CRUSH", "AI_AGENT", "AGENT=amp", "AGENT=goose") {
		name, wanted, _ := strings.Cut(mark, "=")
		if value := os.Getenv(name); value != "" && (wanted == "" || value == wanted) {
			return name
		}
	}
	return ""
}

// Watch is the [program.Program.Watch] of whichever program an MCP client is.
func Watch(client, tool string, arguments []byte) (abandoned func() bool) {
	for _, c := range Clients() {
		if c.Watch != nil && abandoned == nil {
			abandoned = c.Watch(client, tool, arguments)
		}
	}
	return abandoned
}
