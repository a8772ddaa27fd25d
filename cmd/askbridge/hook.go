package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/cmd/askbridge/daemon"
	"github.com/askbridge/askbridge/cmd/askbridge/hook"
	"github.com/askbridge/askbridge/cmd/askbridge/remote"
	"github.com/askbridge/askbridge/cmd/askbridge/workspace"
	"github.com/askbridge/askbridge/internal/terminal"
)

const (
	// hookTimeout is under the 600 s that both agents give a hook by default.
	hookTimeout = 9 * time.Minute
	// hookRound is how often a waiting hook checks that people are still away.
	hookRound = 2 * time.Second
	// hookOutage is how long a waiting hook gives a server to come back.
	hookOutage = 10 * time.Second
)

var errNotAway = errors.New("away is off")

func hookCommand(s *settings) *cobra.Command {
	var timeout durationFlag
	var url string
	cmd := &cobra.Command{
		Use:   "hook claude|codex",
		Short: "Send an agent's own prompts to the phone, while away is on",
		Long: "Read a hook event on stdin, ask a person, and print the decision. With away off, or on\n" +
			"any error or expiry, it prints nothing, and the agent shows its own prompt.\n" +
			"`askbridge setup client NAME --hooks` installs it.",
		ValidArgs: []string{"claude", "codex"},
		RunE: func(cmd *cobra.Command, args []string) error {
			client := map[string]string{"[claude]": "claude-code", "[codex]": "codex"}[fmt.Sprint(args)]
			if client == "" {
				return hookMisused(cmd, errors.New("name the agent: claude or codex"))
			}
			if err := runHook(cmd, s, client, url, *cmp.Or(timeout.value, new(hookTimeout))); err != nil && !errors.Is(err, errNotAway) {
				cmd.PrintErrln(daemon.ErrorPrefix + "no decision: " + terminal.Text(err.Error()))
			}
			return nil
		},
	}
	cmd.Flags().Var(&timeout, "timeout", "how long to wait for a person; keep it under the hook's own time-out (default 9m)")
	cmd.Flags().StringVar(&url, "url", "", "the `address` of a server elsewhere, in place of ASKBRIDGE_URL")
	cmd.SetFlagErrorFunc(hookMisused)
	return cmd
}

// hookMisused ends with 1. To an agent, the usual 2 is a decision.
func hookMisused(cmd *cobra.Command, err error) error {
	cmd.PrintErrln(daemon.ErrorPrefix + usageError(cmd, err).Error())
	return exitNo
}

func runHook(cmd *cobra.Command, s *settings, client, url string, timeout time.Duration) error {
	var event hook.Event
	if err := json.NewDecoder(cmd.InOrStdin()).Decode(&event); err != nil {
		return fmt.Errorf("stdin is not a hook's event: %w", err)
	}
	handle := event.Handler()
	if handle == nil {
		return nil
	}
	cfg, err := s.load()
	if err != nil {
		return err
	}
	cfg.URL = cmp.Or(url, cfg.URL)
	a := hookAsker{backend: remote.New(cfg, buildVersion(), "cli", newLogger(cmd, cfg)), asker: workspace.At(event.Dir), deadline: time.Now().Add(timeout)}
	defer a.backend.Close()
	// With no directory, no later hook takes over this one's wait: its Allow is for this prompt alone.
	a.asker.Session, a.asker.Client, a.asker.Dir = bridge.NewID("hook"), client, ""

	decision, err := handle(cmd.Context(), a.ask)
	if decision == nil || err != nil {
		return err
	}
	return printJSON(cmd.OutOrStdout(), decision)
}

// hookAsker asks a hook's questions, which share one deadline.
type hookAsker struct {
	backend  *remote.Backend
	asker    bridge.Asker
	deadline time.Time
}

func (a hookAsker) ask(ctx context.Context, q bridge.Question) (bridge.Result, error) {
	if err := a.needAway(ctx); err != nil {
		return bridge.Result{}, err
	}
	call := bridge.Call{ID: bridge.NewID("call"), Caller: bridge.Caller{Session: a.asker.Session}, Block: hookRound}
	ticket, err := a.backend.Ask(ctx, bridge.Request{
		Question: q, Asker: a.asker, Timeout: new(max(time.Until(a.deadline), time.Second)), Attended: true, Call: call.ID,
	})
	if err != nil {
		return bridge.Result{}, err
	}
	call.WaitID = ticket.WaitID
	r, err := a.await(ctx, call)
	if err != nil && !errors.Is(err, bridge.ErrUnavailable) {
		// The agent's own prompt takes over, so the card must not go on offering to answer it.
		_ = a.backend.Cancel(context.WithoutCancel(ctx), call.Caller, call.WaitID, bridge.Actor{})
	}
	return r, err
}

func (a hookAsker) await(ctx context.Context, call bridge.Call) (bridge.Result, error) {
	for heard := time.Now(); ; {
		r, err := a.backend.Result(ctx, call)
		switch {
		case errors.Is(err, bridge.ErrUnavailable) && time.Since(heard) < hookOutage:
			continue
		case err != nil || r.Status == bridge.Answered:
			return r, err
		case r.Status != bridge.Pending:
			return r, fmt.Errorf("the question was %s", r.Status)
		case time.Since(a.deadline) > hookRound:
			// A card can be extended or frozen, but the agent's patience with a hook cannot.
			return r, errors.New("the hook's time is up")
		}
		if heard = time.Now(); errors.Is(a.needAway(ctx), errNotAway) {
			return r, errNotAway
		}
	}
}

func (a hookAsker) needAway(ctx context.Context) error {
	c, err := a.backend.Connect(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, hookOutage)
	defer cancel()
	away, err := c.Away(ctx)
	if err == nil && !away {
		return errNotAway
	}
	return err
}
