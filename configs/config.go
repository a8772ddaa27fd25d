// Package configs loads and checks askbridge's settings: flags, the environment, the config file and
// the defaults, in that order of rank. It also holds the example files. It knows no type of channel:
// each type decodes its own keys from a [Channel] when it is opened.
package configs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/internal/netaddr"
)

// Config is every setting, after flags, the environment, the file and the defaults.
type Config struct {
	Listen    string `toml:"listen"`
	PublicURL string `toml:"public_url"`
	// ReplyListen serves reply links and nothing else. When it is set, PublicURL leads there.
	ReplyListen string `toml:"reply_listen"`
	DataDir     string `toml:"data_dir"`
	RedisURL    string `toml:"redis_url" secret:"true"`
	APIKey      Keys   `toml:"api_key" secret:"true"`
	ViewerKey   Keys   `toml:"viewer_key" secret:"true"`
	AgentKey    Keys   `toml:"agent_key" secret:"true"`
	AuditorKey  Keys   `toml:"auditor_key" secret:"true"`
	Language    string `toml:"language"`
	LogLevel    string `toml:"log_level"`
	MCPPath     string `toml:"mcp_path"`

	Feedback   Feedback          `toml:"feedback"`
	Waits      Waits             `toml:"waits"`
	Limits     Limits            `toml:"limits"`
	Network    Network           `toml:"network"`
	Transcribe Transcribe        `toml:"transcribe"`
	Channels   map[string]Table  `toml:"channels"`
	People     map[string]Person `toml:"people"`
	Agents     map[string]Agent  `toml:"agents"`
	Rules      []Rule            `toml:"rules"`

	// URL points clients at a server elsewhere. It comes from ASKBRIDGE_URL, or else from Joined, which is usually nil.
	URL    string
	Joined *Joined
	// Path is the file that was read, or would be, and Found says whether it exists.
	Path  string
	Found bool
	// Files holds the bytes of that file, of other tools' that were read and of a server's key files, by path. A missing one is empty.
	Files map[string]string

	// ServerEnv holds the variables that lead a server in another working directory to the same files.
	ServerEnv []string
	// Warnings name the settings of other tools that have no effect.
	Warnings []string

	from          Sources
	file          *source
	root          Table
	keyRequiredBy string
	team          team
}

// Waits is the [waits] table.
type Waits struct {
	Timeout   time.Duration `toml:"timeout"`
	CallLimit time.Duration `toml:"call_limit"`
	Grace     time.Duration `toml:"grace"`
	Retention time.Duration `toml:"retention"`
}

// Feedback is the [feedback] table, for the interactive_feedback tool.
type Feedback struct {
	// Countdown of zero is off.
	Countdown      time.Duration `toml:"countdown"`
	ResubmitPrompt string        `toml:"resubmit_prompt"`
	PromptSuffix   string        `toml:"prompt_suffix" verbatim:"true"`
}

// Limits is the [limits] table. Zero turns a limit off.
type Limits struct {
	OpenWaits           int `toml:"open_waits"`
	OpenWaitsPerSession int `toml:"open_waits_per_session"`
	RequestsPerMinute   int `toml:"requests_per_minute"`
	// QuestionChars, AnswerChars and BodyBytes lower the built-in limits, which zero keeps.
	QuestionChars int `toml:"question_chars"`
	AnswerChars   int `toml:"answer_chars"`
	BodyBytes     int `toml:"body_bytes"`
}

func defaults() Config {
	return Config{
		Listen: "127.0.0.1:3737", Language: "en", LogLevel: "info", MCPPath: "/mcp",
		Feedback:   Feedback{Countdown: 240 * time.Second, ResubmitPrompt: "请立即调用 interactive_feedback 工具", PromptSuffix: "\n请积极调用 interactive_feedback 工具"},
		Waits:      Waits{Timeout: 24 * time.Hour, CallLimit: 45 * time.Second, Grace: 10 * time.Minute, Retention: 720 * time.Hour},
		Limits:     Limits{OpenWaits: 10_000, OpenWaitsPerSession: 100, RequestsPerMinute: 600},
		Transcribe: Transcribe{Model: "whisper-1"},
		Network:    Network{MDNSHostname: "askbridge.local", MDNSName: "askbridge"},
	}
}

// Sources says where settings come from.
type Sources struct {
	// Path is the --config flag, and Flags holds other flags by their top-level key.
	Path   string
	Flags  map[string]string
	Getenv func(string) string
	// Inherit, if set, reads the settings of other programs. Environ lists the environment for it.
	Inherit func(*Inherited) error
	Environ []string
	// Chats has, by name, each type of channel on which people have an id.
	Chats map[string]ChatType
	// Client leaves out the people, rules, agents and [transcribe], whose keys only the server should need.
	Client bool
	// Command is the other program's name when askbridge is run under one, and else empty.
	Command string
}

