package aiia

import (
	"maps"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/askbridge/askbridge/configs"
)

// PrintedConfig returns what --print-config prints.
func PrintedConfig(cfg *configs.Config) any {
	file, _ := readConfig(configs.NewInherited(cfg.Sources())) // Loading cfg has checked the file and the address.
	host, portText, _ := net.SplitHostPort(cfg.Listen)
	port, _ := strconv.Atoi(portText)
	sections := map[string]map[string]any{
		"web_ui":       {"host": "127.0.0.1", "port": defaultPort, "language": "auto", "log_level": "WARNING", "external_base_url": ""},
		"mdns":         {"enabled": "auto", "hostname": "ai.local", "service_name": "AI Intervention Agent"},
		"feedback":     {"backend_max_wait": 600},
		"notification": {"enabled": true, "bark_enabled": false, "bark_url": "", "bark_device_key": "", "bark_icon": ""},
	}
	for name, section := range sections {
		written, _ := file.sections[name].(map[string]any)
		maps.Copy(section, written)
		redact(section)
	}
	maps.Copy(sections["feedback"], map[string]any{
		"frontend_countdown": int(cfg.Feedback.Countdown.Seconds()), "resubmit_prompt": cfg.Feedback.ResubmitPrompt, "prompt_suffix": cfg.Feedback.PromptSuffix,
	})

	web, overrides := maps.Clone(sections["web_ui"]), map[string]any{}
	web["host"], web["port"] = host, port
	for _, name := range []string{"WEB_UI_HOST", "WEB_UI_PORT", "WEB_UI_LANGUAGE"} {
		if value, set := file.env[name]; set {
			overrides[variablePrefix+name] = value
		}
	}
	if language, set := file.env["WEB_UI_LANGUAGE"]; set {
		web["language"] = language
	}
	return map[string]any{
		"config_file_path": file.path, "using_defaults": file.sections == nil, "web_ui": web, "sections": sections, "env_overrides": overrides,
	}
}

// redact replaces each secret in value, however deep.
func redact(value any) {
	switch v := value.(type) {
	case map[string]any:
		for key, item := range v {
			if redact(item); isSecretSetting(key, item) {
				v[key] = "***REDACTED***"
			}
		}
	case []any:
		for _, item := range v {
			redact(item)
		}
	}
}

func isSecretSetting(key string, value any) bool {
	key = strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(key))
	if text, _ := value.(string); key == "barkurl" {
		// The URL that the app shows has the device key in its path.
		u, err := url.Parse(strings.TrimSpace(text))
		return err != nil || u.User != nil || u.RawQuery != "" || !slices.Contains([]string{"", "push"}, strings.Trim(u.Path, "/"))
	}
	return slices.ContainsFunc([]string{
		"devicekey", "apikey", "token", "password", "passwd", "secret", "privatekey", "webhookurl", "sessionkey", "credential",
	}, func(word string) bool { return strings.Contains(key, word) })
}
