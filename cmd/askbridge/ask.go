package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/remote"
	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/internal/workspace"
	"github.com/askbridge/askbridge/web/rest"
)

// asking is one run of `askbridge ask`.
type asking struct {
	question     bridge.Question
	context      contextFlags
	project, key string
	timeout      durationFlag
	json         bool
}

func askCommand(s *settings) *cobra.Command {
	a := &asking{}
	cmd := &cobra.Command{
		Use:   "ask QUESTION",
		Short: "Ask a person, and print the answer",
		Long: "Ask a person, and print the answer on stdout. Ctrl-C withdraws the question.\n\n" +
			"Exit status: 0 answered, 1 anything but yes to a yes-or-no question, 2 error, 3 expired,\n" +
			"4 canceled or interrupted. --yes-no makes such a question, and so does -o Yes -o No.",
		Example: `  askbridge ask "Ship it?" -o Yes -o No` + "\n" + `  git diff | askbridge ask "Commit this?" --yes-no --context - && git commit -a`,
		Args:    arguments(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			a.question.Text = args[0]
			if a.question.Context, err = a.context.read(cmd); err != nil {
				return err
			}
			cfg, err := s.load()
			if err != nil {
				return err
			}
			return a.run(cmd, cfg)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&a.question.Options, "option", "o", nil, "an `option` to offer; repeat it for each")
	flags.BoolVar(&a.question.Multiple, "multiple", false, "let several options be chosen")
	flags.BoolVar(&a.question.YesNo, "yes-no", false, "ask for approval, and exit with 0 only for yes")
	a.context.add(cmd, "question")
	flags.StringVar(&a.question.Header, "header", "", "a `topic` in a word or two")
	flags.StringVar(&a.project, "project", "", "the project's `name` (default: this repository's)")
	flags.Var(&a.timeout, "timeout", "when the question expires, such as 10m; 0 is never (default: waits.timeout)")
	flags.StringVar(&a.key, "key", "", "an `id` that lets a later run attach to this question")
	flags.BoolVar(&a.json, "json", false, "print the whole result as JSON")
	return cmd
}

func (a *asking) run(cmd *cobra.Command, cfg *configs.Config) error {
	ctx := cmd.Context()
	backend := remote.New(cfg, buildVersion(), "cli", newLogger(cmd, cfg))
	defer backend.Close()

	asker := workspace.Here(bridge.NewID("cli"))
	asker.Project = cmp.Or(a.project, asker.Project)
	call := bridge.Call{ID: bridge.NewID("call"), Caller: bridge.Caller{Session: asker.Session}, Block: bridge.Forever}
	// Ctrl-C must not cut this short, or a stored wait could be left with nobody to cancel it.
	ticket, err := backend.Ask(context.WithoutCancel(ctx), bridge.Request{
		Question: a.question, Asker: asker, Key: a.key, Timeout: a.timeout.value, DefaultTimeout: cfg.OwnTimeout(), Attended: true, Call: call.ID,
	})
	if err != nil {
		return err
	}
	call.WaitID = ticket.WaitID

	stopShowing := showWaiting(ctx, cmd.ErrOrStderr(), backend, ticket, a.question)
	result, err := backend.Result(ctx, call)
	stopShowing()
	if ctx.Err() != nil && ticket.Attached && a.key != "" {
		cmd.PrintErrln("Stopped waiting. Another run asked this question, so it stays open.")
		return exitCanceled
	}
	if ctx.Err() != nil {
		return withdraw(context.WithoutCancel(ctx), cmd, backend, call)
	}
	if err != nil {
		return err
	}
	if err := a.print(cmd.OutOrStdout(), result); err != nil {
		return errors.Join(fmt.Errorf("print the answer: %w", err), backend.Abandon(ctx, call))
	}
	return a.conclude(cmd, result)
}

func withdraw(ctx context.Context, cmd *cobra.Command, backend *remote.Backend, call bridge.Call) error {
	err := backend.Cancel(ctx, call.Caller, call.WaitID, bridge.Actor{})
	if _, closed := errors.AsType[*bridge.ClosedError](err); err != nil && !closed {
		return fmt.Errorf("withdraw %s: %w", call.WaitID, err)
	}
	cmd.PrintErrln("Canceled.")
	return exitCanceled
}

// print writes the answer: a line for each chosen label, then what was typed.
func (a *asking) print(out io.Writer, r bridge.Result) error {
	if a.json {
		return printJSON(out, rest.ViewResult(r))
	}
	if r.Status != bridge.Answered {
		return nil
	}
	lines := slices.Clone(r.Selected)
	if a.question.YesNo {
		lines = nil
	}
	if r.Answer != strings.Join(lines, ", ") {
		lines = append(lines, r.Answer)
	}
	if r.Note != "" {
		lines = append(lines, r.Note)
	}
	text := strings.Join(lines, "\n")
	if terminal.Is(out) {
		text = terminal.Text(text)
	}
	_, err := fmt.Fprintln(out, text)
	return err
}

func (a *asking) conclude(cmd *cobra.Command, r bridge.Result) error {
	switch r.Status {
	case bridge.Answered:
		cmd.PrintErrln(terminal.Text(fmt.Sprintf("Answered by %s via %s.", r.By, r.Via)))
		if len(r.Images) > 0 && !a.json {
			cmd.PrintErrf("The answer has %d image(s), which the console shows and --json prints.\n", len(r.Images))
		}
		if a.question.IsYesNo() && !a.question.Approves(r.Selected) {
			return exitNo
		}
		return nil
	case bridge.Expired:
		cmd.PrintErrln("The question expired unanswered. This is not approval.")
		return exitExpired
	default:
		cmd.PrintErrf("The question was %s. This is not approval.\n", r.Status)
		return exitCanceled
	}
}
