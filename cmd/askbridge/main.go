// Command askbridge lets an AI agent stop, ask a person, and go on.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/internal/server"
	"github.com/askbridge/askbridge/internal/terminal"
)

// version is set by the linker in a packaged build.
var version string

// exitStatus ends a command that has said all that it has to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// The exit statuses other than 0.
const (
	exitNo       exitStatus = 1
	exitError    exitStatus = 2
	exitExpired  exitStatus = 3
	exitCanceled exitStatus = 4
)

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals()...)
	defer stop()
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	// A closed stdout must be an error that can be acted on, and not sudden death.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	name := replacedName(os.Args[0])
	root := newRoot(name)
	root.SetArgs(rewrite(root, name, os.Args[1:]))
	err := root.ExecuteContext(ctx)
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return int(status)
	}
	fmt.Fprintln(os.Stderr, daemon.ErrorPrefix+terminal.Text(err.Error()))
	switch {
	case name != "":
		return 1 // as each of the replaced tools does
	case errors.Is(err, server.ErrRunning):
		return daemon.ExitRunning
	default:
		return int(exitError)
	}
}

// stopSignals leaves SIGHUP ignored under nohup.
func stopSignals() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}
