package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

var (
	errUnread       = errors.New("it is in the agent's queue, which the agent has not read")
	errAllowedFirst = errors.New("it had been allowed at the desk, and has run")
	errDeniedFirst  = errors.New("it had been denied at the desk")
	errTurnEnded    = errors.New("its turn ended before the tool's result came back")
	errLetStop      = errors.New("you let it stop")
)

// finish gives the agent the answer, unless err stands in the way. Only what the agent
// then has is collected, and the person is told of whatever it will never have.
func (r *relay) finish(ctx context.Context, err error) error {
	switch {
	case r.answer == nil:
		return err
	case r.prompt.Key == Idle && Instruction(*r.answer) == "":
		err = nil
	case r.prompt.Key == Idle && len(r.answer.Selected) > 0:
		// The only choice on a Stop card lets the agent stop, whatever is sent with it.
		r.tellUndelivered(ctx, "The agent did not get your note", errLetStop)
		return nil
	case err != nil:
		r.tellUndelivered(ctx, answerUndelivered, err)
		return err
	case r.prompt.NoteLater && Note(*r.answer) != "":
		return r.deliverWithNote(ctx, Note(*r.answer))
	default:
		if err = r.deliver(ctx); err != nil {
			return err
		}
	}
	r.collect(ctx)
	return err
}

// deliver returns nil once the agent has the answer. Otherwise it tells the person.
func (r *relay) deliver(ctx context.Context) error {
	give := func() error { return r.handOver(r.prompt.Deliver(context.WithoutCancel(ctx), *r.answer)) }
	var err error
	if r.prompt.Key == Idle {
		err = r.sendOn(r.event.Agent, r.answer.Typed(), give)
	} else {
		err = give()
	}
	if err == nil {
		err = r.confirm(ctx)
	}
	if err != nil {
		r.tellUndelivered(ctx, answerUndelivered, err)
	}
	return err
}

// handOver has the hook give the agent what was printed, unless that failed.
func (r *relay) handOver(err error) error {
	if err != nil {
		return err
	}
	return r.link.release(r.prompt.ExitCode, nil)
}

// confirm waits until the agent shows that it has taken what was delivered, where it may yet pass over that.
func (r *relay) confirm(ctx context.Context) error {
	switch {
	case r.prompt.Queued:
		if !until(ctx, r.Timeout, func() bool { return r.outcome() != "" }) || r.outcome() == bridge.DeskGone {
			return errUnread
		}
	case r.prompt.CallEnded != nil && !Allowed(*r.answer):
		until(ctx, r.Timeout, func() bool { return r.prompt.CallEnded() || r.told() != "" })
		// A command that starts now belongs to a later call, so only the event counts as a yes.
		if r.told() == bridge.DeskAllowed {
			return errAllowedFirst
		}
		if r.outcome() == bridge.DeskDenied {
			return errDeniedFirst
		}
	}
	return nil
}

// deliverWithNote is deliver for an Allow with a note, which it leaves for the event that ends the prompt.
func (r *relay) deliverWithNote(ctx context.Context, note string) error {
	var path string
	undelivered := fmt.Errorf("its hooks are too old; run `askbridge setup client %s --hooks`", r.asker.Client)
	if r.Follow {
		// Both files are in place before the tool can end.
		path, undelivered = r.State.create(r.event.Conversation, r.prompt.Key, noteFile, []byte(note))
		undelivered = cmp.Or(undelivered, r.State.show(&r.job.File, r.event.Conversation, r.prompt.Key))
		defer func() { _ = os.Remove(path) }() // The event that delivers it removes it.
	}
	if err := r.deliver(ctx); err != nil {
		return err
	}
	if undelivered == nil {
		until(ctx, r.Timeout, func() bool { return r.told() != "" })
		if os.Remove(path) != nil {
			r.collect(ctx)
			return nil
		}
		undelivered = errTurnEnded
	}
	r.tellUndelivered(ctx, noteUndelivered, undelivered)
	return nil
}

// collect makes the card say that the agent has its answer. If that fails it goes on saying "saved", which is true too.
func (r *relay) collect(ctx context.Context) {
	call := bridge.Call{ID: bridge.NewID("call"), WaitID: r.answer.WaitID, Caller: bridge.Caller{Session: r.asker.Session}}
	_, _ = r.Server.Result(context.WithoutCancel(ctx), call)
}

const (
	answerUndelivered = "Your answer did not reach the agent"
	noteUndelivered   = "The agent got your Allow, but not what you sent with it"
)

func (r *relay) tellUndelivered(ctx context.Context, what string, why error) {
	r.Server.TellUndelivered(context.WithoutCancel(ctx), r.asker, r.answer.WaitID, fmt.Sprintf("%s: %v.", what, why))
}

// addContext gives the model the notes of the prompts that an event has ended, and then any more text. It removes the notes that it has given.
func addContext(e Event, notes []endedFile, more string) error {
	var texts []string
	for _, file := range notes {
		if note, err := os.ReadFile(file.path); err == nil {
			texts = append(texts, string(note))
		}
	}
	if more != "" {
		texts = append(texts, more)
	}
	if len(texts) == 0 || e.AddContext == nil {
		return nil
	}
	if err := e.AddContext(strings.Join(texts, "\n\n")); err != nil {
		return err
	}
	for _, file := range notes {
		_ = os.Remove(file.path) // Another hook may have been quicker.
	}
	return nil
}
