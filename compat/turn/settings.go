package turn

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/configs"
)

// The commands of turn-mcp-web, and what starts the name of each of its variables.
const (
	Command      = "turn-mcp-web"
	StdioCommand = "turn-mcp-web-stdio"
	prefix       = "TURN_MCP_"
)

// The names of the channels that turn-mcp-web's settings become.
const (
	WebhookChannel  = "turn-webhook"
	telegramChannel = "turn-telegram"
)

// variables hands each variable out once, so that those left over are known to have no effect.
type variables struct {
	*configs.Inherited
	unread map[string]string
}

// ReadSettings translates the TURN_MCP_* variables and the settings file, which outranks them.
// As in turn-mcp-web, a bad number or boolean leaves the default in force.
func ReadSettings(in *configs.Inherited) error {
	v := variables{in, in.Variables(prefix)}
	v.text("HTTP_HOST", configs.ListenHost)
	v.number("HTTP_PORT", configs.ListenPort, 1, 65535)
	if path := v.take("HTTP_PATH"); path != "" {
		v.Set("mcp_path", "/"+strings.Trim(path, "/"), prefix+"HTTP_PATH")
	}
	v.number("HTTP_MAX_BODY_BYTES", "limits.body_bytes", 1024, 50<<20)
	v.number("MAX_CONTEXT_CHARS", "limits.question_chars", 1000, 500_000)
	v.number("MAX_USER_MESSAGE_CHARS", "limits.answer_chars", 1000, 500_000)
	v.number("MAX_CONCURRENT_WAITS_PER_SESSION", "limits.open_waits_per_session", 1, 100)
	v.number("MAX_PENDING_WAITS", "limits.open_waits", 1, 10_000)
	if seconds, ok := v.takeNumber("DEFAULT_TIMEOUT_SECONDS", 0, maxTimeout); ok {
		v.Set("waits.timeout", fmt.Sprint(seconds, "s"), prefix+"DEFAULT_TIMEOUT_SECONDS")
	}
	v.keys()
	v.rateLimit()
	v.telegram()
	file, err := v.settingsFile()
	v.webhook(file)

	delete(v.unread, "URL") // It is for the Python client.
	whyUnused := map[string]string{
		"HISTORY_FILE":           "history is always stored; bring the old file in with `askbridge import FILE`",
		"EVENT_LOG_FILE":         "the event log is always stored; read it with `askbridge export`",
		"WAIT_HISTORY_MAX_ITEMS": "history and events are kept by age; set waits.retention",
		"EVENT_LOG_MAX_ITEMS":    "history and events are kept by age; set waits.retention",
		"TELEGRAM_EVENTS":        "each wait is one Telegram message, which is edited as the wait changes",
		"REINFORCEMENT_SUFFIX":   "replies reach the agent unchanged",
	}
	for _, name := range slices.Sorted(maps.Keys(v.unread)) {
		v.Ignore(prefix+name, cmp.Or(whyUnused[name], "turn-mcp-web has no such variable; check its spelling"))
	}
	return err
}

func (v variables) keys() {
	switch strings.ToLower(v.take("REQUIRE_API_KEY")) {
	case "":
	case "0", "false", "no", "n", "off":
		for _, name := range []string{"API_KEY", "VIEWER_API_KEY"} {
			if v.take(name) != "" {
				v.Ignore(prefix+name, prefix+"REQUIRE_API_KEY turns keys off")
			}
		}
	case "1", "true", "yes", "y", "on":
		v.Set(configs.KeyRequired, true, prefix+"REQUIRE_API_KEY")
	default:
		v.Ignore(prefix+"REQUIRE_API_KEY", "it must be true or false")
	}
	v.text("API_KEY", "api_key")
	v.text("VIEWER_API_KEY", "viewer_key")
}

// rateLimit turns so many requests in a window into as many a minute.
func (v variables) rateLimit() {
	most, hasMost := v.takeNumber("RATE_LIMIT_MAX", 0, 100_000)
	window, hasWindow := v.takeNumber("RATE_LIMIT_WINDOW_SECONDS", 1, 3600)
	place := prefix + "RATE_LIMIT_MAX"
	if !hasMost {
		most, place = 120, prefix+"RATE_LIMIT_WINDOW_SECONDS"
	}
	if window = cmp.Or(window, 60); hasMost || hasWindow {
		v.Set("limits.requests_per_minute", (most*60+window-1)/window, place)
	}
}

func (v variables) telegram() {
	const table = "channels." + telegramChannel + "."
	switch token, chat := v.take("TELEGRAM_BOT_TOKEN"), v.take("TELEGRAM_CHAT_ID"); {
	case token != "" && chat != "":
		v.Set(table+"type", "telegram", "")
		v.Set(table+"token", token, prefix+"TELEGRAM_BOT_TOKEN")
		v.Set(table+"chat_id", chat, prefix+"TELEGRAM_CHAT_ID")
	case token != "":
		v.Ignore(prefix+"TELEGRAM_BOT_TOKEN", "it needs "+prefix+"TELEGRAM_CHAT_ID")
	case chat != "":
		v.Ignore(prefix+"TELEGRAM_CHAT_ID", "it needs "+prefix+"TELEGRAM_BOT_TOKEN")
	}
}

