package hook

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/askbridge/askbridge/bridge"
)

// An MCP client says nothing of which conversation calls, unless it is Codex. But `askbridge mcp` and
// the hooks are children of one process, so a hook leaves the conversation in a file named for that.

// join leaves an agent's id for its MCP calls.
func (s State) join(process Process, a Agent) error {
	if a.Shared && a.Call == nil {
		return nil
	}
	path := s.joinFile(process, a.Call)
	if id, _ := os.ReadFile(path); string(id) == a.ID {
		return nil
	}
	return s.Write(path, []byte(a.ID))
}

// Conversation returns the agent that has called a tool of this `askbridge mcp` process, or nothing if it has no hooks.
func (s State) Conversation(arguments []byte) string {
	process := agentProcess()
	if arguments == nil {
		arguments = []byte("{}")
	}
	defer func() { _ = os.Remove(s.joinFile(process, arguments)) }() // It was for this call alone, if there was one.
	for _, call := range [][]byte{arguments, nil} {
		id, _ := os.ReadFile(s.joinFile(process, call))
		if now, ok := s.status(string(id)); ok && now.State != bridge.AgentGone {
			return string(id)
		}
	}
	return ""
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
