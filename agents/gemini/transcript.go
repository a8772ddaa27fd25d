package gemini

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"github.com/askbridge/askbridge/agents/hook"
	"github.com/askbridge/askbridge/agents/program"
)

// clientName is what Gemini CLI calls itself to an MCP server.
const clientName = "gemini-cli-mcp-client"

// watch follows a tool call from the Gemini CLI that started this process. After Esc it drops the call's result,
// but it sends no cancel and runs no hook. The only sign is a line that it adds to the conversation's transcript.
func watch(client, tool string, arguments []byte) (abandoned func() bool) {
	if client != clientName {
		return nil
	}
	ours := toolCall{Name: "mcp_" + program.EntryName + "_" + tool, Timestamp: time.Now().Truncate(time.Millisecond)}
	_ = json.Unmarshal(arguments, &ours.Args) // The tool refuses what does not parse.
	chats := chatsFolder()
	seen := transcriptSizes(chats)
	return func() (abandoned bool) {
		for path, size := range transcriptSizes(chats) {
			if size == seen[path] {
				continue
			}
			if size < seen[path] {
				seen[path] = 0 // It has been written anew.
			}
			for line := range bytes.Lines(hook.ReadFrom(path, seen[path])) {
				if bytes.HasSuffix(line, []byte("\n")) { // Otherwise the rest of it is still to come.
					seen[path] += int64(len(line))
					abandoned = abandoned || ours.canceledBy(line)
				}
			}
		}
		return abandoned
	}
}

// toolCall is a call as a transcript records it.
type toolCall struct {
	Name, Status string
	Args         any
	Timestamp    time.Time
}

func (c toolCall) canceledBy(line []byte) bool {
	var message struct{ ToolCalls []toolCall }
	_ = json.Unmarshal(line, &message) // A line of another shape cancels nothing.
	// A message is written again whenever it changes, with its earlier calls in it.
	return slices.ContainsFunc(message.ToolCalls, func(other toolCall) bool {
		return other.Status == "cancelled" && other.Name == c.Name && reflect.DeepEqual(other.Args, c.Args) && !other.Timestamp.Before(c.Timestamp)
	})
}

// chatsFolder returns where the transcripts of the project in the working directory are.
func chatsFolder() (chats string) {
	here, _ := os.Stat(".")
	projects := program.Path(folder + "/tmp")
	names, _ := os.ReadDir(projects)
	for _, name := range names {
		root, _ := os.ReadFile(filepath.Join(projects, name.Name(), ".project_root"))
		if there, err := os.Stat(string(bytes.TrimSpace(root))); err == nil && os.SameFile(here, there) {
			chats = filepath.Join(projects, name.Name(), "chats")
		}
	}
	return chats
}

func transcriptSizes(chats string) map[string]int64 {
	sizes := map[string]int64{}
	_ = filepath.WalkDir(chats, func(path string, _ fs.DirEntry, _ error) error {
		if filepath.Ext(path) == ".jsonl" {
			sizes[path] = hook.Size(path)
		}
		return nil
	})
	return sizes
}
