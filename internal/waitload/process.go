package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// rssMiB returns a process's resident size, mapped files included, or 0 when it is unknown.
func rssMiB(pid int) float64 { return statusMiB(pid, "VmRSS:") }

// privateMiB leaves out mapped files, such as the program's own, which its processes share.
func privateMiB(pid int) float64 { return statusMiB(pid, "RssAnon:") }

func statusMiB(pid int, field string) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), field)
	var kib float64
	_, _ = fmt.Sscan(rest, &kib)
	return math.Round(kib/102.4) / 10
}

// cpuTime returns how long a process's threads have run, or 0 when it is unknown.
func cpuTime(pid int) (total time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	for _, path := range threads {
		stat, _ := os.ReadFile(path)
		var ran time.Duration
		_, _ = fmt.Sscan(string(stat), &ran)
		total += ran
	}
	return total
}

func kill(cmd *exec.Cmd) {
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}
