package hook

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/fit"
	"github.com/askbridge/askbridge/internal/workspace"
)

const (
	// awayEvery is how often a waiting hook asks whether people are away.
	awayEvery = 2 * time.Second
	// outageTimeout is how long a hook that blocks its agent gives a server to come back.
	outageTimeout = 10 * time.Second
	// maxIdleAge is how long after an agent has stopped it still gets a card when away is turned on.
	maxIdleAge = 15 * time.Minute
)

var (
	errAtDesk = errors.New("away is off")
	errEnded  = errors.New("the prompt is no longer showing")
	errTimeUp = errors.New("the hook's time is up")
	// errCutOff comes from a server that has not heard from this machine for longer than the grace.
	errCutOff = errors.New("the question was interrupted")
)

// relay offers one prompt to the person, whenever they are away.
type relay struct {
	Hook
	prompt  Prompt
	event   Event
	asker   bridge.Asker
	job     job
	link    *link
	started time.Time
	// answer is not collected until the agent has it.
	answer *bridge.Result

	// answeredAtDesk is the wait of a permission that was closed before its yes or no was known.
	answeredAtDesk string

	// mu guards outcome, which two goroutines call.
	mu sync.Mutex
}

func (h Hook) newRelay(e Event, j job, l *link) *relay {
	r := &relay{Hook: h, prompt: *e.Prompt, event: e, asker: workspace.At(e.Dir), job: j, link: l, started: j.Origin.At}
	// With no directory, no later hook takes over this one's wait: its Allow is for this prompt alone.
	r.asker.Client, r.asker.Session, r.asker.Dir = h.Client, bridge.NewID("hook"), ""
	r.asker.Conversation = e.Agent.ID
	return r
}

// serve stays with the prompt until its card is final. It runs where the agent cannot kill it.
func (r *relay) serve(ctx context.Context) error {
	defer func() { _ = os.Remove(r.job.File) }() // Without Follow there is none.
	err := r.run(ctx)
	if errors.Is(err, errAtDesk) && r.prompt.ShowsAfter && r.Follow {
		if err = r.State.show(&r.job.File, r.event.Conversation, r.prompt.Key); err == nil && r.link.release(0, nil) == nil {
			r.leaveToDesk()
			err = r.run(ctx)
		}
	}
	if errors.Is(err, errAtDesk) || errors.Is(err, errEnded) {
		err = nil
	}
	_ = r.link.release(0, err) // It carries no answer.
	if r.answeredAtDesk != "" && r.Follow {
		r.tellYesOrNo(ctx, r.answeredAtDesk)
	}
	return err
}

// leaveToDesk is for a Blocking prompt whose hook has returned. The agent now takes an answer only at its terminal.
func (r *relay) leaveToDesk() {
	r.prompt.Mode, r.prompt.Deliver, r.prompt.Stuck = Background, nil, OnlyAtDesk
}

// run returns once the prompt has been answered, has ended or cannot be offered any longer.
func (r *relay) run(ctx context.Context) error { return r.finish(ctx, r.ask(ctx)) }

// ask gets an answer to the prompt's question.
func (r *relay) ask(ctx context.Context) (err error) {
	showing, end := context.WithCancel(ctx)
	var watching sync.WaitGroup
	defer watching.Wait()
	defer end()
	watching.Go(func() {
		until(showing, bridge.Forever, func() bool { return r.link.broken() || r.outcome() != "" })
		end()
	})

	if r.prompt.holdsTurn(r.event.Agent) {
		watching.Go(func() { r.passMessages(showing) })
	}

	if err := r.Server.Start(showing); err != nil && r.prompt.Mode == Blocking {
		return err
	}
	for r.answer == nil && err == nil {
		if err = r.awaitAway(showing); err != nil {
			break
		}
		r.confirmScope(showing)
		if r.outcome() != "" { // It ended since the last look.
			return errEnded
		}
		if r.prompt.Deliver == nil {
			return r.tellStuck(showing)
		}
		err = r.showCard(showing)
		if errors.Is(err, errAtDesk) && r.prompt.Mode != Blocking || errors.Is(err, errCutOff) && r.outcome() == "" {
			err = nil
		}
	}
	// Someone at the desk may have been a moment quicker.
	if showing.Err() != nil || r.outcome() != "" {
		return errEnded
	}
	return err
}

// confirmScope waits for the watcher's first report, which ends the grants of an earlier run
// of the conversation. If that does not come, the permission is asked with no scope, which no grant covers.
func (r *relay) confirmScope(ctx context.Context) {
	q, agent := &r.prompt.Question, r.event.Agent.ID
	if agent != "" && !q.Scope.IsZero() && !until(ctx, requestTimeout, func() bool { return r.State.reported(agent) }) {
		q.Scope = bridge.Scope{}
	}
}

