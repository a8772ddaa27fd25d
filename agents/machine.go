package agents

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/configs"
)

// Machine is one user's account, and the askbridge that its clients are to run.
type Machine struct {
	OS, Home string
	Getenv   func(string) string
	// Program is the binary's absolute path, and Flags are what it needs to find its settings.
	Program string
	Flags   []string
	// ServerURL, when set, points the clients at a server elsewhere.
	ServerURL string

	// config is the user's, which a client's `askbridge mcp` must arrive at too.
	config *configs.Config
	// configHome is XDG_CONFIG_HOME where the entry needs it, and variables are the others that the config depends on.
	configHome string
	variables  []string
}

// Here returns this user's machine, for an askbridge with these settings.
func Here(cfg *configs.Config) (Machine, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return Machine{}, err
	}
	m := Machine{OS: runtime.GOOS, Home: home, Getenv: os.Getenv}
	m.pin(cfg, os.Environ())
	m.Program, err = executable()
	return m, err
}

// executable prefers the binary's name on the PATH, which outlasts an upgrade that moves the file behind it.
func executable() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if strings.Contains(filepath.ToSlash(self), "/go-build") {
		return "", errors.New("this binary is a temporary one from `go run`; install it with `go install ./cmd/askbridge`, and run that")
	}
	if listed, err := exec.LookPath("askbridge"); err == nil && filepath.IsAbs(listed) && sameFile(listed, self) {
		return listed, nil
	}
	return self, nil
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, otherErr := os.Stat(b)
	return err == nil && otherErr == nil && os.SameFile(first, second)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// expand turns a path that starts with ~ or a <folder> into one of this machine.
func (m Machine) expand(path string) string {
	home := func(rest string) string { return filepath.Join(m.Home, rest) }
	xdg := cmp.Or(m.Getenv("XDG_CONFIG_HOME"), home(".config"))
	app, zed := xdg, filepath.Join(xdg, "zed")
	switch m.OS {
	case "darwin":
		app, zed = home("Library/Application Support"), home(".config/zed")
	case "windows":
		app = cmp.Or(m.Getenv("APPDATA"), home("AppData/Roaming"))
		zed = filepath.Join(app, "Zed")
	}
	folder, rest, _ := strings.Cut(path, "/")
	return filepath.Join(map[string]string{
		"~": m.Home, "<xdg>": xdg, "<app>": app, "<zed>": zed,
		"<claude>":       cmp.Or(m.Getenv("CLAUDE_CONFIG_DIR"), home(".claude")),
		"<claude-state>": cmp.Or(m.Getenv("CLAUDE_CONFIG_DIR"), m.Home),
		"<gemini>":       filepath.Join(cmp.Or(m.Getenv("GEMINI_CLI_HOME"), m.Home), ".gemini"),
		"<codex>":        cmp.Or(m.Getenv("CODEX_HOME"), home(".codex")),
	}[folder], rest)
}

// locate returns a client's config file, and whether the client seems to be installed.
func (m Machine) locate(c Client) (path string, installed bool) {
	for _, file := range c.Files {
		if path := m.expand(file); exists(path) {
			return path, true
		}
	}
	for _, file := range c.Files {
		if path := m.expand(file); filepath.Dir(path) != filepath.Clean(m.Home) && exists(filepath.Dir(path)) {
			return path, true
		}
	}
	return m.expand(c.Files[0]), slices.ContainsFunc(c.Signs, func(sign string) bool { return exists(m.expand(sign)) })
}

// short writes a path in the home folder with ~.
func (m Machine) short(path string) string {
	if rest, err := filepath.Rel(m.Home, path); err == nil && filepath.IsLocal(rest) {
		return filepath.Join("~", rest)
	}
	return path
}
