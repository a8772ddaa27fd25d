package configs_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestAPlaceholderIsNeverTakenForASecret(t *testing.T) {
	for _, place := range []string{
		"api_key = '%s'", "agent_key = ' %s '", "redis_url = 'redis://:%s@localhost'", "[people.ann]\napi_key = '%s'",
		"[agents.ci]\nproject = 'p'\nkey = '%s'", "[channels.phone]\ntype = 'telegram'\ntoken = '%s'",
		"[channels.phone]\ntype = 'telegram'\nproxy = 'http://me:%s@localhost'",
	} {
		for _, value := range []string{"${ASK_KEY}", "${ASK_KEY:-x}", "$ASK_KEY", "$ask_key", "%ASK_KEY%", "{{ ASK_KEY }}", "${{ secrets.ASK_KEY }}", "$env:ASK_KEY", "$(cat ASK_KEY)"} {
			text := fmt.Sprintf(place, value)
			_, _, err := newMachine(t, "ASK_KEY="+secret).config(text).read()
			if message := fmt.Sprint(err); !strings.Contains(message, `"env:NAME"`) || !strings.Contains(message, "config.toml:") || strings.Contains(message, "ASK_KEY") {
				t.Errorf("%q: %v", text, err)
			}
		}
	}
	for _, variable := range []string{"ASKBRIDGE_API_KEY", "TURN_MCP_API_KEY"} {
		if _, _, err := newMachine(t, variable+"=${ASK_KEY}").read(); !strings.Contains(fmt.Sprint(err), variable+": api_key has a placeholder") {
			t.Errorf("%s: %v", variable, err)
		}
	}
}

func TestASecretMayHaveTheSignsOfAPlaceholder(t *testing.T) {
	for written, want := range map[string]string{
		"pa$word": "", "$2b$10$abc": "", "100%sure%": "", "https://x.test/%E4%B8%AD/%C3%A9?k=%AB": "", "{a}": "", "env:ODD": "${really}",
	} {
		if want == "" {
			want = written
		}
		cfg, _, err := newMachine(t, "ODD=${really}").config("api_key = '" + written + "'").read()
		if err != nil || cfg.APIKey.First() != want {
			t.Errorf("%s: %v", written, err)
		}
	}
}

func TestAShortKeyIsRefusedWhereOthersCanReachTheServer(t *testing.T) {
	const short, long = "'fifteen-letters'\n", "'sixteen--letters'\n"
	for text, refused := range map[string]string{
		"api_key = " + short:                                                                 "",
		"api_key = " + long + "listen = '0.0.0.0:3737'":                                      "",
		"api_key = " + short + "public_url = 'http://localhost:3737'":                        "",
		"api_key = " + short + "listen = '0.0.0.0:3737'":                                     "config.toml:1: api_key",
		"api_key = " + short + "public_url = 'https://ask.example.com'":                      "api_key",
		"api_key = " + short + "[network]\ntrusted_hosts = ['ask.lan']":                      "api_key",
		"api_key = " + long + "listen = ':3737'\nviewer_key = " + short:                      "viewer_key",
		"api_key = " + long + "listen = ':3737'\n[people.ann]\napi_key = " + short:           "people.ann.api_key",
		"api_key = " + long + "listen = ':3737'\n[agents.ci]\nproject = 'p'\nkey = " + short: "agents.ci.key",
	} {
		cfg, _, err := newMachine(t).config(text).read()
		if err == nil {
			err = cfg.CheckServer()
		}
		if message := fmt.Sprint(err); (err == nil) != (refused == "") || err != nil && !strings.Contains(message, refused+" has under 16") || strings.Contains(message, "letters") {
			t.Errorf("%q: %v", text, err)
		}
	}

	cfg, _, err := newMachine(t, "TURN_MCP_HTTP_HOST=0.0.0.0", "TURN_MCP_API_KEY=hush").read()
	if err != nil || cfg.CheckServer() != nil || !strings.Contains(fmt.Sprint(cfg.Warnings), "TURN_MCP_API_KEY: api_key has under 16") {
		t.Errorf("turn-mcp-web's short key must work, with a warning: %v", err)
	}
}

func TestAPlaceholderIsRefusedInANewChannelButNotInAStoredOne(t *testing.T) {
	cfg, types := newMachine(t).load(), []string{"telegram"}
	for _, value := range []string{"${TOKEN}", "$TOKEN", "env:TOKEN", "file:token.txt"} {
		keys := fmt.Appendf(nil, `{"type": "telegram", "token": %q}`, value)
		var own chat
		c, err := cfg.NewChannel("phone", keys, types)
		if err == nil {
			err = c.Decode(&own)
		}
		if !strings.Contains(fmt.Sprint(err), "channels.phone.token has a placeholder") {
			t.Errorf("%s in a new channel: %v", value, err)
		}
		if c, err = cfg.StoredChannel("phone", keys, types); err != nil || c.Decode(&own) != nil || own.Token != value {
			t.Errorf("%s in a stored channel gives %q, %v", value, own.Token, err)
		}
	}
}
