package agents

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/agents/program"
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

	// Config is the user's, which a client's `askbridge mcp` must arrive at too.
	Config *configs.Config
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
	m.useConfig(cfg, os.Environ())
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

// expand returns the path on this machine of a place in a client's declaration.
func (m Machine) expand(place string) string {
	app := "${XDG_CONFIG_HOME:-~/.config}"
	zed := app + "/zed"
	switch m.OS {
	case "darwin":
		app, zed = "~/Library/Application Support", "~/.config/zed"
	case "windows":
		app = "${APPDATA:-~/AppData/Roaming}"
		zed = app + "/Zed"
	}
	return program.Expand(strings.NewReplacer("<app>", app, "<zed>", zed).Replace(place), m.Home, m.Getenv)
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

// Link makes askbridge a command of each name, in dir or else beside the binary, and says on out what it did.
func (m Machine) Link(dir string, names []string, out io.Writer) (err error) {
	if dir, err = filepath.Abs(cmp.Or(dir, filepath.Dir(m.Program))); err != nil {
		return err
	}
	for _, name := range names {
		err = errors.Join(err, m.link(dir, name, out))
	}
	if err == nil && !slices.Contains(filepath.SplitList(m.Getenv("PATH")), dir) {
		fmt.Fprintf(out, "Add %s to your PATH, so that they are found.\n", dir)
	}
	return err
}

// link replaces a link to another askbridge, and nothing else.
func (m Machine) link(dir, name string, out io.Writer) (err error) {
	link := os.Symlink
	if m.OS == "windows" {
		// A symbolic link would need an administrator.
		name, link = name+".exe", os.Link
	}
	path := filepath.Join(dir, name)
	switch target, _ := os.Readlink(path); {
	case sameFile(path, m.Program):
		fmt.Fprintln(out, path, "is already there")
		return nil
	case strings.TrimSuffix(filepath.Base(target), ".exe") == "askbridge":
		err = os.Remove(path)
	case exists(path):
		return fmt.Errorf("%s is another program; uninstall it, or choose another folder with --dir", path)
	default:
		err = os.MkdirAll(dir, 0o755)
	}
	if err == nil {
		err = link(m.Program, path)
	}
	if err != nil {
		return fmt.Errorf("%w; choose a folder that you can write to with --dir", err)
	}
	fmt.Fprintln(out, "Made", path)
	return nil
}
