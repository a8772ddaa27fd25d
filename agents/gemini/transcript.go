package gemini

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/askbridge/askbridge/agents/program"
	"github.com/askbridge/askbridge/internal/edit"
)

// ClientName is what Gemini CLI calls itself to an MCP server.
const ClientName = "gemini-cli-mcp-client"

// Call is a tool call from a Gemini CLI. After Esc it drops the call's result, but it sends no cancel
// and runs no hook. The only sign is a line that it adds to the conversation's transcript.
type Call struct {
	tool      string
	arguments any
	began     time.Time
	// chats is the folder of the project's transcripts, and read is how much of each has been seen.
	chats string
	read  map[string]int64
}

// Watch starts to follow a call from the Gemini CLI that runs in dir.
func Watch(getenv func(string) string, dir, tool string, arguments []byte) *Call {
	c := &Call{tool: "mcp_" + program.EntryName + "_" + tool, began: time.Now().Truncate(time.Millisecond), read: map[string]int64{}}
	_ = json.Unmarshal(arguments, &c.arguments) // The tool refuses what does not parse.
	here, _ := os.Stat(dir)
	projects := filepath.Join(cmp.Or(getenv("GEMINI_CLI_HOME"), getenv("HOME"), getenv("USERPROFILE")), ".gemini", "tmp")
	names, _ := os.ReadDir(projects)
	for _, name := range names {
		root, _ := os.ReadFile(filepath.Join(projects, name.Name(), ".project_root"))
		if there, err := os.Stat(string(bytes.TrimSpace(root))); err == nil && os.SameFile(here, there) {
			c.chats = filepath.Join(projects, name.Name(), "chats")
		}
	}
	c.eachTranscript(func(path string, size int64) { c.read[path] = size })
	return c
}

// Abandoned reports whether a transcript has gained a line that cancels the call.
func (c *Call) Abandoned() (abandoned bool) {
	c.eachTranscript(func(path string, size int64) {
		if size == c.read[path] {
			return
		}
		if size < c.read[path] {
			c.read[path] = 0 // It has been written anew.
		}
		for line := range bytes.Lines(readFrom(path, c.read[path])) {
			if bytes.HasSuffix(line, []byte("\n")) { // Otherwise the rest of it is still to come.
				c.read[path] += int64(len(line))
				abandoned = abandoned || c.canceledBy(line)
			}
		}
	})
	return abandoned
}

func (c *Call) canceledBy(line []byte) bool {
	var message struct {
		ToolCalls []struct {
			Name, Status string
			Args         any
			Timestamp    time.Time
		}
	}
	_ = json.Unmarshal(line, &message) // A line of another shape cancels nothing.
	for _, call := range message.ToolCalls {
		// A message is written again whenever it changes, with its earlier calls in it.
		if call.Status == "cancelled" && call.Name == c.tool && edit.Equal(call.Args, c.arguments) && !call.Timestamp.Before(c.began) {
			return true
		}
	}
	return false
}

func (c *Call) eachTranscript(visit func(path string, size int64)) {
	_ = filepath.WalkDir(c.chats, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(path) == ".jsonl" {
			if info, err := entry.Info(); err == nil {
				visit(path, info.Size())
			}
		}
		return nil
	})
}

// readFrom returns as much of a file after an offset as can be read.
func readFrom(path string, offset int64) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	if _, err := file.Seek(offset, io.SeekStart); err != nil {
		return nil
	}
	data, _ := io.ReadAll(file)
	return data
}
