package daemon

import (
	"os"
	"os/exec"
)

// Detach returns a command that runs this program apart from this process, and with none of its streams.
func Detach(args ...string) (*exec.Cmd, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(program, args...)
	cmd.SysProcAttr = detached()
	return cmd, nil
}
