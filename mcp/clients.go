package mcp

import "time"

// limits decide how long a call may block. Each early return costs the user a model
// turn, and each late one a failed call. Nothing rests on these numbers being right:
// a call that is cut off leaves its wait open.
type limits struct {
	// standard is waits.call_limit, for a client not known to allow more.
	standard time.Duration
	// explicit, when set, is a limit given for this client alone, and overrides what the client is known to allow.
	explicit time.Duration
	// foreground says that Claude Code has been told not to move long calls to the background.
	foreground bool
}

// client is what an MCP client is known to allow with its default settings.
type client struct {
	// stdio and http are blocks that are safe on each transport. http needs progress messages.
	stdio, http time.Duration
	// givesUp is when it drops a call without saying so. A client that sends a cancel
	// needs none, and would be harmed by one: its user may have raised the limit, and
	// an answer that it then received would stay there for a repeat to get again.
	givesUp time.Duration
	// progress says that stdio too is safe only with progress messages.
	progress bool
}

func (l limits) client(name string) client {
	const second, minute = time.Second, time.Minute
	switch name {
	case "claude-code":
		if l.foreground {
			return client{stdio: 25 * minute} // It drops a call after 30 idle minutes.
		}
		// After two minutes it lets the model carry on without the answer.
		return client{stdio: 110 * second, http: 110 * second}
	case "Visual Studio Code":
		return client{stdio: 60 * minute, http: 280 * second}
	case "cursor-vscode":
		return client{stdio: 50 * minute, http: 280 * second}
	case "gemini-cli-mcp-client":
		return client{stdio: 570 * second, http: 570 * second}
	case "codex-mcp-client":
		return client{givesUp: 120 * second}
	case "opencode":
		// Each progress message restarts its one-minute timer. Versions that do not do so ask for none.
		return client{stdio: 24 * time.Hour, http: 280 * second, progress: true}
	default:
		return client{}
	}
}

// of returns how long a call from the named client may block, and after how long
// the client stops listening, which is zero when that is not known.
func (l limits) of(name string, stdio, progress bool) (block, givesUp time.Duration) {
	known := l.client(name)
	if l.explicit > 0 && stdio && name == "claude-code" && !l.foreground {
		// Its entry and the setting that keeps calls in the foreground are in different files, and a project can undo the second.
		return min(l.explicit, known.stdio), 0
	}
	if l.explicit > 0 {
		return l.explicit, 0
	}
	if l.standard >= known.givesUp {
		known.givesUp = 0 // The user has raised our limit, and so the client's too.
	}
	switch {
	case stdio && (progress || !known.progress):
		return max(l.standard, known.stdio), known.givesUp
	case progress:
		return max(l.standard, known.http), known.givesUp
	default:
		// Over HTTP nothing is sent before the result, and first-byte time-outs are short.
		return l.standard, known.givesUp
	}
}
