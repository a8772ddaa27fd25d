// Package harness runs the built binary for end-to-end tests, as its users do.
package harness

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"
)

// Patience is how long a test waits for something that should happen.
const Patience = time.Minute

// binaryVariable passes the binary's path from Main to the tests. CI sets it, to link once for all packages.
const binaryVariable = "HARNESS_BINARY"

// Main builds the binary and runs the tests. Call it from TestMain.
func Main(m *testing.M) {
	if os.Getenv(binaryVariable) != "" {
		m.Run()
		return
	}
	dir, err := os.MkdirTemp("", "askbridge-binary-")
	if err == nil {
		defer os.RemoveAll(dir)
		var binary string
		if binary, err = Build(dir); err == nil {
			err = os.Setenv(binaryVariable, binary)
		}
	}
	if err != nil {
		panic(err)
	}
	m.Run()
}

// MainWithOwnBinary is Main for the tests that work the server hardest. It passes over CI's shared binary,
// which has no race detector, so that under -race the server has one too.
func MainWithOwnBinary(m *testing.M) {
	_ = os.Unsetenv(binaryVariable) // Only a malformed name fails.
	Main(m)
}

// Build builds the binary into dir, with any more flags of go build, and returns its path.
// It uses the race detector when the tests do.
func Build(dir string, flags ...string) (binary string, err error) {
	binary = filepath.Join(dir, "askbridge")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	cmd := exec.Command("go", append([]string{"build", "-o", binary}, flags...)...)
	if RaceDetector() {
		cmd.Args = append(cmd.Args, "-race")
	}
	cmd.Args, cmd.Dir = append(cmd.Args, "./cmd/askbridge"), Root()
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build askbridge: %w\n%s", err, output)
	}
	return binary, nil
}

// RaceDetector reports whether the tests were built with -race.
func RaceDetector() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// Root returns the top of the checkout.
func Root() string { return root }

// root is found before any test can change the working directory.
var root = func() string {
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		panic(err)
	}
	return filepath.Dir(strings.TrimSpace(string(module)))
}()

// Binary returns the path of the binary that Main built.
func Binary() string {
	// go test reuses a result unless something that the test read has changed, and it cannot see what the compiler read.
	_ = filepath.WalkDir(Root(), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		return nil
	})
	return os.Getenv(binaryVariable)
}

// Await returns the next value from ch, and fails the test if none comes.
func Await[T any](t testing.TB, what string, ch <-chan T) T {
	t.Helper()
	select {
	case value := <-ch:
		return value
	case <-time.After(Patience):
		t.Fatalf("gave up waiting for %s", what)
		panic("unreachable")
	}
}

// Eventually asks until done says yes. It is for the few states that announce themselves nowhere.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for giveUp, ticks := time.Now().Add(Patience), time.Tick(20*time.Millisecond); !done(); <-ticks {
		if time.Now().After(giveUp) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Must fails the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Contains fails the test unless text has every one of the parts.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("want %q in:\n%s", part, text)
		}
	}
}
