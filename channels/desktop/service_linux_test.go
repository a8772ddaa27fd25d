package desktop_test

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/godbus/dbus/v5"
)

// busConfig names no directory of services, so the bus can start nothing of the machine's own.
const busConfig = `<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`

// startBus runs a private bus, and makes it the session's until the test ends.
func startBus(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("dbus-daemon"); err != nil && os.Getenv("CI") == "true" {
		t.Fatal("dbus-daemon is not installed, and CI must test against a real bus")
	} else if err != nil {
		t.Skip("dbus-daemon is not installed")
	}
	config := filepath.Join(t.TempDir(), "bus.conf")
	if err := os.WriteFile(config, []byte(busConfig), 0o600); err != nil {
		t.Fatal(err)
	}
	daemon := exec.Command("dbus-daemon", "--nofork", "--print-address", "--config-file", config)
	out, err := daemon.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := daemon.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = daemon.Process.Kill()
		_ = daemon.Wait() // it reports the signal
	})
	address, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", strings.TrimSpace(address))
}

type notification struct {
	id, replaces uint32
	title, body  string
	sounds       bool
}

// notifications is a notification service that keeps what it is sent.
type notifications struct {
	capabilities []string

	mu    sync.Mutex
	shown []notification
}

// serveNotifications takes over from any earlier service on the test's bus.
func serveNotifications(t *testing.T, capabilities ...string) *notifications {
	t.Helper()
	conn, err := dbus.Connect(os.Getenv("DBUS_SESSION_BUS_ADDRESS"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	const service = "org.freedesktop.Notifications"
	n := &notifications{capabilities: capabilities}
	if err := conn.Export(n, "/org/freedesktop/Notifications", service); err != nil {
		t.Fatal(err)
	}
	if _, err := conn.RequestName(service, dbus.NameFlagAllowReplacement|dbus.NameFlagReplaceExisting); err != nil {
		t.Fatal(err)
	}
	return n
}

func (n *notifications) GetCapabilities() ([]string, *dbus.Error) { return n.capabilities, nil }

func (n *notifications) Notify(_ string, replaces uint32, _, title, body string, _ []string, hints map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	id := replaces
	if id == 0 {
		id = uint32(len(n.shown) + 1)
	}
	n.shown = append(n.shown, notification{id, replaces, title, body, hints["suppress-sound"].Value() != true})
	return id, nil
}

// want returns what was sent, which must be count notifications.
func (n *notifications) want(t *testing.T, count int) []notification {
	t.Helper()
	n.mu.Lock()
	defer n.mu.Unlock()
	if len(n.shown) != count {
		t.Fatalf("got %+v, want %d notifications", n.shown, count)
	}
	return slices.Clone(n.shown)
}
