// Package autostart has the server start when its user logs in. It needs no administrator.
package autostart

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/kardianos/service"

	"github.com/askbridge/askbridge/agents"
	"github.com/askbridge/askbridge/internal/daemon"
)

const name = "askbridge"

// Login is askbridge's item among the things that start at login.
type Login struct {
	// Path is the file that describes it.
	Path string
	// StartsNow says that Start works. Otherwise the item first runs at the next login.
	StartsNow bool

	manager manager
}

// manager is the part of a [service.Service] that is used.
type manager interface {
	Install() error
	Uninstall() error
	Start() error
	Stop() error
}

// New returns the item that runs `askbridge serve` on a machine. Under launchd it logs into logDir.
func New(m agents.Machine, logDir string) (*Login, error) {
	args := append([]string{"serve"}, m.Flags...)
	l := &Login{StartsNow: true}
	switch {
	case m.OS == "windows":
		// Windows has no service of a user's own.
		path := filepath.Join(m.Getenv("APPDATA"), "Microsoft", "Windows", "Start Menu", "Programs", "Startup", name+".cmd")
		return &Login{Path: path, manager: startupScript{path, script(m.Program, args)}}, nil
	case m.OS == "darwin":
		l.Path = filepath.Join(m.Home, "Library", "LaunchAgents", name+".plist")
	case service.Platform() == "linux-systemd":
		l.Path = filepath.Join(m.Home, ".config", "systemd", "user", name+".service")
	default:
		return nil, errors.New("this system has no systemd or launchd to start a user's service; add `askbridge serve` to your session's start-up programs")
	}
	var err error
	l.manager, err = service.New(nil, &service.Config{Name: name, Executable: m.Program, Arguments: args, Option: service.KeyValue{
		"UserService": true, "SystemdScript": unit(m.Program, args),
		// Keeping it alive would undo `askbridge stop`. The next question starts a server that has failed.
		"RunAtLoad": true, "KeepAlive": false, "LogDirectory": logDir,
	}})
	return l, err
}

// Installed reports whether the item is there.
func (l *Login) Installed() bool {
	_, err := os.Stat(l.Path)
	return err == nil
}

// Install adds the item, in place of any earlier one.
func (l *Login) Install() error {
	if l.Installed() {
		if err := l.Remove(); err != nil {
			return err
		}
	}
	if err := l.manager.Install(); err != nil {
		_ = os.Remove(l.Path) // Half an installation would pass for a whole one.
		return explain("install", err)
	}
	return nil
}

// Start starts the server through the system.
func (l *Login) Start() error { return explain("start", l.manager.Start()) }

// Remove stops the server that the item started, and takes the item away.
func (l *Login) Remove() error {
	_ = l.manager.Stop() // It may not be running.
	return explain("remove", l.manager.Uninstall())
}

func explain(action string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s the service: %w; run this in your own login session, without sudo", action, err)
}

// unit replaces the library's own, which is for a system's service: a user's session never reaches its target.
func unit(program string, args []string) string {
	// A brace is written as an escape, because the library reads this text as a template.
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%", "{", `\x7b`, "\n", `\n`)
	command := `"` + quote.Replace(program) + `"`
	for _, arg := range args {
		command += ` "` + strings.ReplaceAll(quote.Replace(arg), "$", "$$") + `"`
	}
	return `[Unit]
Description=askbridge: agents' questions, answered from anywhere

[Service]
ExecStart=` + command + `
Restart=on-failure
RestartSec=5
# An agent has already started a server.
SuccessExitStatus=` + strconv.Itoa(daemon.ExitRunning) + `

[Install]
WantedBy=default.target
`
}

// script is a batch file. Its first line has cmd read the second as UTF-8.
func script(program string, args []string) string {
	command := `"` + strings.Join(append([]string{program}, args...), `" "`) + `"`
	return "@chcp 65001 >nul\r\n@start \"askbridge\" /min " + strings.ReplaceAll(command, "%", "%%") + "\r\n"
}

// startupScript is a manager for the Startup folder of Windows.
type startupScript struct{ path, text string }

func (s startupScript) Install() error {
	if err := os.MkdirAll(filepath.Dir(s.path), fs.ModePerm); err != nil {
		return err
	}
	return os.WriteFile(s.path, []byte(s.text), 0o600)
}

func (s startupScript) Uninstall() error { return os.Remove(s.path) }
func (startupScript) Start() error       { return errors.ErrUnsupported }
func (startupScript) Stop() error        { return errors.ErrUnsupported }
