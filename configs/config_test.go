package configs_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/server"
)

const secret = "123456:s3cr3tT0ken"

// machine is a home folder and an environment.
type machine struct {
	t    *testing.T
	dir  string
	from configs.Sources
}

func newMachine(t *testing.T, env ...string) *machine {
	m := &machine{t: t, dir: t.TempDir()}
	m.from.Environ = append([]string{"HOME=" + m.dir, "USERPROFILE=" + m.dir, "XDG_CONFIG_HOME=" + m.dir}, env...)
	m.from.Inherit = server.Inherit
	m.from.Chats = map[string]configs.ChatType{"telegram": {CheckAccount: func(string) error { return nil }}}
	m.from.Getenv = func(name string) string { return m.from.Variables("")[name] }
	return m
}

func (m *machine) write(name, text string) *machine {
	path := filepath.Join(m.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		m.t.Fatal(err)
	}
	return m
}

func (m *machine) config(text string) *machine { return m.write("askbridge/config.toml", text) }

// chat has the keys of a channel's own type.
type chat struct {
	Token  string  `toml:"token" secret:"true"`
	ChatID int64   `toml:"chat_id"`
	Allow  []int64 `toml:"allow"`
}

// read loads the config, and its channel "phone" if it has one.
func (m *machine) read() (*configs.Config, chat, error) {
	var phone chat
	cfg, err := configs.Load(m.from)
	if err != nil {
		return nil, phone, err
	}
	channels, err := cfg.ReadChannels([]string{"bark", "desktop", "telegram", "webhook"})
	for _, c := range channels {
		if err == nil && c.Name == "phone" {
			err = c.Decode(&phone)
		}
	}
	return cfg, phone, err
}

func (m *machine) load() *configs.Config {
	m.t.Helper()
	cfg, _, err := m.read()
	if err != nil {
		m.t.Fatal(err)
	}
	return cfg
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %#v, want %#v", what, got, want)
	}
}

func TestAFileAsPeopleSaveItReadsAsTheCleanOne(t *testing.T) {
	const clean = "[waits]\ntimeout = \"2h\"\n[channels.phone]\ntype = \"telegram\"\ntoken = \"" + secret + "\"\nchat_id = 1001\nallow = [7]\n"
	swap := func(from, to string) string { return strings.Replace(clean, from, to, 1) }
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
		return text
	}
	for name, text := range map[string]string{
		"clean":                     clean,
		"byte-order mark":           "\ufeff" + clean,
		"CRLF":                      strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16 from Notepad":       utf16(unicode.LittleEndian),
		"big-endian UTF-16":         utf16(unicode.BigEndian),
		"quoted chat_id":            swap("1001", `"1001"`),
		"token with a newline":      swap(secret, secret+`\n`),
		"capitals":                  swap(`type = "telegram"`, `Type = "Telegram"`),
		"capital table":             swap("[waits]", "[Waits]"),
		"hyphen":                    swap("chat_id", "chat-id"),
		"one id for a list":         swap("[7]", `"7"`),
		"time with a space":         swap("2h", "2 H"),
		"token in a variable":       swap(secret, "env:BOT_TOKEN"),
		"token in a file beside it": swap(secret, "file:token.txt"),
		"token in the home folder":  swap(secret, "file:~/askbridge/token.txt"),
	} {
		t.Run(name, func(t *testing.T) {
			cfg, phone, err := newMachine(t, "BOT_TOKEN="+secret+"\n").write("askbridge/token.txt", "\ufeff"+secret+"\r\n").config(text).read()
			if err != nil {
				t.Fatal(err)
			}
			equal(t, "timeout", cfg.Waits.Timeout, 2*time.Hour)
			if phone.Token != secret || phone.ChatID != 1001 || len(phone.Allow) != 1 || phone.Allow[0] != 7 {
				t.Errorf("the channel is %+v", phone)
			}
		})
	}
}

func TestFlagOutranksEnvironmentOutranksFileOutranksDefault(t *testing.T) {
	m := newMachine(t)
	equal(t, "the default", m.load().Listen, "127.0.0.1:3737")
	m.from.Environ = append(m.from.Environ, "TURN_MCP_HTTP_PORT=4")
	equal(t, "from a replaced tool", m.load().Listen, "127.0.0.1:4")
	equal(t, "from the file", m.config(`Listen = "127.0.0.1:3"`).load().Listen, "127.0.0.1:3")
	m.from.Environ = append(m.from.Environ, "ASKBRIDGE_LISTEN=127.0.0.1:2")
	equal(t, "from the environment", m.load().Listen, "127.0.0.1:2")
	m.from.Flags = map[string]string{"listen": "127.0.0.1:1"}
	equal(t, "from the flag", m.load().Listen, "127.0.0.1:1")
	equal(t, "its place", m.load().Place("listen"), "--listen")
}

