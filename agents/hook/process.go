package hook

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/shirou/gopsutil/v4/process"
)

// Process is the process of an agent program. Zero stands for one that is not known.
type Process int32

// agentProcess returns the nearest ancestor of this process that is not a shell.
func agentProcess() Process {
	shells := []string{"sh", "ash", "bash", "dash", "ksh", "zsh", "fish", "nu", "tcsh", "busybox", "cmd", "powershell", "pwsh"}
	for p := (&process.Process{Pid: int32(os.Getppid())}); ; { //nolint:gosec // A process id fits.
		program, _ := p.Exe() // One that cannot be read is taken for the agent.
		if !slices.Contains(shells, strings.TrimSuffix(strings.ToLower(filepath.Base(program)), ".exe")) {
			return Process(p.Pid)
		}
		parent, err := p.Ppid()
		if err != nil {
			return 0
		}
		p = &process.Process{Pid: parent}
	}
}

// ended reports whether the process is known to have ended.
func (p Process) ended() bool {
	exists, err := process.PidExists(int32(p))
	if exists && runtime.GOOS == "linux" { // Elsewhere this would run ps.
		// A parent, tmux for one, may be slow to reap it.
		status, _ := (&process.Process{Pid: int32(p)}).Status()
		return slices.Contains(status, process.Zombie)
	}
	return err == nil && !exists
}

// Children returns the children whose command line has a fragment.
func (p Process) Children(fragment string) (found []Process) {
	children, _ := (&process.Process{Pid: int32(p)}).Children() // Where they cannot be listed, none is found.
	for _, child := range children {
		if line, _ := child.Cmdline(); strings.Contains(line, fragment) {
			found = append(found, Process(child.Pid))
		}
	}
	return found
}
