package setup_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/slack/slacktest"
	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/channels/transcribe/transcribetest"
	"github.com/askbridge/askbridge/internal/doctor"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/queue/queuetest"
)

// examine returns the report as lines of "status check: message | fix".
func examine(h *harness.Home, exitStatus int) string {
	h.T.Helper()
	var report struct {
		OK     bool
		Checks []doctor.Finding
	}
	harness.Must(h.T, json.Unmarshal([]byte(h.Run(exitStatus, "doctor", "--json").Stdout.String()), &report))
	var lines strings.Builder
	for _, f := range report.Checks {
		fmt.Fprintf(&lines, "%s %s: %s | %s\n", f.Status, f.Check, f.Message, f.Fix)
		if f.Status != doctor.OK && f.Fix == "" || report.OK != (exitStatus == 0) {
			h.T.Errorf("ok is %v, with %+v", report.OK, f)
		}
	}
	return lines.String()
}

func TestDoctorPassesAnEmptyHomeAndLeavesItEmpty(t *testing.T) {
	h := newHome(t)
	harness.Contains(t, examine(h, 0), "ok config", "ok server: not running", "ok port", "ok store", "warn channels", "warn clients", "ok reply link")
	if _, err := os.Stat(h.DataDir()); err == nil {
		t.Error("doctor made a data folder")
	}
}

func TestDoctorNamesAMistypedKey(t *testing.T) {
	h := newHome(t)
	h.Configure("", `lisen = "127.0.0.1:1"`)
	harness.Contains(t, examine(h, 1), "fail config", "config.toml:2", "| did you mean listen?")
}

func TestDoctorFindsEveryFaultWithNoServer(t *testing.T) {
	stranger := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(stranger.Close)
	h := newHome(t, "ASKBRIDGE_LISTEN="+stranger.Listener.Addr().String())
	h.Configure(`api_key = "operator-key"`, `public_url = "http://localhost:3737"`,
		"[channels.team]", `type = "slack"`, `bot_token = "xoxb-revoked"`, `app_token = "xapp-1"`, `channel = "U01"`, fmt.Sprintf("api_url = %q", slacktest.NewServer(t).URL()))
	h.Write(filepath.Join(h.DataDir(), "askbridge.db"), strings.Repeat("not a store ", 1000))
	h.Write(filepath.Join(h.Dir, ".cursor", "mcp.json"), `{"mcpServers": {"askbridge": {"command": "/moved/askbridge"}}}`)
	report := examine(h, 1)
	harness.Contains(t, report, "fail port", "fail store", "fail channel team", "copy bot_token again", "warn reply link",
		"fail client cursor: it runs /moved/askbridge, which is not there | run `askbridge setup client cursor`")
	lacks(t, report, "xoxb-revoked")
}

func TestDoctorNamesAnotherPollerWithAndWithoutAServer(t *testing.T) {
	h := newHome(t)
	telegram := telegramtest.Start(t)
	server := h.Serve()
	telegram.Fail("getUpdates", telegramtest.Conflict())
	h.Expect(200, "PUT /api/channels/phone", fmt.Sprintf(`{"type": "telegram", "token": %q, "chat_id": 1001, "api_url": %q}`, telegramtest.Token, telegram.URL))
	server.Stderr.Await("channel is failing")
	telegram.WaitCalls("getUpdates", 2)
	harness.Contains(t, examine(h, 1), "ok store", "fail channel phone", "(409) | another program is polling this bot")

	h.Run(0, "stop")
	telegram.Fail("getUpdates", telegramtest.Conflict())
	harness.Contains(t, examine(h, 1), "not running", "fail channel phone", "(409) | another program is polling this bot")
}