// passMessages lets a message send the agent on, as a reply to the card would. That ends the prompt.
func (r *relay) passMessages(ctx context.Context) {
	e := r.event
	e.Agent.Wake = func(ctx context.Context, text string) error { return r.handOver(r.prompt.SendOn(ctx, text)) }
	r.awaitMessages(ctx, e, func(status) bool { return true })
}

func (r *relay) deadline() time.Time { return r.started.Add(r.Timeout) }

// awaitAway returns nil once people are away. A Blocking prompt cannot wait for that.
func (r *relay) awaitAway(ctx context.Context) error {
	for {
		away, err := r.Server.Away(ctx)
		switch {
		case away:
			return nil
		case r.prompt.Mode == Blocking && err != nil:
			return err
		case r.prompt.Mode == Blocking:
			return errAtDesk
		case time.Now().After(r.deadline()), r.prompt.Key == Idle && time.Since(r.started) > maxIdleAge, !pause(ctx, awayEvery):
			return errEnded
		}
	}
}

// tellStuck sends a notification that leads with what the agent wants, as its card would.
func (r *relay) tellStuck(ctx context.Context) error {
	q, title := r.prompt.Question, ""
	message := "Stuck since " + r.started.Format("15:04") + ". " + r.prompt.Stuck
	if q.RepeatsContext() {
		title = bridge.Headline(q.Context)
	} else {
		message = q.Text + "\n\n" + message
	}
	if q.Context != "" {
		message += bridge.ContextRule + q.Context
	}
	_, err := r.Server.Notify(ctx, r.asker, title, fit.Question(bridge.Question{Text: message}).Text)
	return err
}

// showCard asks the question, and withdraws its card unless that is answered.
func (r *relay) showCard(ctx context.Context) error {
	// With GivesUp in the past, the call reads an answer without marking it as received.
	call := bridge.Call{ID: bridge.NewID("call"), Caller: bridge.Caller{Session: r.asker.Session}, Block: awayEvery, GivesUp: r.started, Relay: true}
	// Cut short, the request might leave a card whose id nobody knows.
	ticket, err := r.Server.Ask(context.WithoutCancel(ctx), bridge.Request{
		Question: r.prompt.Question, Asker: r.asker, Attended: true, Call: call.ID,
		Timeout: new(max(time.Until(r.deadline()), time.Second)),
	})
	if err != nil {
		return err
	}
	call.WaitID = ticket.WaitID
	answer, err := r.await(ctx, call)
	if err != nil && !errors.Is(err, bridge.ErrUnavailable) {
		if last, answered := r.withdraw(context.WithoutCancel(ctx), call, err); answered {
			answer, err = last, nil
		}
	}
	if err == nil {
		r.answer = &answer
	}
	return err
}

func (r *relay) await(ctx context.Context, call bridge.Call) (bridge.Result, error) {
	for heard := time.Now(); ; {
		result, err := r.Server.Result(ctx, call)
		// A card can be extended or frozen, but the agent's time-out for a hook cannot.
		timeUp := time.Since(r.deadline()) > awayEvery
		switch {
		case errors.Is(err, bridge.ErrUnavailable) && !timeUp && (r.prompt.Mode != Blocking || time.Since(heard) < outageTimeout):
			continue
		case ctx.Err() != nil:
			return result, errEnded
		case err != nil || result.Status == bridge.Answered:
			return result, err
		case result.Status == bridge.Interrupted:
			return result, errCutOff
		case result.Status != bridge.Pending:
			return result, fmt.Errorf("the question was %s", result.Status)
		case timeUp:
			return result, errTimeUp
		}
		heard = time.Now()
		if away, err := r.Server.Away(ctx); err == nil && !away {
			return result, errAtDesk
		}
	}
}

// withdraw closes the card, or returns the answer that got there first.
func (r *relay) withdraw(ctx context.Context, call bridge.Call, why error) (_ bridge.Result, answered bool) {
	outcome := bridge.DeskContinued
	if errors.Is(why, errEnded) {
		outcome = r.endedAs(ctx)
	}
	if r.Server.CloseAtDesk(ctx, call.WaitID, outcome) == nil {
		if outcome == bridge.DeskAnswered && r.prompt.Question.Permission {
			r.answeredAtDesk = call.WaitID
		}
		return bridge.Result{}, false
	}
	call.Block = 0
	result, err := r.Server.Result(ctx, call)
	return result, err == nil && result.Status == bridge.Answered
}