func TestAMistakeIsNamedWithItsLineAndNoValue(t *testing.T) {
	const phone = "[channels.phone]\ntype = \"telegram\"\n"
	for text, want := range map[string]string{
		"\napi_kye = 'VALUE'":                                     "config.toml:2: api_kye is not a key here; did you mean api_key?",
		"[waits]\n\ntimout = 'VALUE'":                             "config.toml:3: waits.timout is not a key here; did you mean timeout?",
		"[people.ann]\ntelegrm = 'VALUE'":                         "config.toml:2: people.ann.telegrm is not a key here; did you mean telegram?",
		"[people.ann]\nrole = 'operater'":                         "config.toml:2: people.ann.role is not a role; did you mean operator?",
		"[people.ann]\nquiet_hours = 'VALUE'":                     "config.toml:2: people.ann.quiet_hours must be two different times",
		"[people.ann]\ntime_zone = 'VALUE'":                       "config.toml:2: people.ann.time_zone must be a zone's name",
		"[people.ann]\ncover = 'Ann'":                             "config.toml:2: people.ann.cover is the person themselves",
		"[people.ann]\ncover_after = '5m'":                        "config.toml:2: people.ann.cover_after needs cover",
		"[people.ann]\n[people.Ann]":                              "people.ann differs from Ann only in letter case",
		"[people.ann]\nTelegram = 1\n[people.bo]\ntelegram = '1'": "is another person's id too",
		"[networks]":                                    "config.toml:1: networks is not a key here; did you mean network?",
		phone + "tokn = 'VALUE'":                        "config.toml:3: channels.phone.tokn is not a key here; did you mean token?",
		phone + "chat_id = 'VALUE'":                     "config.toml:3: channels.phone.chat_id must be a whole number",
		phone + "proxy = 'VALUE'":                       "config.toml:3: channels.phone.proxy must be a URL",
		"[channels.phone]\ntype = 'telegrm'":            "config.toml:2: channels.phone.type is not a type of channel; did you mean telegram?",
		"\napi_key =\u00a0'VALUE'":                      "no-break",
		"api_key = 'VALUE'\rlisten = ''":                "end in CR alone",
		"```toml\napi_key = 'VALUE'\n```":               "remove the ``` lines",
		"a\x00=\x001\x00":                               "UTF-16 with no byte-order mark",
		"api_key = VALUE":                               "config.toml:1:",
		"api_key = “VALUE”":                             "straight quotes",
		"api_key = 123456123456123456123456":            "config.toml:1:",
		"api_key = 'VALUE'\nAPI_KEY = 'VALUE'":          "api_key is set twice",
		"api_key = 'VALUE'\nagent_key = 'VALUE'":        "must differ from the other keys",
		"api_key = 'env:UNSET'":                         "config.toml:1: api_key names the variable UNSET, which is not set",
		"api_key = 'env:VALUE'":                         "which is not set",
		"api_key = 'file:missing.txt'":                  "config.toml:1: api_key names a file that cannot be read",
		"listen = 'VALUE'":                              "config.toml:1: listen must be a host and a port",
		"public_url = 'https://a.test/VALUE'":           "public_url must be a scheme and a host",
		"[waits]\ntimeout = 600":                        "config.toml:2: waits.timeout must be a length of time with its unit",
		"mcp_path = 'VALUE'":                            "mcp_path must be a path",
		"mcp_path = '/{x}'":                             "mcp_path must be a path",
		"mcp_path = '/'":                                "mcp_path must be a path",
		"mcp_path = '/api/waits'":                       "mcp_path is a path that the server uses",
		"[feedback]\ncountdown = '5s'":                  "config.toml:2: feedback.countdown must be from",
		"[feedback]\nresubmit_prompt = ' '":             "feedback.resubmit_prompt must not be blank",
		"[limits]\nanswer_chars = -1":                   "limits.answer_chars must be from 1",
		"[limits]\nquestion_chars = 1000001":            "limits.question_chars must be from 1",
		"[limits]\nbody_bytes = 4":                      "limits.body_bytes must be at least 1024",
		"[network]\nallowed_networks = ['VALUE']":       "config.toml:2: network.allowed_networks must hold only addresses",
		"[network]\nblocked_networks = ['10.0.0.0/99']": "network.blocked_networks must hold only addresses",
		"[network]\ntrusted_proxies = ['proxy.lan']":    "network.trusted_proxies must hold only addresses",
		"[network]\ntrusted_hosts = ['*.lan']":          "network.trusted_hosts must hold only host names",
		"[network]\ntrusted_hosts = ['https://a.lan']":  "network.trusted_hosts must hold only host names",
	} {
		_, _, err := newMachine(t).config(strings.ReplaceAll(text, "VALUE", secret)).read()
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "123456:") || strings.Contains(err.Error(), "123456123456") {
			t.Errorf("%q gives %v, want %q and no value", text, err, want)
		}
	}
}

func TestPromptSuffixKeepsItsBlanks(t *testing.T) {
	for written, want := range map[string]string{`"\nGo on. "`: "\nGo on. ", `""`: "", `"env:SUFFIX"`: "Go on."} {
		cfg := newMachine(t, "SUFFIX=Go on.").config("[feedback]\nprompt_suffix = " + written).load()
		equal(t, written, cfg.Feedback.PromptSuffix, want)
	}
}

func TestMDNSNamesTheServerOnlyBeyondLoopback(t *testing.T) {
	const table = "\n[network]\nmdns = true\nmdns_hostname = 'Desk'"
	cfg := newMachine(t).config("listen = '0.0.0.0:4000'" + table).load()
	equal(t, "public_url", cfg.PublicURL, "http://desk.local:4000")
	cfg = newMachine(t).config(table).load()
	equal(t, "announced on loopback", cfg.Announced(), false)
	equal(t, "public_url on loopback", cfg.PublicURL, "")
}
