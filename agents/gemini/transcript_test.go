package gemini

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestOnlyANewCancelOfTheSameCallAbandonsIt(t *testing.T) {
	home, project := t.TempDir(), t.TempDir()
	folder := filepath.Join(home, ".gemini", "tmp", "shop")
	if err := errors.Join(os.MkdirAll(filepath.Join(folder, "chats"), 0o700), os.WriteFile(filepath.Join(folder, ".project_root"), []byte(project), 0o600)); err != nil {
		t.Fatal(err)
	}
	line := func(question, status string, after time.Duration) string {
		return fmt.Sprintf(`{"type":"gemini","toolCalls":[{"name":"mcp_askbridge_ask_human","args":{"question":%q},"status":%q,"timestamp":%q}]}`+"\n",
			question, status, time.Now().Add(after).Format(time.RFC3339Nano))
	}
	var transcript string
	add := func(text string) {
		transcript += text
		if err := os.WriteFile(filepath.Join(folder, "chats", "session.jsonl"), []byte(transcript), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	add(line("Ship?", "cancelled", time.Hour))
	t.Setenv("GEMINI_CLI_HOME", home)
	t.Chdir(project)
	abandoned := watch(clientName, "ask_human", []byte(`{"question": "Ship?"}`))

	cancel := line("Ship?", "cancelled", time.Hour)
	for _, text := range []string{"", "not JSON\n", line("Stop?", "cancelled", time.Hour), line("Ship?", "success", time.Hour), line("Ship?", "cancelled", -time.Hour), cancel[:40]} {
		if add(text); abandoned() {
			t.Errorf("abandoned by %q", text)
		}
	}
	if add(cancel[40:]); !abandoned() {
		t.Error("the cancel was missed")
	}
}