func TestDoctorAndTheConsoleFailAnEntryThatWouldPromptUntilItIsUpgraded(t *testing.T) {
	h := newHome(t)
	h.Write(filepath.Join(h.Dir, ".gemini", "settings.json"), fmt.Sprintf(
		`{"mcpServers": {"askbridge": {"command": %q, "args": ["mcp", "--tools", "ask", "--call-limit", "55m"], "timeout": 3600000}}}`, h.Binary))
	h.Serve()
	harness.Contains(t, examine(h, 1), "fail client gemini: it stops at the desk for leave to ask | run `askbridge setup client gemini`")
	harness.Contains(t, h.Expect(200, "GET /api/auto-configure-status", "").Body, `"gemini":"not-configured"`, `"problem":"it stops at the desk`)

	harness.Contains(t, h.Expect(200, "POST /api/auto-configure", `{"targets": ["gemini"]}`).Body, `"action":"updated"`)
	harness.Contains(t, examine(h, 0), "ok client gemini")
	harness.Contains(t, h.Expect(200, "GET /api/auto-configure-status", "").Body, `"gemini":"configured"`)
}

func TestDoctorSeesWhichOfTheShellsVariablesAClientGets(t *testing.T) {
	const secret = "a-key-that-only-the-shell-has"
	for _, c := range []struct{ name, client, variable, config, report, entry string }{
		{"passed on", "claude-code", "ASKBRIDGE_API_KEY=" + secret, "", "ok client", ""},
		{"by name in Codex", "codex", "MY_KEY=" + secret, `api_key = "env:MY_KEY"`, "ok client", `"MY_KEY"]`},
		{"by name in Gemini CLI", "gemini", "ASKBRIDGE_API_KEY=" + secret, "", "ok client", `"$ASKBRIDGE_API_KEY"`},
		{"no key", "claude-desktop", "ASKBRIDGE_API_KEY=" + secret, "", "fail client claude-desktop: it would have no key for the server | set agent_key in", ""},
		{"no start", "claude-desktop", "MY_KEY=" + secret, `api_key = "env:MY_KEY"`, "fail client claude-desktop: askbridge would not start for it", ""},
		{"no Redis", "claude-desktop", "ASKBRIDGE_REDIS_URL=redis://:" + secret + "@" + queuetest.FreeAddress(t), "", "it would reach another store, since it gets another redis_url | set redis_url in", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			h := newHome(t, c.variable)
			h.Configure(c.config)
			said := h.Run(0, "setup", "client", c.client).Stdout.String()
			status := 0
			if c.report != "ok client" {
				status = 1
				harness.Contains(t, said, "  But ")
			}
			report := examine(h, status)
			harness.Contains(t, report, c.report)
			entry := h.Run(0, "setup", "client", c.client, "--print").Stdout.String()
			harness.Contains(t, entry, c.entry)
			lacks(t, said+report+entry, secret)
		})
	}
}

func TestAnEntryFindsAConfigThatIsMadeLater(t *testing.T) {
	h := newHome(t)
	h.Run(0, "setup", "client", "codex")
	h.Configure(`language = "en"`)
	harness.Contains(t, examine(h, 0), "ok client codex")
}

func TestDoctorTriesTheTranscriptionServiceWithAVoiceNote(t *testing.T) {
	h := newHome(t)
	h.Configure("[transcribe]", fmt.Sprintf("url = %q", transcribetest.Whisper(t, false).URL))
	harness.Contains(t, examine(h, 1), "fail transcribe", "| start whisper-server with --convert")

	h.Configure("[transcribe]", fmt.Sprintf("url = %q", transcribetest.OpenAI(t).URL), fmt.Sprintf("api_key = %q", transcribetest.Key))
	harness.Contains(t, examine(h, 0), "ok transcribe")
	if printed := h.Run(0, "config", "print").Stdout.String(); strings.Contains(printed, transcribetest.Key) {
		t.Errorf("the key is printed:\n%s", printed)
	}
}

func TestDoctorNamesARejectedEditOnce(t *testing.T) {
	h := newHome(t)
	server := h.Serve()
	h.Configure("[channels.phone]", `type = "telegarm"`)
	server.Stderr.Await("the edited config is not in force")
	report := examine(h, 1)
	harness.Contains(t, report, "warn config: the server goes on with the config that it had")
	if n := strings.Count(report, "is not a type of channel"); n != 1 {
		t.Errorf("the mistake is named %d times:\n%s", n, report)
	}
}
