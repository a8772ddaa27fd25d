package harness

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/queue/queuetest"
	"github.com/askbridge/askbridge/web/client"
)

// Home is one user's machine: a temporary home folder, a free port and no desktop.
type Home struct {
	T   *testing.T
	Dir string
	// URL is where its server listens.
	URL string
	// Key is what Client sends. Set it when the config has an api_key.
	Key string
	// Env is added to the environment of each command, and Cwd is where they run.
	Env []string
	Cwd string
	// Redis is set in the Redis half of EachStore.
	Redis *queuetest.Redis
	// Binary is the program that commands run.
	Binary string

	// account is set when commands run as another user.
	account *syscall.SysProcAttr
}

// NewHome returns a home on the embedded store. A server that a command starts in
// the background is stopped when the test ends.
func NewHome(t *testing.T) *Home {
	h := &Home{T: t, Dir: t.TempDir(), URL: "http://" + queuetest.FreeAddress(t), Binary: Binary()}
	h.Cwd = h.Checkout("shop", "main")
	t.Cleanup(h.EndProcesses) // A hook leaves detached ones.
	t.Cleanup(h.stopBackgroundServer)
	return h
}

// EachStore runs a test in parallel on the embedded store and on Redis.
func EachStore(t *testing.T, test func(t *testing.T, h *Home)) {
	t.Parallel()
	t.Run("embedded", func(t *testing.T) {
		t.Parallel()
		test(t, NewHome(t))
	})
	t.Run("redis", func(t *testing.T) {
		t.Parallel()
		test(t, NewRedisHome(t, queuetest.StartRedis(t)))
	})
}

// NewRedisHome returns a home whose server is a node on redis.
func NewRedisHome(t *testing.T, redis *queuetest.Redis) *Home {
	h := NewHome(t)
	h.Redis, h.Env = redis, []string{"ASKBRIDGE_REDIS_URL=" + redis.URL}
	return h
}

// ConfigPath is where askbridge looks for this home's config.
func (h *Home) ConfigPath() string { return filepath.Join(h.Dir, "config", "askbridge", "config.toml") }

// DataDir is this home's data folder.
func (h *Home) DataDir() string { return filepath.Join(h.Dir, "data", "askbridge") }

// Configure writes the config file from its parts.
func (h *Home) Configure(parts ...string) { h.Write(h.ConfigPath(), strings.Join(parts, "\n")) }

// Write creates a file, and the folders above it.
func (h *Home) Write(path, text string) {
	Must(h.T, os.MkdirAll(filepath.Dir(path), 0o700))
	Must(h.T, os.WriteFile(path, []byte(text), 0o600))
}

// Checkout returns a folder that looks like a git checkout on a branch.
func (h *Home) Checkout(project, branch string) string {
	dir := filepath.Join(h.Dir, project)
	h.Write(filepath.Join(dir, ".git", "HEAD"), "ref: refs/heads/"+branch+"\n")
	return dir
}

// Command returns askbridge with these arguments, ready to start. None of the
// tester's own settings, proxies or display reach it.
func (h *Home) Command(args ...string) *exec.Cmd {
	cmd := exec.Command(h.Binary, args...)
	cmd.Dir, cmd.SysProcAttr = h.Cwd, h.account
	cmd.Env = append([]string{
		"PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"), "HOME=" + h.Dir, "USERPROFILE=" + h.Dir, "USER=dev",
		"XDG_CONFIG_HOME=" + filepath.Join(h.Dir, "config"), "XDG_DATA_HOME=" + filepath.Join(h.Dir, "data"),
		"SSH_CONNECTION=192.0.2.1 50000 192.0.2.2 22", "GORACE=atexit_sleep_ms=0",
		"ASKBRIDGE_LISTEN=" + strings.TrimPrefix(h.URL, "http://"),
	}, h.Env...)
	return cmd
}

// Serve starts the server in the foreground, and returns once it is ready.
func (h *Home) Serve() *Process {
	h.T.Helper()
	server := h.Start("serve")
	server.Stderr.Await("askbridge is ready")
	return server
}

// Client returns a REST client of this home's server.
func (h *Home) Client() *client.Client { return &client.Client{URL: h.URL, Key: h.Key} }

// ServerLog returns what background servers have logged.
func (h *Home) ServerLog() string {
	log, _ := os.ReadFile(daemon.LogPath(h.DataDir()))
	return string(log)
}

func (h *Home) stopBackgroundServer() {
	ctx := context.WithoutCancel(h.T.Context())
	if _, err := daemon.Probe(ctx, h.URL); err == nil && h.ServerLog() != "" {
		if err := daemon.Stop(ctx, h.Client(), h.DataDir()); err != nil {
			h.T.Errorf("stop the background server: %v", err)
		}
	}
	checkLog(h.T, "the background server", h.ServerLog())
}

// checkLog fails a test whose process raced or panicked, and shows the log of any test that failed.
func checkLog(t *testing.T, name, log string) {
	if regexp.MustCompile(`DATA RACE|panic[: ]`).MatchString(log) {
		t.Errorf("%s raced or panicked", name)
	}
	if t.Failed() && log != "" {
		t.Logf("%s said:\n%s", name, log[max(len(log)-8000, 0):])
	}
}
