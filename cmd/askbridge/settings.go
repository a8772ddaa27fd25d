package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/agents"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/internal/server"
	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/web/client"
)

// settings holds the flags that every command takes.
type settings struct {
	path, listen, dataDir string
	// command is the name of the replaced tool whose settings apply, if any.
	command string
}

func (s *settings) sources() configs.Sources {
	return configs.Sources{
		Path: s.path, Flags: map[string]string{"listen": s.listen, "data_dir": s.dataDir},
		Getenv: os.Getenv, Environ: os.Environ(), Command: s.command, Inherit: server.Inherit, Chats: server.ChatTypes(),
	}
}

func (s *settings) clientSources() configs.Sources {
	from := s.sources()
	from.Client = true
	return from
}

// read returns the settings as the file has them, for a command that sets something up by them.
func (s *settings) read() (*configs.Config, error) { return configs.Load(s.clientSources()) }

// load returns the settings by which to reach the server, even if an edit has broken the file since it started.
func (s *settings) load() (*configs.Config, error) {
	return daemon.LoadConfig(context.Background(), s.clientSources(), func(err error) {
		fmt.Fprintln(os.Stderr, daemon.ErrorPrefix+"going by the running server's settings, since the edited config is not in force: "+terminal.Text(err.Error()))
	})
}

func (s *settings) machine() (agents.Machine, error) {
	cfg, err := s.read()
	if err != nil {
		return agents.Machine{}, err
	}
	return agents.Here(cfg)
}

// operator returns a client of the running server. It starts no server.
func (s *settings) operator(cmd *cobra.Command) (*client.Client, error) {
	return s.connect(cmd.Context(), daemon.Find)
}

// startedOperator is operator, but it starts the local server if need be: a nightly
// backup, or a restore on a new machine, finds none running.
func (s *settings) startedOperator(cmd *cobra.Command) (*client.Client, error) {
	return s.connect(cmd.Context(), daemon.Ensure)
}

func (s *settings) connect(ctx context.Context, find func(context.Context, *configs.Config) (daemon.Server, error)) (*client.Client, error) {
	cfg, err := s.load()
	if err != nil {
		return nil, err
	}
	server, err := find(ctx, cfg)
	if err != nil {
		return nil, err
	}
	return server.Operator(cfg), nil
}
