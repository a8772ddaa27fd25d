package main

import (
	"context"
	"fmt"
	"log/slog"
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
func (s *settings) load(ctx context.Context) (*configs.Config, error) {
	return daemon.LoadConfig(ctx, s.clientSources(), func(err error) {
		fmt.Fprintln(os.Stderr, daemon.ErrorPrefix+"going by the running server's settings, since the edited config is not in force: "+terminal.Text(err.Error()))
	})
}

func (s *settings) machine(context.Context) (agents.Machine, error) {
	cfg, err := s.read()
	if err != nil {
		return agents.Machine{}, err
	}
	return agents.Here(cfg)
}

// find returns the operator's client of the running server.
func (s *settings) find(ctx context.Context) (*client.Client, error) {
	cfg, err := s.load(ctx)
	if err != nil {
		return nil, err
	}
	server, err := daemon.Find(ctx, cfg)
	return server.Operator(cfg), err
}

// ensure is find, but starts a server where none is running.
func (s *settings) ensure(ctx context.Context) (*client.Client, error) {
	cfg, err := s.load(ctx)
	if err != nil {
		return nil, err
	}
	server, err := daemon.Ensure(ctx, cfg)
	return server.Operator(cfg), err
}

// with gives a command what it works on: the config, the machine or a client of the server.
func with[T any](get func(context.Context) (T, error), run func(*cobra.Command, []string, T) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		subject, err := get(cmd.Context())
		if err != nil {
			return err
		}
		return run(cmd, args, subject)
	}
}

// warn names the settings that have no effect.
func warn(cmd *cobra.Command, cfg *configs.Config) {
	for _, warning := range cfg.Warnings {
		cmd.PrintErrln("warning: " + terminal.Text(warning))
	}
}

// newLogger is for a command that may start a server, so it first gives the warnings about that one's settings.
func newLogger(cmd *cobra.Command, cfg *configs.Config) *slog.Logger {
	warn(cmd, cfg)
	return slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: cfg.Level()}))
}
