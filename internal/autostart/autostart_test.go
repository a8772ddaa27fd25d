package autostart

import (
	"os"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/agents"
	"github.com/askbridge/askbridge/configs"
)

func TestTheUnitQuotesItsCommandAndStartsWithTheSession(t *testing.T) {
	got := unit("/my tools/100%/askbridge", []string{"serve", "--config", `/$a/"b"/{{c`})
	for _, want := range []string{`ExecStart="/my tools/100%%/askbridge" "serve" "--config" "/$$a/\"b\"/\x7b\x7bc"` + "\n", "WantedBy=default.target"} {
		if !strings.Contains(got, want) {
			t.Errorf("want %s in:\n%s", want, got)
		}
	}
}

func TestWindowsGetsOneStartupScript(t *testing.T) {
	dir := t.TempDir()
	login, err := New(agents.Machine{OS: "windows", Getenv: func(string) string { return dir }, Program: `C:\100% mine\askbridge.exe`, Config: &configs.Config{DataDir: dir}})
	if err != nil || login.Install(t.Context()) != nil || login.Install(t.Context()) != nil {
		t.Fatalf("it was not installed twice: %v", err)
	}
	if text, _ := os.ReadFile(login.Path); !strings.HasSuffix(string(text), `/min "C:\100%% mine\askbridge.exe" "serve"`+"\r\n") {
		t.Errorf("the script is %q", text)
	}
	if err := login.Remove(); err != nil || login.Installed() {
		t.Errorf("it is still there: %v", err)
	}
}
