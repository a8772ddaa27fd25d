package operations

import (
	"bytes"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func TestTheSystemUnitsCommandServesFromItsStateDirectory(t *testing.T) {
	t.Parallel()
	h, root := harness.NewHome(t), t.TempDir()
	text, err := os.ReadFile(filepath.Join(harness.Root(), "configs", "askbridge.service"))
	harness.Must(t, err)
	unit := map[string]string{}
	here := strings.NewReplacer("/usr/bin/askbridge", h.Binary, "/var/lib", root)
	for _, match := range regexp.MustCompile(`(?m)^(\w+)=(.*)$`).FindAllStringSubmatch(string(text), -1) {
		unit[match[1]] = here.Replace(match[2])
	}
	state := filepath.Join(root, unit["StateDirectory"])
	h.Write(filepath.Join(state, ".config", "askbridge", "config.toml"), "listen = '"+strings.TrimPrefix(h.URL, "http://")+"'")
	// As under systemd, and under sudo, there is next to no environment.
	run := func(variable string, words ...string) *harness.Process {
		cmd := exec.Command(words[0], words[1:]...)
		cmd.Dir, cmd.Env = "/", []string{variable, "GORACE=atexit_sleep_ms=0"}
		return harness.Launch(t, cmd)
	}
	start := func() *harness.Process {
		server := run(unit["Environment"], strings.Fields(unit["ExecStart"])...)
		server.Stderr.Await("askbridge is ready")
		return server
	}

	server := start()
	id := h.Create(client.Prompt{Question: "Still there?"}).ID
	run("HOME="+state, h.Binary, "stop").Exits(0)
	server.Exits(0)
	start()
	harness.Contains(t, run("HOME="+state, h.Binary, "list").Exits(0).Stdout.String(), id)
	if written, _ := filepath.Glob(filepath.Join(root, "*")); len(written) != 1 || unit["Restart"] != "always" {
		t.Errorf("the server wrote %v, and Restart is %q; want only %s, and always", written, unit["Restart"], state)
	}
}

// lid stands between a laptop and its server.
type lid struct {
	url    string
	closed atomic.Bool
	// polls counts the requests for a result.
	polls atomic.Int32

	mu sync.Mutex
	// timedOut is set once the server has given up on the laptop's connections.
	timedOut    bool
	connections []net.Conn
}

func newLid(t *testing.T, serverURL string) *lid {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	harness.Must(t, err)
	l := &lid{url: "http://" + listener.Addr().String()}
	t.Cleanup(func() { listener.Close(); l.timeOut() })
	go func() {
		for {
			laptop, err := listener.Accept()
			if err != nil {
				return
			}
			l.relay(laptop, strings.TrimPrefix(serverURL, "http://"))
		}
	}()
	return l
}

func (l *lid) relay(laptop net.Conn, address string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	server, err := net.Dial("tcp", address)
	if err != nil {
		laptop.Close()
		return
	}
	pipe := func(to, from net.Conn) {
		_, _ = io.Copy(whileOpen{l, to}, from)
		to.Close()
	}
	go pipe(laptop, server)
	go pipe(server, laptop)
	if l.connections = append(l.connections, laptop, server); l.timedOut {
		laptop.Close()
	}
}

// whileOpen loses what is written while the lid is closed.
type whileOpen struct {
	*lid
	to io.Writer
}

func (w whileOpen) Write(data []byte) (int, error) {
	if w.closed.Load() {
		return len(data), nil
	}
	w.polls.Add(int32(bytes.Count(data, []byte("/result?"))))
	return w.to.Write(data)
}

func (l *lid) timeOut() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, c := range l.connections {
		c.Close()
	}
	l.timedOut, l.connections = true, nil
}

func (l *lid) open() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.timedOut = false
	l.closed.Store(false)
}

func TestALaptopThatSleepsPastTheGraceGetsWhatBecameOfItsQuestions(t *testing.T) {
	t.Parallel()
	h, laptop := withKeys(harness.NewHome(t)), harness.NewHome(t)
	h.Configure("[waits]", "grace = '2s'")
	h.Serve()
	lid := newLid(t, h.URL)
	laptop.Env = []string{"ASKBRIDGE_URL=" + lid.url, "ASKBRIDGE_AGENT_KEY=" + agentKey}
	agent := laptop.Connect(harness.Connection{Transport: harness.Stdio, Flags: []string{"--call-limit", "10m"}})
	answered := agent.Start("ask_human", harness.Args{"question": "Which region?"})
	h.AwaitOpen(1)
	unanswered := agent.Start("ask_human", harness.Args{"question": "Which zone?"})
	h.AwaitOpen(2)
	script := laptop.Start("ask", "Which rack?")
	script.Stderr.Await("Ctrl-C")
	ids := map[string]string{}
	for _, w := range h.AwaitOpen(3) {
		ids[w.Question] = w.ID
	}
	harness.Eventually(t, "the three calls to wait", func() bool { return lid.polls.Load() >= 3 })

	lid.closed.Store(true)
	h.Respond(ids["Which region?"], "Europe")
	h.Respond(ids["Which rack?"], "Seven")
	lid.timeOut()
	h.AwaitOpen(0)
	late := h.Expect(404, "POST /api/waits/"+ids["Which zone?"]+"/respond", `{"message": "North"}`)
	harness.Contains(t, late.Body, `"status":"interrupted"`)

	lid.open()
	answered.Answered("Europe")
	if got := script.Exits(0).Stdout.String() + unanswered.Result().Status; got != "Seven\ninterrupted" {
		t.Errorf("got %q, want the script's answer, and then interrupted", got)
	}
}
