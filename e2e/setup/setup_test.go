// Package setup_test takes the built binary through set-up and doctor, in empty homes and against fake services.
package setup_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/bark/barktest"
	"github.com/askbridge/askbridge/channels/slack/slacktest"
	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func newHome(t *testing.T, env ...string) *harness.Home {
	t.Parallel()
	h := harness.NewHome(t)
	h.Env = env
	return h
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	harness.Must(t, err)
	return string(data)
}

func private(t *testing.T, path string) {
	t.Helper()
	info, err := os.Stat(path)
	harness.Must(t, err)
	if runtime.GOOS != "windows" && info.Mode().Perm() != fs.FileMode(0o600) {
		t.Errorf("%s has mode %v", path, info.Mode())
	}
}

func lacks(t *testing.T, text, secret string) {
	t.Helper()
	if strings.Contains(text, secret) {
		t.Errorf("%q is in:\n%s", secret, text)
	}
}

func TestAnEmptyHomeGetsToAnAnsweredQuestion(t *testing.T) {
	h := newHome(t, "BOT_TOKEN="+telegramtest.Token)
	telegram := telegramtest.Start(t)
	cursor := filepath.Join(h.Dir, ".cursor", "mcp.json")
	harness.Must(t, os.Mkdir(filepath.Dir(cursor), 0o700))
	command := []string{"setup", "telegram", "--yes", "--token", "env:BOT_TOKEN", "--api-url", telegram.URL}

	setup := h.Start(command...)
	_, code, _ := strings.Cut(setup.Stdout.Await(`https://t\.me/`+telegramtest.Username+`\?start=\w+\n`), "=")
	telegram.Say(telegramtest.Ada, "typed before pairing, so it answers nothing")
	telegram.Say(telegramtest.Eve, "/start GUESS")
	telegram.WaitText("Not paired")
	telegram.Say(telegramtest.Ada, "/start "+strings.TrimSpace(code))
	card := telegram.WaitText("Does this reach you?")
	telegram.Say(telegramtest.Eve, "/start "+strings.TrimSpace(code))
	telegram.WaitText("not set up")
	telegram.Tap(telegramtest.Ada, card, "It works")
	harness.Contains(t, setup.Exits(0).Stdout.String(), "Paired @"+telegramtest.Username+" with Ada", `Answered "It works" by Ada`, "through telegram")
	if card.Chat != telegramtest.Ada {
		t.Errorf("the card went to chat %d", card.Chat)
	}
	if read(t, h.ConfigPath()) != configs.Example {
		t.Error("the config is not the annotated example")
	}
	private(t, h.ConfigPath())

	// The agent runs just what set-up wrote for it.
	var written struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
		}
	}
	harness.Must(t, json.Unmarshal([]byte(read(t, cursor)), &written))
	entry := written.MCPServers["askbridge"]
	agent := h.Command(entry.Args...)
	agent.Path = entry.Command
	stdin, err := agent.StdinPipe()
	harness.Must(t, err)
	mcp := harness.Launch(t, agent)
	fmt.Fprintln(stdin, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"cursor-vscode","version":"1"}}}`)
	mcp.Stdout.Await(`"id":1`)
	fmt.Fprintln(stdin, `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"ask_human","arguments":{"question":"Which port?"}}}`)
	telegram.Reply(telegramtest.Ada, telegram.WaitText("Which port?"), "8443")
	mcp.Stdout.Await(`"answer":"8443"`)

	again := h.Run(0, append(command, "--no-test")...).Stdout.String()
	harness.Contains(t, again, "already has the entry", "already serves the channel telegram")
	report := h.Run(0, "doctor").Stdout.String()
	harness.Contains(t, report, "the token is that of @"+telegramtest.Username, "connected in ~/.cursor/mcp.json")
	lacks(t, setup.Stdout.String()+again+report+h.ServerLog(), telegramtest.Token)
}

func TestPairingGivesUpWhenNobodyComes(t *testing.T) {
	h := newHome(t, "BOT_TOKEN="+telegramtest.Token)
	setup := h.Run(2, "setup", "telegram", "--token", "env:BOT_TOKEN", "--api-url", telegramtest.Start(t).URL, "--timeout", "1s")
	harness.Contains(t, setup.Stderr.String(), "nobody opened the link in time")
	harness.Contains(t, h.Expect(200, "GET /api/channels", "").Body, `"count":0`)
}

func TestBadFlagsNameTheFixAndChangeNothing(t *testing.T) {
	h := newHome(t, "HOOK=http://127.0.0.1:9/")
	const loopback = "http://127.0.0.1:9"
	for want, args := range map[string][]string{
		"needs --token env:NAME":     {"telegram"},
		"give env:NAME or file:PATH": {"telegram", "--api-url", loopback, "--token", telegramtest.Token},
		"variable is not set":        {"telegram", "--api-url", loopback, "--token", "env:" + telegramtest.Token},
		"file cannot be read":        {"telegram", "--api-url", loopback, "--token", "file:" + telegramtest.Token},
		"use one of telegram":        {"telegran"},
		"--token does not go with":   {"bark", "--token", "env:HOOK"},
		"use one of claude-code":     {"none", "--connect", "emacs"},
		"a scheme and a host":        {"none", "--public-url", "phone.test/ask"},
		"--hooks is for claude-code": {"client", "cursor", "--hooks"},
	} {
		said := h.Run(2, append([]string{"setup"}, args...)...).Stderr.String()
		harness.Contains(t, said, want)
		lacks(t, said, telegramtest.Token)
	}
	if _, err := os.Stat(h.ConfigPath()); err == nil || h.ServerLog() != "" {
		t.Error("a refused set-up wrote a config or started a server")
	}
}

func TestSlackIsSavedOnlyWithTokensThatWork(t *testing.T) {
	h := newHome(t, "APP="+slacktest.AppToken, "STALE=xapp-revoked")
	slack := slacktest.NewServer(t)
	botToken := filepath.Join(h.Dir, "bot-token.txt")
	h.Write(botToken, "\ufeff"+slacktest.BotToken+"\r\n")
	command := []string{"setup", "slack", "--api-url", slack.URL(), "--bot-token", "file:" + botToken, "--channel", slacktest.Channel, "--allow", "U01, U02", "--app-token"}

	harness.Contains(t, h.Run(2, append(command, "env:STALE")...).Stderr.String(), "copy app_token again")
	harness.Contains(t, h.Expect(200, "GET /api/channels", "").Body, `"count":0`)

	setup := h.Start(append(command, "env:APP")...)
	slack.WaitSocket()
	slack.Tap("U02", slack.WaitText("Does this reach you?"), "It works")
	harness.Contains(t, setup.Exits(0).Stdout.String(), "through slack")
}

func TestBarkGetsAnAddressAKeyAndARestart(t *testing.T) {
	bark := barktest.Start(t, barktest.Options{})
	h := newHome(t, "BARK="+bark.URL+"/"+barktest.DeviceKey+"/Sample")
	const mine = "# Mine.\r\nlanguage = \"en\" # stays\r\n"
	h.Configure(mine)
	h.Run(0, "setup", "none")

	// The address is only written into links; nothing connects to it.
	setup := h.Start("setup", "bark", "--url", "env:BARK", "--public-url", "https://ask.example.test")
	setup.Stdout.Await("Set api_key, public_url")
	cfg, err := configs.Load(configs.Sources{Path: h.ConfigPath(), Getenv: func(string) string { return "" }, Flags: map[string]string{"data_dir": h.DataDir()}})
	harness.Must(t, err)
	h.Key = cfg.APIKey.First()
	link, err := url.Parse(bark.Wait(func(barktest.Push) bool { return true }).URL)
	harness.Must(t, err)
	if link.Host != "ask.example.test" || !strings.HasPrefix(read(t, cfg.Path), mine) {
		t.Errorf("the link is %s and the config:\n%s", link, read(t, cfg.Path))
	}
	h.Expect(401, "GET /api/waits", "", "Authorization", "")
	h.Expect(200, "POST "+link.Path, `{"message": "from the phone"}`, "Authorization", "")
	harness.Contains(t, setup.Exits(0).Stdout.String(), `Answered "from the phone"`)
	lacks(t, setup.Stdout.String(), h.Key)
}

func TestATestQuestionThatCannotBeDeliveredFailsSetUp(t *testing.T) {
	h := newHome(t, "BARK="+barktest.Start(t, barktest.Options{}).URL+"/WrongDeviceKey12345678")
	harness.Contains(t, h.Run(2, "setup", "bark", "--url", "env:BARK").Stderr.String(), "does not know the device key")
	h.AwaitOpen(0)
}
