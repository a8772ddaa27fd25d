package configs_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func asAIIA(t *testing.T, name, text string, env ...string) *machine {
	m := newMachine(t, env...).write("ai-intervention-agent/"+name, text)
	m.from.Command = "ai-intervention-agent"
	return m
}

func TestAIIAConfigIsReadInEachOfItsForms(t *testing.T) {
	const clean = "[web_ui]\nport = 9000\n[feedback]\nfrontend_countdown = 60\nprompt_suffix = \"\\n继续\"\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	const object = `{"web_ui": {"port": 9000}, "feedback": {"frontend_countdown": 60, "prompt_suffix": "\n继续"}`
	for name, file := range map[string][2]string{
		"TOML":           {"config.toml", clean},
		"UTF-16":         {"config.toml", utf16},
		"BOM and CRLF":   {"config.toml", "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n")},
		"quoted numbers": {"config.toml", strings.NewReplacer("9000", `"9000"`, "60", `" 60"`).Replace(clean)},
		"an older key":   {"config.toml", strings.Replace(clean, "frontend_countdown", "auto_resubmit_timeout", 1)},
		"unknown keys":   {"config.toml", clean + "later = 1\n[plugins]\n"},
		"JSON":           {"config.json", object + "}"},
		"JSONC":          {"config.jsonc", "// mine\n" + object + ",}"},
	} {
		t.Run(name, func(t *testing.T) {
			cfg := asAIIA(t, file[0], file[1]).load()
			equal(t, "listen", cfg.Listen, "127.0.0.1:9000")
			equal(t, "countdown", cfg.Feedback.Countdown, time.Minute)
			equal(t, "suffix", cfg.Feedback.PromptSuffix, "\n继续")
		})
	}
}

func TestAIIAConfigIsLeftAloneUnderOurOwnName(t *testing.T) {
	m := asAIIA(t, "config.toml", "[web_ui]\nport = 9000")
	m.from.Command = ""
	equal(t, "listen", m.load().Listen, "127.0.0.1:3737")
}

func TestAIIABindsBeyondLoopbackOnlyWithAKey(t *testing.T) {
	const file = "[web_ui]\nexternal_base_url = 'https://ask.test/'\n[network_security]\nbind_interface = '0.0.0.0'\n"
	cfg := asAIIA(t, "config.toml", file+"api_token = 'short'").load()
	equal(t, "with no key", cfg.Listen+cfg.PublicURL+cfg.APIKey.First(), "127.0.0.1:8080")
	equal(t, "its check", cfg.CheckServer(), nil)
	equal(t, "its warnings", len(cfg.Warnings), 3)

	for _, m := range []*machine{
		asAIIA(t, "config.toml", file+"api_token = 'env:sixteen-chars'"),
		asAIIA(t, "config.toml", file, "ASKBRIDGE_API_KEY=env"),
	} {
		m.from.Environ = append(m.from.Environ, "sixteen-chars=wrong")
		cfg = m.load()
		equal(t, "with a key", cfg.Listen+" "+cfg.PublicURL, "0.0.0.0:8080 https://ask.test")
		equal(t, "the key, taken as written", cfg.APIKey.First()[:3], "env")
		equal(t, "announced", cfg.Announced(), true)
		equal(t, "allowed", fmt.Sprint(cfg.Network.AllowedNetworks), "[127.0.0.0/8 ::1/128 192.168.0.0/16 10.0.0.0/8 172.16.0.0/12]")
	}
}

func TestAIIAListThatAllowsNobodyDoesNotAllowEverybody(t *testing.T) {
	for _, list := range []string{"[]", "['lan']"} {
		cfg := asAIIA(t, "config.toml", "[network_security]\nallowed_networks = "+list).load()
		equal(t, list, fmt.Sprint(cfg.Network.AllowedNetworks), "[127.0.0.0/8 ::1/128]")
	}
}

func TestAIIANumbersAreBroughtIntoRange(t *testing.T) {
	for written, want := range map[string]time.Duration{"0": 0, "-4": 0, "3": 10 * time.Second, "1e9": time.Hour, "nan": 4 * time.Minute, "'soon'": 4 * time.Minute} {
		equal(t, written, asAIIA(t, "config.toml", "[feedback]\nfrontend_countdown = "+written).load().Feedback.Countdown, want)
	}
}

func TestBrokenAIIAConfigIsNamedWithItsLine(t *testing.T) {
	_, _, err := asAIIA(t, "config.toml", "[notification]\nbark_device_key = "+secret).read()
	if err == nil || !strings.Contains(err.Error(), "config.toml:2:") || strings.Contains(err.Error(), "s3cr3t") {
		t.Fatalf("got %v", err)
	}
}

func TestOwnTableCompletesAnInheritedChannel(t *testing.T) {
	cfg := newMachine(t, "TURN_MCP_TELEGRAM_BOT_TOKEN="+secret, "TURN_MCP_TELEGRAM_CHAT_ID=-5").
		config("[Channels.turn-telegram]\nallow = [7, 8]\nChat-ID = -6").load()
	equal(t, "token", cfg.ChannelText("turn-telegram", "token"), secret)
	equal(t, "allow", cfg.ChannelText("turn-telegram", "allow"), "7,8")
	equal(t, "chat_id", cfg.ChannelText("turn-telegram", "chat_id"), "-6")
}

func TestTurnSettingsFileOutranksItsVariables(t *testing.T) {
	m := newMachine(t, "TURN_MCP_DEFAULT_TIMEOUT_SECONDS=30", "TURN_MCP_WEBHOOK_URL=http://127.0.0.1:1/old").
		write("saved.json", "\ufeff"+`{"timeoutEnabled": true, "defaultTimeoutSeconds": 90, "webhookUrl": "http://127.0.0.1:1/new"}`)
	m.from.Environ = append(m.from.Environ, "TURN_MCP_SETTINGS_FILE="+filepath.Join(m.dir, "saved.json"))
	cfg := m.load()
	equal(t, "timeout", cfg.Waits.Timeout, 90*time.Second)
	equal(t, "url", cfg.ChannelText("turn-webhook", "url"), "http://127.0.0.1:1/new")
}
