package daemon

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/web/client"
)

const (
	// ExitRunning is the status of a server that found another in its place.
	ExitRunning = 5
	// ErrorPrefix starts the error message of a command that failed.
	ErrorPrefix = "askbridge: "

	startTimeout = 30 * time.Second
	stopTimeout  = 15 * time.Second
	pollEvery    = 20 * time.Millisecond
)

// Ensure is Find, but it starts a local server when there is none. Any number of
// processes may do so at once. They take turns, so that no spare server is left to
// step in after a stop; where they cannot, the store's lock or the port picks one.
func Ensure(ctx context.Context, cfg *configs.Config) (Server, error) {
	if server, err := Find(ctx, cfg); !errors.Is(err, ErrNotRunning) {
		return server, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout,
		fmt.Errorf("the server did not come up within %s; see %s", startTimeout, LogPath(cfg.DataDir)))
	defer cancel()
	if turn := flock.New(filepath.Join(cfg.DataDir, "start.lock")); os.MkdirAll(cfg.DataDir, 0o700) == nil {
		_, _ = turn.TryLockContext(ctx, pollEvery)
		defer turn.Close()
	}
	var exited <-chan error
	for {
		server, err := Find(ctx, cfg)
		if !errors.Is(err, ErrNotRunning) {
			return server, err
		}
		if exited == nil && ctx.Err() == nil {
			if exited, err = start(cfg); err != nil {
				return Server{}, fmt.Errorf("start the server: %w", err)
			}
		}
		select {
		case <-ctx.Done():
			return Server{}, context.Cause(ctx)
		case <-time.After(pollEvery):
		case err := <-exited:
			if err != nil {
				return Server{}, err
			}
			// Another server holds the store. If it turns out to be stopping, try again.
			exited = nil
		}
	}
}

// start runs `askbridge serve` apart from this process. It inherits none of our
// streams, since an MCP client waits for those to close. exited gives nil when the
// server left without fault.
func start(cfg *configs.Config) (exited <-chan error, err error) {
	cmd, err := Detach("serve", "--data-dir", cfg.DataDir)
	if err != nil {
		return nil, err
	}
	log, offset, err := openLog(cfg.DataDir)
	if err != nil {
		return nil, fmt.Errorf("%w; set data_dir to a folder that you can write to", err)
	}
	defer log.Close()

	if cfg.Place("listen") == "--listen" {
		cmd.Args = append(cmd.Args, "--listen", cfg.Listen)
	}
	if cfg.Found {
		cmd.Args = append(cmd.Args, "--config", cfg.Path)
	}
	if command := cfg.Sources().Command; command != "" {
		cmd.Args = append(cmd.Args, "--as", command)
	}
	// A copy of the binary under a replaced tool's name must still run as askbridge, whose exit statuses are read below.
	cmd.Args[0], cmd.Env = "askbridge", append(os.Environ(), cfg.ServerEnv...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = cfg.DataDir, log, log
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	done := make(chan error, 1)
	go func() {
		if err := cmd.Wait(); err == nil || cmd.ProcessState.ExitCode() == ExitRunning {
			done <- nil
		} else {
			done <- fmt.Errorf("the server did not start: %s", startError(log.Name(), offset, err))
		}
	}()
	return done, nil
}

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

// Stop has a server shut down, and returns once it has let go of its port and its
// store. Withdrawing its address is the last thing that a server does.
func Stop(ctx context.Context, c *client.Client, dataDir string) error {
	if err := c.Do(ctx, http.MethodPost, "/api/server/stop", nil, nil); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, stopTimeout, fmt.Errorf("the server has not stopped after %s; see its log", stopTimeout))
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(pollEvery) {
		if _, err := Probe(ctx, c.URL); err != nil && announced(dataDir).URL != c.URL {
			break
		}
	}
	return context.Cause(ctx)
}
