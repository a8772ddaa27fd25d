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

// finder is [daemon.Find], or [daemon.Ensure] for a command that should start a server where none is running.
type finder func(context.Context, *configs.Config) (daemon.Server, error)

// connect returns the operator's client of the server.
func (s *settings) connect(ctx context.Context, find finder) (*client.Client, error) {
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

type runFunc = func(cmd *cobra.Command, args []string) error

// withClient gives a command the operator's client of the server.
func (s *settings) withClient(find finder, run func(*cobra.Command, []string, *client.Client) error) runFunc {
	return func(cmd *cobra.Command, args []string) error {
		c, err := s.connect(cmd.Context(), find)
		if err != nil {
			return err
		}
		return run(cmd, args, c)
	}
}

// withConfig gives a command the settings by which to reach the server.
func (s *settings) withConfig(run func(*cobra.Command, []string, *configs.Config) error) runFunc {
	return func(cmd *cobra.Command, args []string) error {
		cfg, err := s.load()
		if err != nil {
			return err
		}
		return run(cmd, args, cfg)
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
