package configs

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/settings"
)

// check tidies the values and returns every rule that they break.
func (c *Config) check() error {
	var errs []error
	need := func(ok bool, key, rule string) {
		if !ok {
			errs = append(errs, c.file.errorAt(key, rule))
		}
	}
	c.PublicURL = strings.TrimRight(c.PublicURL, "/")
	c.DataDir = cmp.Or(c.file.locate("data_dir", c.DataDir), c.from.defaultDataDir())

	port, ok := portOf(c.Listen)
	need(ok, "listen", `must be a host and a port, such as "127.0.0.1:3737"`)
	if c.ReplyListen != "" {
		replyPort, ok := portOf(c.ReplyListen)
		need(ok && (replyPort != port || port == 0), "reply_listen", `must be a host and a port that is not listen's, such as "127.0.0.1:3738"`)
	}
	need(c.PublicURL == "" || isOrigin(c.PublicURL), "public_url", `must be a scheme and a host with no path, such as "https://ask.example.com"`)
	need(c.URL == "" || isOrigin(c.URL), "ASKBRIDGE_URL", "must be a scheme and a host with no path, such as http://127.0.0.1:3737")
	need(filepath.IsAbs(c.DataDir), "data_dir", "must be set, because this user has no home folder")

	var known bool
	c.Language, known = language(c.Language)
	need(known, "language", `must be "en" or "zh"`)
	c.LogLevel = strings.Replace(strings.ToLower(c.LogLevel), "warning", "warn", 1)
	need(new(slog.Level).UnmarshalText([]byte(c.LogLevel)) == nil, "log_level", `must be "debug", "info", "warn" or "error"`)
	c.checkKeys(need)
	c.checkMCPPath(need)
	c.checkNetwork(need)
	c.checkTranscribe(need)
	c.checkAmounts(need)
	c.checkPeople(need)
	c.checkAgents(need)
	c.checkRuleKeys(need)
	return errors.Join(errs...)
}

// checkMCPPath keeps mcp_path a plain path that no other route has.
func (c *Config) checkMCPPath(need func(ok bool, key, rule string)) {
	c.MCPPath = strings.TrimRight(c.MCPPath, "/")
	first, _, _ := strings.Cut(strings.TrimPrefix(c.MCPPath, "/"), "/")
	need(regexp.MustCompile(`^(/[\w-]+)+$`).MatchString(c.MCPPath), "mcp_path", `must be a path of letters, digits, - and _, such as "/mcp"`)
	need(!slices.Contains([]string{"api", "r", "healthz", "metrics", "sse", "assets"}, first),
		"mcp_path", `is a path that the server uses for something else; choose another, such as "/mcp"`)
}

func (c *Config) checkAmounts(need func(ok bool, key, rule string)) {
	countdown := c.Feedback.Countdown
	need(countdown == 0 || countdown >= settings.MinCountdown*time.Second && countdown <= settings.MaxCountdown*time.Second, "feedback.countdown", `must be from "10s" to "1h", or "0" for none`)
	need(c.Feedback.ResubmitPrompt != "", "feedback.resubmit_prompt", "must not be blank; leave it out for the default")
	need(c.Waits.Timeout <= bridge.MaxTimeout, "waits.timeout", `must be at most a year, or "0" for never`)
	need(c.Waits.CallLimit > 0, "waits.call_limit", `must be above 0, such as "45s"`)
	need(c.Waits.Grace > 0, "waits.grace", `must be above 0, such as "10m"`)
	need(c.Limits.OpenWaits >= 0, "limits.open_waits", "must be 0, for no limit, or more")
	need(c.Limits.OpenWaitsPerSession >= 0, "limits.open_waits_per_session", "must be 0, for no limit, or more")
	need(c.Limits.RequestsPerMinute >= 0, "limits.requests_per_minute", "must be 0, for no limit, or more")
	characters := fmt.Sprintf("must be from 1 to %d, or 0 for that most", bridge.MaxText)
	need(c.Limits.QuestionChars >= 0 && c.Limits.QuestionChars <= bridge.MaxText, "limits.question_chars", characters)
	need(c.Limits.AnswerChars >= 0 && c.Limits.AnswerChars <= bridge.MaxText, "limits.answer_chars", characters)
	need(c.Limits.BodyBytes == 0 || c.Limits.BodyBytes >= 1024, "limits.body_bytes", "must be at least 1024, or 0 for the built-in 4 MiB")
}

// CheckServer returns the rules that only a server's settings can break. A client
// may well hold an agent's key and no other.
func (c *Config) CheckServer() error {
	const fix = " needs api_key; set that to a long random secret"
	switch {
	case len(c.APIKey) > 0:
		return errors.Join(c.checkKeyLengths()...)
	case !c.Loopback():
		return c.file.errorAt("listen", "reaches beyond this machine, which"+fix)
	case c.keyRequiredBy != "":
		return errors.New(c.keyRequiredBy + " turns keys on, which" + fix)
	case c.PublicConsoleURL() != "":
		return c.file.errorAt("public_url", "opens the server to others, which"+fix+", or set reply_listen and lead public_url there")
	case len(c.Keys()) > 0:
		return c.file.errorAt(slices.Min(slices.Collect(maps.Keys(c.Keys()))), "turns keys on, which"+fix)
	default:
		return nil
	}
}

func portOf(address string) (_ uint64, ok bool) {
	_, digits, err := net.SplitHostPort(address)
	port, portErr := strconv.ParseUint(digits, 10, 16)
	return port, err == nil && portErr == nil
}

func isOrigin(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "" && strings.EqualFold(text, u.Scheme+"://"+u.Host)
}

// language reduces a tag such as "zh-CN" to one that cards are written in.
func language(tag string) (string, bool) {
	base, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(tag), "_", "-"), "-")
	return base, base == "en" || base == "zh"
}

const maxName = 40

// isName reports whether name is 1 to maxName characters, each a letter, a digit or one of marks.
// A regexp would copy Unicode's tables for each position: 1.5 MB whenever a command starts.
func isName(name, marks string) bool {
	foreign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !strings.ContainsRune(marks, r)
	}
	return name != "" && utf8.RuneCountInString(name) <= maxName && !strings.ContainsFunc(name, foreign)
}
