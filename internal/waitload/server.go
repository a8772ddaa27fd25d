package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// contender is a way to run a server. In its words, $HOME is a new folder, and $PORT and $REDIS are free ports.
type contender struct {
	name              string
	serve, stdio, env []string
	redis             bool
}

// askbridge limits no caller on loopback, so it has no rate limit to turn off.
func askbridge(binary string) (embedded, onRedis contender) {
	embedded = contender{
		name: "Embedded", serve: []string{binary, "serve"}, stdio: []string{binary, "mcp"},
		env: []string{"ASKBRIDGE_LISTEN=127.0.0.1:$PORT", "ASKBRIDGE_DATA_DIR=$HOME/data", "ASKBRIDGE_CONFIG=$HOME/config.toml"},
	}
	onRedis = embedded.with("Redis", "ASKBRIDGE_REDIS_URL=redis://127.0.0.1:$REDIS")
	onRedis.redis = true
	return embedded, onRedis
}

// peer is turn-mcp-web, built in a folder.
func peer(folder string) (inMemory, withFiles contender) {
	inMemory = contender{
		name:  "Peer",
		serve: []string{"node", filepath.Join(folder, "dist", "server.js")},
		stdio: []string{"node", filepath.Join(folder, "dist", "server-stdio.js")},
		env:   []string{"TURN_MCP_HTTP_PORT=$PORT", "TURN_MCP_RATE_LIMIT_MAX=0", "TURN_MCP_SETTINGS_FILE=$HOME/settings.json"},
	}
	return inMemory, inMemory.with("Peer with files", "TURN_MCP_HISTORY_FILE=$HOME/history.jsonl", "TURN_MCP_EVENT_LOG_FILE=$HOME/events.jsonl")
}

func (c contender) with(name string, env ...string) contender {
	c.name, c.env = name, append(env, c.env...)
	return c
}

// server is a running contender.
type server struct {
	contender
	words     *strings.Replacer
	url, home string
	process   *exec.Cmd
}

// run calls f with a new server, and clears it away. config is askbridge's config file.
func (c contender) run(ctx context.Context, config string, f func(*server) error) error {
	home, err := os.MkdirTemp("", "waitload-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	ports, err := freePorts(2)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(home, "config.toml"), []byte(config), 0o600); err != nil {
		return err
	}
	s := &server{contender: c, home: home, url: "http://127.0.0.1:" + ports[0]}
	s.words = strings.NewReplacer("$HOME", home, "$PORT", ports[0], "$REDIS", ports[1])
	if c.redis {
		redis := s.command(ctx, "redis-server", "--bind", "127.0.0.1", "--port", "$REDIS", "--dir", "$HOME", "--save", "", "--appendonly", "yes")
		if err := startListener(ctx, redis, "127.0.0.1:"+ports[1]); err != nil {
			return err
		}
		defer kill(redis)
	}
	if err := s.start(ctx); err != nil {
		return err
	}
	defer func() { kill(s.process) }()
	if err := f(s); err != nil {
		return fmt.Errorf("%s: %w", c.name, err)
	}
	return nil
}

func (s *server) start(ctx context.Context) error {
	s.process = s.command(ctx, s.serve...)
	return startListener(ctx, s.process, strings.TrimPrefix(s.url, "http://"))
}

func (s *server) take(ctx context.Context, m measure, l load) (report, error) {
	return m.take(ctx, l, s.url, s.process.Process.Pid)
}

// command passes on nothing of this environment but PATH, so that no setting of the user's reaches a server.
func (s *server) command(ctx context.Context, argv ...string) *exec.Cmd {
	fill := func(words []string) (filled []string) {
		for _, word := range words {
			filled = append(filled, s.words.Replace(word))
		}
		return filled
	}
	cmd := exec.CommandContext(ctx, argv[0], fill(argv[1:])...)
	cmd.Env = append(fill(s.env), "HOME="+s.home, "PATH="+os.Getenv("PATH"))
	return cmd
}

func startListener(ctx context.Context, cmd *exec.Cmd, address string) error {
	var said strings.Builder
	cmd.Stderr = &said
	if err := cmd.Start(); err != nil {
		return err
	}
	for end := time.Now().Add(patience); time.Now().Before(end) && ctx.Err() == nil; pause(ctx, 2*time.Millisecond) {
		if conn, err := net.Dial("tcp", address); err == nil {
			return conn.Close()
		}
	}
	kill(cmd)
	return fmt.Errorf("%s did not listen on %s: %s", cmd, address, &said)
}

func freePorts(n int) (ports []string, err error) {
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		_, port, _ := net.SplitHostPort(listener.Addr().String())
		ports = append(ports, port)
	}
	return ports, nil
}
