package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// note is what a person added to an Allow, kept for the event that can carry it.
type note struct {
	Text  string
	Asker bridge.Asker
	Wait  string
}

// finish gives the agent the answers, unless err stands in the way. Only what the agent
// then has is collected, and the person is told of whatever it will never have.
func (r *relay) finish(ctx, showing context.Context, err error) (delivered bool, _ error) {
	ctx = context.WithoutCancel(ctx)
	if len(r.answers) == 0 {
		return false, err
	}
	if r.prompt.Key == Idle && Instruction(r.answers[0]) == "" {
		r.collect(ctx, r.asker, r.answers[0].WaitID)
		return false, nil
	}
	if err == nil {
		err = r.prompt.Deliver(ctx, r.answers)
	}
	if err == nil && r.prompt.Queued {
		if pause(showing, r.Timeout) || cmp.Or(r.outcome(), bridge.DeskGone) == bridge.DeskGone {
			err = errors.New("it is in the agent's queue, which the agent has not read")
		}
	}
	if err != nil {
		r.tellUndelivered(ctx, r.asker, "Your answer did not reach the agent", err)
		return false, err
	}
	if text := Note(r.answers[0]); r.prompt.NoteLater && text != "" {
		if err := r.leaveNote(note{text, r.asker, r.answers[0].WaitID}); err != nil {
			r.tellUndelivered(ctx, r.asker, noteUndelivered, err)
		}
		return true, nil
	}
	for _, answer := range r.answers {
		r.collect(ctx, r.asker, answer.WaitID)
	}
	return true, nil
}

// collect makes a card say that the agent has its answer. If that fails it goes on saying "saved", which is true too.
func (h Hook) collect(ctx context.Context, asker bridge.Asker, waitID string) {
	_, _ = h.Server.Result(ctx, bridge.Call{ID: bridge.NewID("call"), WaitID: waitID, Caller: bridge.Caller{Session: asker.Session}})
}

// tellUndelivered is the last thing that a hook can do for an answer, so its own failure is not reported.
func (h Hook) tellUndelivered(ctx context.Context, asker bridge.Asker, what string, why error) {
	_, _ = h.Server.Notify(ctx, asker, "Not delivered", fmt.Sprintf("%s: %v.", what, why))
}

const noteUndelivered = "The agent got your Allow, but not what you sent with it"

func (r *relay) leaveNote(n note) error {
	if !r.Follow {
		return fmt.Errorf("its hooks are too old; run `askbridge setup client %s --hooks`", r.asker.Client)
	}
	data, _ := json.Marshal(n) // Strings cannot fail.
	_, err := r.State.create(r.conversation, r.prompt.Key, noteFile, data)
	return err
}

// deliverNotes gives the model the notes of the prompts that an event has ended.
func (h Hook) deliverNotes(ctx context.Context, e Event, files []endedFile) {
	var notes []note
	var texts []string
	for _, file := range files {
		var n note
		if data, ok := take(file.path); ok && json.Unmarshal(data, &n) == nil {
			notes, texts = append(notes, n), append(texts, n.Text)
		}
	}
	err := errors.New("its turn ended before the tool's result came back")
	if e.AddContext != nil && len(notes) > 0 {
		err = e.AddContext(strings.Join(texts, "\n\n"))
	}
	for _, n := range notes {
		if err != nil {
			h.tellUndelivered(ctx, n.Asker, noteUndelivered, err)
		} else {
			h.collect(ctx, n.Asker, n.Wait)
		}
	}
}