// saved is the settings file.
type saved struct {
	TimeoutEnabled *bool   `json:"timeoutEnabled"`
	TimeoutSeconds *int64  `json:"defaultTimeoutSeconds"`
	WebhookURL     *string `json:"webhookUrl"`
	WebhookEvents  *string `json:"webhookEvents"`

	path string
}

// settingsFile reads the file in which turn-mcp-web keeps what POST /api/settings set, and takes its time-out.
func (v variables) settingsFile() (s saved, err error) {
	path := v.take("SETTINGS_FILE")
	if v.Command == Command || v.Command == StdioCommand {
		path = cmp.Or(path, ".turn-mcp-settings.json")
	}
	var text string
	if path != "" {
		s.path, text, _, err = v.ReadFile(path, prefix+"SETTINGS_FILE")
	}
	switch {
	case strings.TrimSpace(text) == "":
	case json.Unmarshal([]byte(text), &s) != nil:
		v.Ignore(s.path, "it is not the JSON that turn-mcp-web writes")
		return saved{}, nil
	case s.TimeoutEnabled != nil && !*s.TimeoutEnabled:
		v.Set("waits.timeout", "0", s.path)
	case s.TimeoutSeconds != nil && *s.TimeoutSeconds >= 0 && *s.TimeoutSeconds <= maxTimeout:
		v.Set("waits.timeout", fmt.Sprint(*s.TimeoutSeconds, "s"), s.path)
	}
	return s, err
}

// webhook describes the channel even when it has no URL yet, since POST /api/settings may give it one.
func (v variables) webhook(file saved) {
	const table = "channels." + WebhookChannel + "."
	pick := func(name string, fromFile *string) (value, place string) {
		if value = v.take(name); fromFile != nil {
			return strings.TrimSpace(*fromFile), file.path
		}
		return value, prefix + name
	}
	url, urlPlace := pick("WEBHOOK_URL", file.WebhookURL)
	events, eventsPlace := pick("WEBHOOK_EVENTS", file.WebhookEvents)
	secret, format := v.take("WEBHOOK_SECRET"), strings.ToLower(v.take("WEBHOOK_FORMAT"))
	if url+events+secret+format == "" {
		return
	}

	v.Set(table+"type", "webhook", "")
	v.Set(table+"format", "json", "")
	switch format {
	case "":
	case "json", "slack", "discord":
		v.Set(table+"format", format, prefix+"WEBHOOK_FORMAT")
	default:
		v.Ignore(prefix+"WEBHOOK_FORMAT", "it must be json, slack or discord")
	}
	if secret != "" {
		v.Set(table+"secret", secret, prefix+"WEBHOOK_SECRET")
	}
	known, unknown := WebhookEvents(events)
	if len(unknown) > 0 {
		v.Ignore(fmt.Sprintf("%.40q in %s", unknown[0], eventsPlace), "no event has that name, and there is no wildcard")
	}
	if len(known) > 0 {
		v.Set(table+"events", known, eventsPlace)
	}
	if url != "" {
		v.Set(table+"url", url, urlPlace)
	}
	// A filter that matches nothing sends nothing, and not the default.
	if url == "" || len(known) == 0 && len(unknown) > 0 {
		v.Set(table+"enabled", false, "")
	}
}

// WebhookEvents splits a filter, which has commas between its names, into the events that exist and the rest.
func WebhookEvents(filter string) (known, unknown []string) {
	events := []bridge.EventType{
		bridge.EventCreated, bridge.EventExtended, bridge.EventResponded, bridge.EventCanceled,
		bridge.EventTimeout, bridge.EventInterrupted, bridge.EventResolved, bridge.EventBusy, bridge.EventNotified,
	}
	for name := range strings.FieldsSeq(strings.ReplaceAll(filter, ",", " ")) {
		if slices.Contains(events, bridge.EventType(name)) {
			known = append(known, name)
		} else {
			unknown = append(unknown, name)
		}
	}
	return known, unknown
}

// take returns a variable, or "" when it is unset or blank.
func (v variables) take(name string) string {
	defer delete(v.unread, name)
	return v.unread[name]
}

func (v variables) takeNumber(name string, least, most int64) (int64, bool) {
	text := v.take(name)
	n, err := strconv.ParseInt(text, 10, 64)
	if text != "" && (err != nil || n < least || n > most) {
		v.Ignore(prefix+name, fmt.Sprintf("it must be a whole number from %d to %d", least, most))
		return 0, false
	}
	return n, text != ""
}

func (v variables) text(name, key string) {
	if value := v.take(name); value != "" {
		v.Set(key, value, prefix+name)
	}
}

func (v variables) number(name, key string, least, most int64) {
	if n, ok := v.takeNumber(name, least, most); ok {
		v.Set(key, n, prefix+name)
	}
}
