package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func TestMainJobFromAnEmptyHome(t *testing.T) {
	harness.EachStore(t, func(t *testing.T, h *harness.Home) {
		harness.Contains(t, h.Run(1, "status").Stderr.String(), "not running")
		ask := h.Start("ask", "Ship it?\x1b[2J", "-o", "Yes", "-o", "No")
		ask.Stderr.Await("left. Ctrl-C cancels")
		id, address := ask.Stderr.Await(waitID), strings.TrimPrefix(h.URL, "http://")
		_, port, _ := strings.Cut(address, ":")
		harness.Contains(t, ask.Stderr.String(), h.URL+"/?wait="+id, "ssh -L "+port+":"+address+" dev@192.0.2.2")

		harness.Contains(t, h.Run(0, "list").Stdout.String(), id, "shop@main", `Ship it?\u001b[2J [Yes | No]`)
		harness.Contains(t, h.Run(0, "__complete", "answer", "").Stdout.String(), id)
		harness.Contains(t, h.Run(0, "status").Stdout.String(), h.URL, "Open waits  1")
		h.Run(0, "answer", id, "Yes")
		equal(t, ask.Exits(0).Stdout.String(), "Yes\n")
		harness.Contains(t, h.Run(2, "answer", id, "No").Stderr.String(), "already answered by operator via cli")

		h.Run(0, "stop")
		h.Run(1, "status")
	})
}

func TestTypedTextIsNotConsent(t *testing.T) {
	harness.EachStore(t, func(t *testing.T, h *harness.Home) {
		tg := withTelegram(h)
		h.Serve()
		for text, status := range map[string]int{"No, stop!": 1, "yes but not on production": 1, "yes": 0} {
			ask := h.Start("ask", "--yes-no", "Deploy?")
			tg.Reply(ada, tg.WaitMessage(func(m telegramtest.Message) bool { return len(m.Buttons()) > 0 }), text)
			equal(t, ask.Exits(status).Stdout.String(), text+"\n")
			h.AwaitOpen(0)
			awaitDelivered(h)
		}
		for _, m := range tg.Messages() {
			if card, _ := json.Marshal(m); strings.Contains(string(card), "127.0.0.1") {
				t.Errorf("a loopback link went to a phone: %s", card)
			}
		}
	})
}

func TestAskExitStatusSaysHowItEnded(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Serve()
	equal(t, h.Run(3, "ask", "Expire?", "--yes-no", "--timeout", "1s").Stdout.String(), "")

	ask := h.Start("ask", "Cancel?")
	h.Run(0, "cancel", ask.Stderr.Await(waitID))
	ask.Exits(4)

	ask = h.Start("ask", "Interrupt?")
	id := ask.Stderr.Await(waitID)
	ask.Interrupt().Exits(4)
	equal[any](t, h.Expect(200, "GET /api/waits/"+id+"/result", "").JSON["status"], "canceled")

	for fix, args := range map[string][]string{
		"with quotes":          {"ask", "Ship", "it?"},
		"with its unit":        {"ask", "Ship?", "--timeout", "5"},
		"options[1] repeats":   {"ask", "Ship?", "-o", "a", "-o", "a"},
		"needs options":        {"ask", "Ship?", "--multiple"},
		"question must not be": {"ask", " "},
		"check its id":         {"answer", "wait_nothing", "yes"},
	} {
		harness.Contains(t, h.Run(2, args...).Stderr.String(), fix)
	}
	h.AwaitOpen(0)
}

func TestAskWithAKeyIsPickedUpByALaterRun(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Serve()
	start := func(extra ...string) *harness.Process {
		cmd := h.Command(append([]string{"ask", "Which?", "-o", "a", "-o", "b", "--multiple", "--key", "k", "--context", "-"}, extra...)...)
		cmd.Stdin = strings.NewReader("from **stdin**")
		return harness.Launch(t, cmd)
	}
	first := start()
	id := first.Stderr.Await(waitID)
	first.Kill()
	harness.Contains(t, start("--header", "Other").Exits(2).Stderr.String(), "use a new key")

	second := start()
	second.Stderr.Await("asked before")
	equal(t, h.AwaitOpen(1)[0].Context, "```\nfrom **stdin**\n```")
	h.Run(0, "answer", id, "and hurry", "-o", "b", "-o", "a")
	equal(t, second.Exits(0).Stdout.String(), "a\nb\nand hurry\n")

	third := start("--json")
	h.Run(0, "answer", third.Stderr.Await(waitID), "-o", "a", "-o", "b")
	var result client.Result
	harness.Must(t, json.Unmarshal([]byte(third.Exits(0).Stdout.String()), &result))
	equal(t, []any{result.Answer, result.Selected}, []any{"a, b", []string{"a", "b"}})
}

func TestAskOpensTheConsoleOnlyOnADesktopWithNoChat(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("this test stands in for xdg-open, which only Linux uses")
	}
	t.Parallel()
	h := harness.NewHome(t)
	tg := telegramtest.Start(t)
	h.Serve()
	opener, opened := filepath.Join(h.Dir, "bin", "xdg-open"), filepath.Join(h.Dir, "opened")
	h.Write(opener, "#!/bin/sh\necho \"$1\" >> '"+opened+"'\n")
	harness.Must(t, os.Chmod(opener, 0o700))
	ask := func(env ...string) string {
		h.Env = append([]string{"PATH=" + filepath.Dir(opener)}, env...)
		command := h.Start("ask", "Open?")
		command.Stderr.Await("Ctrl-C")
		return command.Stderr.Await(waitID)
	}

	ask("DISPLAY=:99")
	ask("SSH_CONNECTION=")
	channel, _ := json.Marshal(harness.Args{"type": "telegram", "token": telegramtest.Token, "chat_id": ada, "api_url": tg.URL})
	h.Expect(200, "PUT /api/channels/phone", string(channel))
	ask("DISPLAY=:99", "SSH_CONNECTION=")
	h.Expect(200, "DELETE /api/channels/phone", "")
	want := h.URL + "/?wait=" + ask("DISPLAY=:99", "SSH_CONNECTION=") + "\n"
	var got []byte
	harness.Eventually(t, "the browser to open", func() bool {
		got, _ = os.ReadFile(opened)
		return strings.HasSuffix(string(got), want)
	})
	equal(t, string(got), want)
}

func TestConfigPrintHidesSecrets(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	withTelegram(h, "api_key = 'hunter2-operator-key'", "redis_url = 'redis://:hunter2@127.0.0.1:1'")
	printed := h.Run(0, "config", "print").Stdout.String()
	harness.Contains(t, printed, "api_key = '***'", "token = '***'", "chat_id = 1001", "timeout = '24h'")
	if strings.Contains(printed, "hunter2") || strings.Contains(printed, telegramtest.Token) {
		t.Fatal(printed)
	}
	harness.Contains(t, h.Run(0, "--version").Stdout.String(), "askbridge ")
	harness.Contains(t, h.Run(0, "completion", "zsh").Stdout.String(), "#compdef askbridge")
}
