package hook

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// An MCP client says nothing of which conversation calls, unless it is Codex. But `askbridge mcp` and
// the hooks are children of one process, so a hook leaves the conversation in a file named for that.

// subagentMark follows the id in the file for a subagent's call.
const subagentMark = "\nsubagent"

// join leaves an agent's id for its MCP calls.
func (s State) join(process Process, a Agent) error {
	if a.Shared && a.Call == nil {
		return nil
	}
	path, caller := s.joinFile(process, a.Call), a.ID
	if a.Subagent {
		caller += subagentMark
	}
	if found, _ := os.ReadFile(path); string(found) == caller && os.Chtimes(path, time.Time{}, time.Now()) == nil {
		return nil
	}
	return s.Write(path, []byte(caller))
}

// Conversations returns a function for `askbridge mcp` to tell which agent has called a tool, and whether
// through a subagent. For an agent with no hooks it returns nothing. Call it as the process starts.
func (s State) Conversations() func(arguments []byte) (id string, subagent bool) {
	// A hook renews its file before each call. One from well before now is of an earlier process that had the same id.
	earliest := time.Now().Add(-time.Minute)
	return func(arguments []byte) (string, bool) {
		process := agentProcess()
		if arguments == nil {
			arguments = []byte("{}")
		}
		defer func() { _ = os.Remove(s.joinFile(process, arguments)) }() // It was for this call alone, if there was one.
		for _, path := range []string{s.joinFile(process, arguments), s.joinFile(process, nil)} {
			if info, err := os.Stat(path); err != nil || info.ModTime().Before(earliest) {
				continue
			}
			caller, _ := os.ReadFile(path)
			id, subagent := strings.CutSuffix(string(caller), subagentMark)
			if now, ok := s.status(id); ok && now.State != bridge.AgentGone {
				return id, subagent
			}
		}
		return "", false
	}
}

func (s State) joinFile(process Process, call []byte) string {
	if call == nil {
		return s.Path(fmt.Sprint(process), "agent") // It is for every call.
	}
	var arguments any
	_ = json.Unmarshal(call, &arguments)    // The tool refuses what does not parse.
	canonical, _ := json.Marshal(arguments) // It was JSON before.
	return s.Path(fmt.Sprint(process, string(canonical)), "agent")
}
