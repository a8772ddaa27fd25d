// Package cli owns what the commands say to a person at a terminal: the wait of `askbridge ask`, and the reports of the others.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/remote"
	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/web/rest"
)

// Exit is the exit status of a command that has said all that it has to say.
type Exit int

func (e Exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// The exit statuses other than 0.
const (
	ExitNo       Exit = 1
	ExitError    Exit = 2
	ExitExpired  Exit = 3
	ExitCanceled Exit = 4
)

// Ask is one run of `askbridge ask`.
type Ask struct {
	bridge.Request
	JSON bool
	// Stdout gets the answer alone, and Stderr all else.
	Stdout, Stderr io.Writer
}

// Run asks, waits and prints the answer. The end of ctx withdraws the question. Any outcome but an answer or a yes is an [Exit].
func (a Ask) Run(ctx context.Context, backend *remote.Backend) error {
	call := bridge.Call{ID: bridge.NewID("call"), Caller: bridge.Caller{Session: a.Asker.Session}, Block: bridge.Forever}
	a.Attended, a.Call = true, call.ID
	// Ctrl-C must not cut this short, or a stored wait could be left with nobody to cancel it.
	ticket, err := backend.Ask(context.WithoutCancel(ctx), a.Request)
	if err != nil {
		return err
	}
	call.WaitID = ticket.WaitID

	stopShowing := showWaiting(ctx, a.Stderr, backend, ticket, a.Question)
	result, err := backend.Result(ctx, call)
	stopShowing()
	switch {
	case ctx.Err() != nil && ticket.Attached && a.Key != "":
		return a.end(ExitCanceled, "Stopped waiting. Another run asked this question, so it stays open.")
	case ctx.Err() != nil:
		err := backend.Cancel(context.WithoutCancel(ctx), call.Caller, call.WaitID, bridge.Actor{})
		if _, closed := errors.AsType[*bridge.ClosedError](err); err != nil && !closed {
			return fmt.Errorf("withdraw %s: %w", call.WaitID, err)
		}
		return a.end(ExitCanceled, "Canceled.")
	case err != nil:
		return err
	}
	if err := a.print(result); err != nil {
		return errors.Join(fmt.Errorf("print the answer: %w", err), backend.Abandon(ctx, call))
	}
	return a.conclude(result)
}

// print writes the answer: a line for each chosen label, then what was typed.
func (a Ask) print(r bridge.Result) error {
	if a.JSON {
		return PrintJSON(a.Stdout, rest.ViewResult(r))
	}
	if r.Status != bridge.Answered {
		return nil
	}
	lines := slices.Clone(r.Selected)
	if a.Question.YesNo {
		lines = nil
	}
	if r.Answer != strings.Join(lines, ", ") {
		lines = append(lines, r.Answer)
	}
	if r.Note != "" {
		lines = append(lines, r.Note)
	}
	text := strings.Join(lines, "\n")
	if terminal.Is(a.Stdout) {
		text = terminal.Text(text)
	}
	_, err := fmt.Fprintln(a.Stdout, text)
	return err
}

func (a Ask) conclude(r bridge.Result) error {
	if r.Status == bridge.Expired {
		return a.end(ExitExpired, "The question expired unanswered. This is not approval.")
	}
	if r.Status != bridge.Answered {
		return a.end(ExitCanceled, fmt.Sprintf("The question was %s. This is not approval.", r.Status))
	}
	fmt.Fprintln(a.Stderr, terminal.Text(fmt.Sprintf("Answered by %s via %s.", r.By, r.Via)))
	for _, file := range slices.Concat(r.Images, r.Files) {
		fmt.Fprintln(a.Stderr, terminal.Text("Attached: "+cmp.Or(file.Path, file.URL, file.Name)))
	}
	if len(a.Question.Steps) == 1 {
		a.Question = a.Question.Step(1)
	}
	if a.Question.IsYesNo() && !a.Question.Approves(r.Selected) {
		return ExitNo
	}
	return nil
}

func (a Ask) end(status Exit, why string) error {
	fmt.Fprintln(a.Stderr, why)
	return status
}
