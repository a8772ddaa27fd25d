package webdrivertest

import (
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/queue/queuetest"
)

// Firefox runs headless Firefox until the test ends.
func Firefox(t *testing.T) *Page {
	t.Helper()
	need(t, "firefox", "geckodriver")
	return start(t, "geckodriver", nil, object{"moz:firefoxOptions": object{
		"args": []string{"-headless"},
		// geckodriver's own preferences turn off updates, telemetry and the other background requests.
		"prefs": object{
			"network.dns.disabled":             true,
			"network.proxy.failover_direct":    false,
			"network.proxy.allow_bypass":       false,
			"dom.ipc.processPrelaunch.enabled": false,
		},
	}})
}

// WebKit runs WebKitGTK, which has Safari's engine, until the test ends. Its storage is that of a private window.
func WebKit(t *testing.T) *Page {
	t.Helper()
	need(t, "WebKitWebDriver", "Xvfb")
	// It has no headless mode. Xvfb picks a free display and prints its number.
	screen := launch(t, exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-nolisten", "unix", "-screen", "0", "1400x1000x24"))
	display := strings.TrimSpace(screen.Stdout.Await(`\d+\n`))
	// Without compositing it draws in software, and starts no OpenGL.
	return start(t, "WebKitWebDriver", []string{"DISPLAY=:" + display, "WEBKIT_DISABLE_COMPOSITING_MODE=1"}, object{})
}

// need skips the test without these programs, or fails it when CI=true.
func need(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			stop := t.Skipf
			if os.Getenv("CI") == "true" {
				stop = t.Fatalf
			}
			stop("this test needs %s on PATH; .ci/run shows how to install it", program)
		}
	}
}

// start runs a driver, and has it open its browser.
func start(t *testing.T, driver string, env []string, capabilities object) *Page {
	t.Helper()
	home, address := t.TempDir(), queuetest.FreeAddress(t)
	_, port, _ := net.SplitHostPort(address)
	capabilities["proxy"] = refusingProxy(t)
	cmd := exec.Command(driver, "--host=127.0.0.1", "--port="+port)
	cmd.Env = append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TMPDIR=" + home, "LANG=C.UTF-8",
		// These keep it from the tester's desktop and speakers.
		"DBUS_SESSION_BUS_ADDRESS=disabled:", "DBUS_SYSTEM_BUS_ADDRESS=disabled:",
		"PULSE_SERVER=unix:" + home + "/none", "GST_PLUGIN_FEATURE_RANK=jackaudiosink:NONE,alsasink:NONE",
	}, env...)
	launch(t, cmd)

	p := &Page{t: t, url: "http://" + address}
	harness.Eventually(t, driver+" to listen", func() bool { return p.try("GET /status", nil, nil) == nil })
	var session struct{ SessionID string }
	p.do("POST /session", object{"capabilities": object{"alwaysMatch": capabilities}}, &session)
	p.url += "/session/" + session.SessionID
	t.Cleanup(p.reportFaults)
	return p
}

// refusingProxy returns the capability that sends all but loopback to a proxy which forwards nothing.
func refusingProxy(t *testing.T) object {
	proxy := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(proxy.Close)
	address := proxy.Listener.Addr().String()
	return object{"proxyType": "manual", "httpProxy": address, "sslProxy": address, "noProxy": []string{"127.0.0.1"}}
}

// launch starts a program. When the test ends, it is killed with all that it has started.
func launch(t *testing.T, cmd *exec.Cmd) *harness.Process {
	t.Helper()
	// Ctrl-C does not reach a group of its own, and runs no cleanup. Pdeathsig ends the program then.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
	process := harness.Launch(t, cmd)
	t.Cleanup(func() { _ = syscall.Kill(-process.PID(), syscall.SIGKILL) }) // They may have ended already.
	return process
}
