package turn

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/askbridge/askbridge/internal/settings"
)

// The commands of turn-mcp-web, and what starts the name of each of its variables.
const (
	Command      = "turn-mcp-web"
	StdioCommand = "turn-mcp-web-stdio"
	Prefix       = "TURN_MCP_"
)

// The names of the channels that turn-mcp-web's settings become.
const (
	WebhookChannel  = "turn-webhook"
	telegramChannel = "turn-telegram"
)

// variables hands each variable out once, so that those left over are known to have no effect.
type variables struct {
	settings.Inherited
	unread map[string]string
}

// Settings translates the TURN_MCP_* variables, given without their prefix, and the text
// of the settings file, which outranks them. As in turn-mcp-web, a bad number or
// boolean leaves the default in force.
func Settings(env map[string]string, path, text string) settings.Inherited {
	v := &variables{unread: maps.Clone(env)}
	v.text("HTTP_HOST", settings.ListenHost)
	v.number("HTTP_PORT", settings.ListenPort, 1, 65535)
	if path, ok := v.take("HTTP_PATH"); ok {
		v.Set("mcp_path", "/"+strings.Trim(path, "/"), Prefix+"HTTP_PATH")
	}
	v.number("HTTP_MAX_BODY_BYTES", "limits.body_bytes", 1024, 50<<20)
	v.number("MAX_CONTEXT_CHARS", "limits.question_chars", 1000, 500_000)
	v.number("MAX_USER_MESSAGE_CHARS", "limits.answer_chars", 1000, 500_000)
	v.number("MAX_CONCURRENT_WAITS_PER_SESSION", "limits.open_waits_per_session", 1, 100)
	v.number("MAX_PENDING_WAITS", "limits.open_waits", 1, 10_000)
	if seconds, ok := v.takeNumber("DEFAULT_TIMEOUT_SECONDS", 0, maxTimeout); ok {
		v.Set("waits.timeout", fmt.Sprint(seconds, "s"), Prefix+"DEFAULT_TIMEOUT_SECONDS")
	}
	v.keys()
	v.rateLimit()
	v.telegram()
	v.webhook(v.settingsFile(path, text))

	// These two are read elsewhere: by the Python client, and by whoever found the settings file.
	delete(v.unread, "URL")
	delete(v.unread, "SETTINGS_FILE")
	for _, name := range slices.Sorted(maps.Keys(v.unread)) {
		v.Ignore(Prefix+name, whyUnused(name))
	}
	return v.Inherited
}

func whyUnused(name string) string {
	switch name {
	case "HISTORY_FILE":
		return "history is always stored; bring the old file in with `askbridge import FILE`"
	case "EVENT_LOG_FILE":
		return "the event log is always stored; read it with `askbridge export`"
	case "WAIT_HISTORY_MAX_ITEMS", "EVENT_LOG_MAX_ITEMS":
		return "history and events are kept by age; set waits.retention"
	case "TELEGRAM_EVENTS":
		return "each wait is one Telegram message, which is edited as the wait changes"
	case "REINFORCEMENT_SUFFIX":
		return "replies reach the agent unchanged"
	default:
		return "turn-mcp-web has no such variable; check its spelling"
	}
}

func (v *variables) keys() {
	text, given := v.take("REQUIRE_API_KEY")
	switch text = strings.ToLower(text); {
	case slices.Contains([]string{"0", "false", "no", "n", "off"}, text):
		for _, name := range []string{"API_KEY", "VIEWER_API_KEY"} {
			if _, ok := v.take(name); ok {
				v.Ignore(Prefix+name, Prefix+"REQUIRE_API_KEY turns keys off")
			}
		}
	case slices.Contains([]string{"1", "true", "yes", "y", "on"}, text):
		v.Set(settings.KeyRequired, true, Prefix+"REQUIRE_API_KEY")
	case given:
		v.Ignore(Prefix+"REQUIRE_API_KEY", "it must be true or false")
	}
	v.text("API_KEY", "api_key")
	v.text("VIEWER_API_KEY", "viewer_key")
}

// rateLimit turns so many requests in a window into as many a minute.
func (v *variables) rateLimit() {
	most, hasMost := v.takeNumber("RATE_LIMIT_MAX", 0, 100_000)
	window, hasWindow := v.takeNumber("RATE_LIMIT_WINDOW_SECONDS", 1, 3600)
	place := Prefix + "RATE_LIMIT_MAX"
	if !hasMost {
		most, place = 120, Prefix+"RATE_LIMIT_WINDOW_SECONDS"
	}
	if window = cmp.Or(window, 60); hasMost || hasWindow {
		v.Set("limits.requests_per_minute", (most*60+window-1)/window, place)
	}
}

func (v *variables) telegram() {
	const table = "channels." + telegramChannel + "."
	token, hasToken := v.take("TELEGRAM_BOT_TOKEN")
	chat, hasChat := v.take("TELEGRAM_CHAT_ID")
	switch {
	case hasToken && hasChat:
		v.Set(table+"type", "telegram", "")
		v.Set(table+"token", token, Prefix+"TELEGRAM_BOT_TOKEN")
		v.Set(table+"chat_id", chat, Prefix+"TELEGRAM_CHAT_ID")
	case hasToken:
		v.Ignore(Prefix+"TELEGRAM_BOT_TOKEN", "it needs "+Prefix+"TELEGRAM_CHAT_ID")
	case hasChat:
		v.Ignore(Prefix+"TELEGRAM_CHAT_ID", "it needs "+Prefix+"TELEGRAM_BOT_TOKEN")
	}
}

func (v *variables) take(name string) (string, bool) {
	value, ok := v.unread[name]
	delete(v.unread, name)
	return value, ok
}

func (v *variables) takeNumber(name string, least, most int64) (int64, bool) {
	text, ok := v.take(name)
	n, err := strconv.ParseInt(text, 10, 64)
	if ok && (err != nil || n < least || n > most) {
		v.Ignore(Prefix+name, fmt.Sprintf("it must be a whole number from %d to %d", least, most))
		return 0, false
	}
	return n, ok
}

func (v *variables) text(name, key string) {
	if value, ok := v.take(name); ok {
		v.Set(key, value, Prefix+name)
	}
}

func (v *variables) number(name, key string, least, most int64) {
	if n, ok := v.takeNumber(name, least, most); ok {
		v.Set(key, n, Prefix+name)
	}
}
