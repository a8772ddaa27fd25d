package queuetest

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
)

// Access says what a server asks of its clients. The zero value is nothing.
type Access struct {
	Password string
	// TLS, when set, is the only way in, and clients need a certificate too.
	TLS *Certificates
}

// Server is a redis-server process on a free loopback port. It ends with the test.
type Server struct {
	Address string
	// Process is the latest that Start started.
	Process *os.Process

	t      testing.TB
	client *redis.Client
	dir    string
	args   []string
}

// StartServer starts a server that keeps an append-only file, with more lines of config.
// It skips the test where redis-server is not installed, except when CI=true.
func StartServer(t testing.TB, access Access, config ...string) *Server {
	t.Helper()
	return start(t, access, nil, append([]string{`save ""`, "appendonly yes", "repl-diskless-sync-delay 0"}, config...))
}

func start(t testing.TB, access Access, args, config []string) *Server {
	t.Helper()
	if !installed(t) {
		t.Skip("this needs redis-server, which is not installed")
	}
	s := &Server{Address: FreeAddress(t), t: t, dir: t.TempDir()}
	config = append(config, "bind 127.0.0.1", "logfile log", "port "+s.port())
	if access.Password != "" {
		config = append(config, fmt.Sprintf("requirepass %q", access.Password))
	}
	var secure *tls.Config
	if c := access.TLS; c != nil {
		secure = c.client
		config = append(config, "port 0", "tls-port "+s.port(), "tls-replication yes", "tls-cluster yes",
			fmt.Sprintf("tls-ca-cert-file %q\ntls-cert-file %q\ntls-key-file %q", c.CA, c.Cert, c.Key))
	}
	if err := os.WriteFile(filepath.Join(s.dir, "redis.conf"), []byte(strings.Join(config, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	s.args = append([]string{"./redis.conf"}, args...)
	s.client = redis.NewClient(&redis.Options{Addr: s.Address, Password: access.Password, TLSConfig: secure, ReadTimeout: timeout, PoolSize: 1})
	t.Cleanup(func() {
		s.client.Close()
		s.Stop()
	})
	s.Start()
	return s
}

// Start brings back a server that was stopped, with the data that it kept.
func (s *Server) Start() {
	s.t.Helper()
	_ = os.Remove(filepath.Join(s.dir, "log")) // There is none at first.
	cmd := exec.Command("redis-server", s.args...)
	cmd.Dir = s.dir
	if err := cmd.Start(); err != nil {
		s.t.Fatal(err)
	}
	s.Process = cmd.Process
	s.until("it starts", func() bool {
		return strings.Contains(s.log(), "Ready to accept connections") || strings.Contains(s.log(), "+monitor")
	})
}

// Stop is kill -9. It returns once the process has gone.
func (s *Server) Stop() {
	if s.Process != nil && s.Process.Kill() == nil {
		_, _ = s.Process.Wait()
	}
}

// Do runs a command, and returns its reply as text.
func (s *Server) Do(command ...any) string {
	s.t.Helper()
	reply, err := s.client.Do(s.t.Context(), command...).Result()
	if err != nil {
		s.t.Fatalf("%v: %v", command, err)
	}
	return fmt.Sprint(reply)
}

// Await runs a command until its reply has the text.
func (s *Server) Await(text string, command ...any) {
	s.t.Helper()
	s.until(fmt.Sprintf("%v says %q", command, text), func() bool {
		reply, err := s.client.Do(s.t.Context(), command...).Result()
		return err == nil && strings.Contains(fmt.Sprint(reply), text)
	})
}

const timeout = time.Minute

func (s *Server) until(what string, done func() bool) {
	s.t.Helper()
	for giveUp, ticks := time.Now().Add(timeout), time.Tick(5*time.Millisecond); !done(); <-ticks {
		if time.Now().After(giveUp) {
			s.t.Fatalf("gave up waiting on redis-server until %s; its log is:\n%s", what, cmp.Or(s.log(), "empty"))
		}
	}
}

func (s *Server) log() string {
	text, _ := os.ReadFile(filepath.Join(s.dir, "log"))
	return string(text)
}

func (s *Server) port() string { return portOf(s.Address) }

func portOf(address string) string {
	_, port, _ := net.SplitHostPort(address)
	return port
}
