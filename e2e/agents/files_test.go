package agents_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/slack/slacktest"
	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/agenttest"
	"github.com/askbridge/askbridge/internal/harness"
)

// In its one-prompt mode an agent refuses whatever would need a prompt, so a file that it reads needed none.
func TestAnAgentShowsAScreenshotAndReadsTheLogThatComesBack(t *testing.T) {
	t.Parallel()
	for p, read := range map[*agenttest.Program]func(turn *agenttest.Turn, path string){
		agenttest.Claude: func(turn *agenttest.Turn, path string) { turn.Call("Read", harness.Args{"file_path": path}) },
		agenttest.Codex:  func(turn *agenttest.Turn, path string) { turn.Shell("cat " + path) },
		agenttest.Gemini: func(turn *agenttest.Turn, path string) { turn.Call("read_file", harness.Args{"file_path": path}) },
	} {
		t.Run(p.ID, func(t *testing.T) {
			t.Parallel()
			slack := slacktest.NewServer(t)
			a := agenttest.New(t, p, fmt.Sprintf("[channels.team]\ntype = 'slack'\nbot_token = '%s'\napp_token = '%s'\nchannel = '%s'\nallow = ['U01']\napi_url = '%s'\nmessages_per_minute = 0",
				slacktest.BotToken, slacktest.AppToken, slacktest.Channel, slack.URL()))
			a.Setup()
			var shot bytes.Buffer
			harness.Must(t, png.Encode(&shot, image.NewGray(image.Rect(0, 0, 400, 300))))
			a.Write(filepath.Join(a.Cwd, "shot.png"), shot.String())

			a.Prompt("Fix the page")
			a.Model.Connected().Ask(harness.Args{"question": "Does this look right?", "options": []string{"Ship it"}, "attachments": []string{"shot.png"}})
			a.Telegram.WaitMessage(func(m telegramtest.Message) bool { return bytes.Equal(m.Photo, shot.Bytes()) })
			slack.WaitMessage(func(m slacktest.Message) bool {
				return slices.ContainsFunc(m.Files, func(f slacktest.File) bool { return f.Name == "shot.png" && bytes.Equal(f.Data, shot.Bytes()) })
			})

			// The log is too long to come inline, so only reading it reveals its last line.
			log := strings.Repeat(strings.Repeat("ok ", 30)+"\n", 100) + "fatal: 空指针\n"
			card := a.Card("Does this look right?")
			a.Telegram.Send(telegramtest.Post{From: telegramtest.Ada, ReplyTo: &card, Text: "It crashed", Document: &telegramtest.File{Name: "crash.log", Data: []byte(log)}})
			turn := a.Model.Next().Heard(`"answer":"It crashed"`, `"name":"crash.log"`)
			path := regexp.MustCompile(`"path":"([^"]+)"`).FindStringSubmatch(turn.News)[1]
			if saved, err := os.ReadFile(path); string(saved) != log || strings.Contains(turn.News, "空指针") {
				t.Fatalf("%s has %d bytes, or they came inline: %v", path, len(saved), err)
			}
			read(turn, path)
			a.Model.Next().Heard("fatal: 空指针").Say("Done")

			if status, err := exec.Command("git", "-C", a.Cwd, "status", "--porcelain", "--untracked-files=all").Output(); err != nil || bytes.Contains(status, []byte(".askbridge")) {
				t.Errorf("git sees %s: %v", status, err)
			}
		})
	}
}
