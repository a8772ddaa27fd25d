package harness

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
)

// Processes returns the processes that have this home, detached ones included. Only Linux lists them.
func (h *Home) Processes() (pids []int) {
	files, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range files {
		environment, _ := os.ReadFile(file) // It may have ended since.
		if bytes.Contains(environment, []byte("HOME="+h.Dir+"\x00")) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			pids = append(pids, pid)
		}
	}
	return pids
}

// EndProcesses kills them all. Otherwise they might write to the home while it is being removed.
func (h *Home) EndProcesses() {
	Eventually(h.T, "the home's processes to end", func() bool {
		ended := true
		for _, pid := range h.Processes() {
			if process, err := os.FindProcess(pid); err == nil && process.Kill() == nil {
				ended = false
			}
		}
		return ended
	})
}
