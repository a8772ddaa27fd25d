// Package autostart has the server start when its user logs in. It needs no administrator.
package autostart

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/kardianos/service"

	"github.com/askbridge/askbridge/agents"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/internal/edit"
)

const name = "askbridge"

// Login is askbridge's item among the things that start at login.
type Login struct {
	// Path is the file that describes it.
	Path string

	cfg *configs.Config
	// service is nil on Windows, which has no service of a user's own. There the file is script, which first runs at the next login.
	service service.Service
	script  string
}

// New returns the item that runs `askbridge serve` on a machine. Under launchd it logs into data_dir.
func New(m agents.Machine) (*Login, error) {
	args := append([]string{"serve"}, m.Flags...)
	l := &Login{cfg: m.Config}
	switch {
	case m.OS == "windows":
		l.Path = filepath.Join(m.Getenv("APPDATA"), "Microsoft", "Windows", "Start Menu", "Programs", "Startup", name+".cmd")
		l.script = script(m.Program, args)
		return l, nil
	case m.OS == "darwin":
		l.Path = filepath.Join(m.Home, "Library", "LaunchAgents", name+".plist")
	case service.Platform() == "linux-systemd":
		l.Path = filepath.Join(m.Home, ".config", "systemd", "user", name+".service")
	default:
		return nil, errors.New("this system has no systemd or launchd to start a user's service; add `askbridge serve` to your session's start-up programs")
	}
	var err error
	l.service, err = service.New(nil, &service.Config{Name: name, Executable: m.Program, Arguments: args, Option: service.KeyValue{
		"UserService": true, "SystemdScript": unit(m.Program, args),
		// Keeping it alive would undo `askbridge stop`. The next question starts a server that has failed.
		"RunAtLoad": true, "KeepAlive": false, "LogDirectory": m.Config.DataDir,
	}})
	return l, err
}

// Installed reports whether the item is there.
func (l *Login) Installed() bool {
	_, err := os.Stat(l.Path)
	return err == nil
}

// Install adds the item, in place of any earlier one. A service takes over at once from a server that is running, whose waits are kept.
func (l *Login) Install(ctx context.Context) error {
	if l.cfg.URL != "" {
		why, undo := l.cfg.Elsewhere()
		return errors.New(why + "; " + undo + " to run one here")
	}
	if err := os.MkdirAll(l.cfg.DataDir, 0o700); err != nil {
		return err
	}
	if l.service == nil {
		return explain("install", edit.Replace(l.Path, l.script))
	}
	if l.Installed() {
		if err := l.Remove(); err != nil {
			return err
		}
	}
	if err := l.service.Install(); err != nil {
		_ = os.Remove(l.Path) // Half an installation would pass for a whole one.
		return explain("install", err)
	}
	if running, err := daemon.Find(ctx, l.cfg); err == nil {
		if err := daemon.Stop(ctx, running.Operator(l.cfg), l.cfg.DataDir); err != nil {
			return err
		}
	}
	return explain("start", l.service.Start())
}

// Remove stops the server that the item started, and takes the item away.
func (l *Login) Remove() error {
	if l.service == nil {
		return explain("remove", os.Remove(l.Path))
	}
	_ = l.service.Stop() // It may not be running.
	return explain("remove", l.service.Uninstall())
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