func (from Sources) namedFile() string { return cmp.Or(from.Path, from.Getenv("ASKBRIDGE_CONFIG")) }

// File returns the path of the config file, which need not exist.
func (from Sources) File() (string, error) {
	return filepath.Abs(cmp.Or(from.ExpandHome(from.namedFile()), filepath.Join(from.UserConfigDir(), "askbridge", "config.toml")))
}

// DataDirs returns the data folders that are known without the file: the one that a flag or a variable names, and the default.
func (from Sources) DataDirs() (dirs []string) {
	if named := cmp.Or(from.Flags["data_dir"], from.Getenv("ASKBRIDGE_DATA_DIR")); named != "" {
		dirs = append(dirs, from.ExpandHome(named))
	}
	if usual := from.defaultDataDir(); filepath.IsAbs(usual) {
		dirs = append(dirs, usual)
	}
	return slices.Compact(dirs)
}

// Load reads and checks the settings. A channel's own keys are checked when it is opened.
// If the file parses, an error comes with as much of the config as could be read.
func Load(from Sources) (*Config, error) { return load(from, os.ReadFile) }

// LoadText is Load, with text in place of what the config file now holds.
func LoadText(from Sources, text []byte) (*Config, error) {
	return load(from, func(string) ([]byte, error) { return text, nil })
}

func load(from Sources, read func(path string) ([]byte, error)) (*Config, error) {
	c := defaults()
	path, err := from.File()
	if err != nil {
		return nil, err
	}
	c.from, c.Path, c.URL = from, path, strings.TrimRight(strings.TrimSpace(from.Getenv("ASKBRIDGE_URL")), "/")

	text, err := read(c.Path)
	if c.Found = err == nil; err != nil && (from.namedFile() != "" || !errors.Is(err, fs.ErrNotExist)) {
		return nil, fmt.Errorf("read the config: %w; check --config or ASKBRIDGE_CONFIG", err)
	}
	c.Files = map[string]string{c.Path: string(text)}
	root, err := parse(c.Path, DecodeText(text), from)
	if err != nil {
		return nil, err
	}
	c.file, c.root = root.source, root
	for _, f := range fieldsOf(&c) {
		if f.value.Kind() == reflect.String || f.value.Type() == reflect.TypeFor[Keys]() {
			variable := "ASKBRIDGE_" + strings.ToUpper(f.key)
			root.override(f.key, from.Getenv(variable), variable)
			root.override(f.key, from.Flags[f.key], "--"+strings.ReplaceAll(f.key, "_", "-"))
		}
	}
	if from.Client {
		maps.DeleteFunc(root.values, func(key string, _ any) bool {
			return slices.Contains([]string{"people", "rules", "agents", "transcribe"}, normal(key))
		})
	}
	inherited := NewInherited(from)
	if from.Inherit != nil {
		if err := from.Inherit(inherited); err != nil {
			return nil, err
		}
	}
	c.inherit(root, inherited)
	if !from.Client {
		c.noteKeyFiles()
	}
	if err := root.decode(true, &c); err != nil {
		return &c, err
	}
	// The check settles data_dir, so it comes first.
	return &c, errors.Join(c.check(), c.readJoined())
}

// Sources returns where the settings came from, for loading them again.
func (c *Config) Sources() Sources { return c.from }

// Place says where a key such as "waits.timeout" was set: a file and line, a variable
// or a flag. It is empty for a key that was left at its default.
func (c *Config) Place(key string) string { return c.file.places[normal(key)] }

// OwnTimeout returns waits.timeout if it has been set, and else nil, which leaves the
// default to the server or to a replaced tool.
func (c *Config) OwnTimeout() *time.Duration {
	if c.Place("waits.timeout") == "" {
		return nil
	}
	return &c.Waits.Timeout
}

// Level returns log_level for slog.
func (c *Config) Level() (level slog.Level) {
	_ = level.UnmarshalText([]byte(c.LogLevel)) // It has been checked.
	return level
}

// PublicConsoleURL is PublicURL if that leads to the whole server, and else empty.
func (c *Config) PublicConsoleURL() string {
	if c.ReplyListen != "" {
		return ""
	}
	return c.PublicURL
}

// Loopback reports whether the server listens on this machine alone.
func (c *Config) Loopback() bool {
	host, _, _ := net.SplitHostPort(c.Listen)
	return netaddr.IsLoopback(host)
}
