// Package agents connects the MCP clients on this machine to askbridge, by editing their own config files.
package agents

import (
	"fmt"
	"strings"
	"time"
)

// entryName is askbridge's key among a client's servers.
const entryName = "askbridge"

// Client says where one MCP client keeps its servers, and in what shape.
type Client struct {
	ID, Name string
	// Note is what its user must know once it is connected.
	Note string

	// files are the places of its config, in the notation of [Machine.expand]. The
	// first that exists is used, then the first whose folder does, then the first.
	files []string
	// signs show that it is installed, as do its files and their folders.
	signs []string
	// unsure says that its versions differ on the place, so no folder is made for it.
	unsure bool
	// servers is the path of the table that holds the entry.
	servers []string
	// kind is the entry's "type". With "local", command is a list that holds the arguments too.
	kind string

	timeout timeout
	// callLimit is askbridge's limit under that time-out. Zero leaves it to what
	// `askbridge mcp` knows of the client's defaults.
	callLimit time.Duration

	hooks *hooks
}

// timeout is an entry's key for how long the client waits for a tool, and what to raise it to.
type timeout struct {
	key        string
	unit, want time.Duration
}

// Clients is the one table of clients.
func Clients() []Client {
	const hour, limit = time.Hour, 55 * time.Minute
	standard := []string{"mcpServers"}
	return []Client{{
		ID: "claude-code", Name: "Claude Code", files: []string{"<claude-state>/.claude.json"}, signs: []string{"<claude>"},
		// A longer call limit would let the model carry on unanswered, once the call has gone to the background.
		servers: standard, kind: "stdio", timeout: timeout{"timeout", time.Millisecond, hour},
		Note: "It checks for the answer every 110 s. With CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS=0 in its environment, every 25 minutes.",
		hooks: &hooks{file: "<claude>/settings.json", agent: "claude", events: []event{
			{"PermissionRequest", ""}, {"PreToolUse", "AskUserQuestion"}, {"Stop", ""},
		}},
	}, {
		ID: "claude-desktop", Name: "Claude Desktop", files: []string{"<app>/Claude/claude_desktop_config.json"}, servers: standard,
	}, {
		ID: "cursor", Name: "Cursor", files: []string{"~/.cursor/mcp.json"}, servers: standard,
	}, {
		ID: "vscode", Name: "VS Code", files: []string{"<app>/Code/User/mcp.json"}, servers: []string{"servers"}, kind: "stdio",
	}, {
		ID: "windsurf", Name: "Windsurf", files: []string{"~/.codeium/windsurf/mcp_config.json"}, servers: standard,
	}, {
		ID: "cline", Name: "Cline", signs: []string{"~/.cline"}, files: []string{
			"~/.cline/data/settings/cline_mcp_settings.json",
			"<app>/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json",
		},
		servers: standard, timeout: timeout{"timeout", time.Second, hour}, callLimit: limit,
	}, {
		ID: "codex", Name: "Codex", files: []string{"<codex>/config.toml"},
		servers: []string{"mcp_servers"}, timeout: timeout{"tool_timeout_sec", time.Second, hour}, callLimit: limit,
		hooks: &hooks{
			file: "<codex>/hooks.json", agent: "codex", events: []event{{"PermissionRequest", ""}, {"Stop", ""}},
			note: "Codex runs a new hook only once you have trusted it under /hooks.",
		},
	}, {
		ID: "gemini", Name: "Gemini CLI", files: []string{"~/.gemini/settings.json"},
		servers: standard, timeout: timeout{"timeout", time.Millisecond, hour}, callLimit: limit,
	}, {
		ID: "zed", Name: "Zed", files: []string{"<zed>/settings.json"},
		servers: []string{"context_servers"}, timeout: timeout{"timeout", time.Second, 10 * time.Minute}, callLimit: 570 * time.Second,
	}, {
		ID: "opencode", Name: "opencode", files: []string{"<xdg>/opencode/opencode.json", "<xdg>/opencode/opencode.jsonc"},
		servers: []string{"mcp"}, kind: "local", timeout: timeout{"timeout", time.Millisecond, hour}, callLimit: limit,
	}, {
		ID: "trae", Name: "Trae", files: []string{"<app>/Trae/User/mcp.json", "<app>/Trae CN/User/mcp.json"}, servers: standard, unsure: true,
	}, {
		ID: "augment", Name: "Augment", files: []string{"~/.augment/settings.json"}, servers: standard, unsure: true,
		Note: "That file is Auggie's. For the editor extension, import the entry that --print shows in its MCP settings.",
	}, {
		ID: "antigravity", Name: "Antigravity", servers: standard,
		files: []string{"~/.gemini/config/mcp_config.json", "~/.gemini/antigravity/mcp_config.json"},
	}, {
		ID: "openclaw", Name: "OpenClaw", files: []string{"~/.openclaw/openclaw.json"}, servers: []string{"mcp", "servers"},
	}, {
		ID: "system-mcp", Name: "The shared MCP list", files: []string{"~/.config/mcp/servers.json"}, servers: standard,
	}}
}

// IDs lists the clients' ids.
func IDs() (ids []string) {
	for _, c := range Clients() {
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
	return Client{}, fmt.Errorf("%q is not a client that askbridge knows; use one of %s", id, strings.Join(IDs(), ", "))
}

// HasHooks reports whether the client's own prompts can be sent to askbridge.
func (c Client) HasHooks() bool { return c.hooks != nil }
