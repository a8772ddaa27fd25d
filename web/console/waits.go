package console

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/settings"
	"github.com/askbridge/askbridge/web/client"
	"github.com/askbridge/askbridge/web/markdown"
	"github.com/askbridge/askbridge/web/rest"
)

const (
	// previewLength is how much of a question or an answer a list needs.
	previewLength = 200
	maxEarlier    = 20
)

// row is a wait in a list, with its texts cut short.
type row struct {
	client.Wait
	// Version changes whenever the wait does.
	Version int64 `json:"version"`
	// InRounds says that the end of the countdown starts overtime, and does not close the wait.
	InRounds bool `json:"inRounds,omitempty"`
	// ForOthers marks an open wait that an operator sees, but that does not concern them in person.
	ForOthers bool `json:"forOthers,omitempty"`
}

// page is a wait in full.
type page struct {
	row
	// TitleHTML is empty when the question is no fit heading. BodyHTML then begins with it.
	TitleHTML  markdown.HTML `json:"titleHtml"`
	BodyHTML   markdown.HTML `json:"bodyHtml"`
	Deliveries []delivery    `json:"deliveries"`
	// CommandShown says that the question is the very command that a grant would cover.
	CommandShown bool `json:"commandShown,omitempty"`
	// Earlier holds the latest waits from before this one, newest first: its thread's, or else its session's closed ones.
	Earlier []row `json:"earlier"`
}

type delivery struct {
	Channel string               `json:"channel"`
	State   bridge.DeliveryState `json:"state"`
	Error   string               `json:"error,omitempty"`
	// HeldUntil is set while the channel's turn has yet to come.
	HeldUntil int64 `json:"heldUntil,omitempty"`
}

// list gives the open waits, oldest first, the names of sessions, and the time by which their countdowns run.
func (c console) list(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	waits, err := c.reader(who).OpenWaits(r.Context())
	if err != nil {
		return err
	}
	names, err := c.sessionNames(r.Context(), who, waits)
	if err != nil {
		return err
	}
	listed := rows(waits)
	for i, wait := range waits {
		listed[i].ForOthers = who.Person != "" && !wait.Audience().Concerns(who.Person)
	}
	return replyCompressed(w, r, rest.Object{"waits": listed, "names": names, "now": bridge.Millis(time.Now())})
}

// sessionNames returns the names of the sessions that have a wait which the caller may see.
func (c console) sessionNames(ctx context.Context, who rest.Identity, open []bridge.Wait) (map[string]string, error) {
	reader := c.reader(who)
	names, err := c.policy.Settings(ctx, settings.SessionNames)
	if err != nil || reader.Reach.All() {
		return names, err
	}
	for key := range names {
		credential, id := settings.SplitSessionKey(key)
		if slices.ContainsFunc(open, func(w bridge.Wait) bool {
			return w.Asker.Session == id && (credential == "" || credential == w.Asker.Credential)
		}) {
			continue
		}
		if seen, err := reader.HasClosed(ctx, bridge.Caller{Credential: credential, Session: id}); err != nil {
			return nil, err
		} else if !seen {
			delete(names, key)
		}
	}
	return names, nil
}

// show gives one wait, open or closed.
func (c console) show(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	wait, err := c.reader(who).Get(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	earlier, err := c.reader(who).Earlier(r.Context(), wait, maxEarlier)
	if err != nil {
		return err
	}
	p := page{row: whole(wait), Deliveries: deliveries(wait), Earlier: rows(earlier)}
	p.TitleHTML, p.BodyHTML = markdown.Question(strings.TrimSpace(wait.Question.Text), wait.Question.Context)
	p.Question, p.Context = preview(wait.Question), ""
	p.CommandShown = wait.Question.Scope.Command != "" && wait.Question.Scope.Command == wait.Question.Text
	return replyCompressed(w, r, p)
}

// cancel cancels the waits that the page showed, less any that have closed since.
func (c console) cancel(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var body struct {
		IDs []string `json:"ids"`
	}
	if err := rest.ReadJSON(w, r, &body); err != nil {
		return err
	}
	canceled := 0
	for _, id := range body.IDs {
		err := c.waits.Cancel(r.Context(), who.Caller(""), id, who.Actor(r))
		if err == nil {
			canceled++
		} else if _, closed := errors.AsType[*bridge.ClosedError](err); !closed && !errors.Is(err, bridge.ErrNotFound) {
			return err
		}
	}
	return rest.OK(w, rest.Object{"canceled": canceled})
}

func deliveries(w bridge.Wait) []delivery {
	all := []delivery{}
	for _, channel := range slices.Sorted(maps.Keys(w.Deliveries)) {
		d := delivery{Channel: channel, State: w.DeliveryState(channel), Error: w.Deliveries[channel].Error}
		if turn := w.Deliveries[channel].Turn; d.State == bridge.DeliveryQueued && turn.After(time.Now()) {
			d.HeldUntil = bridge.Millis(turn)
		}
		all = append(all, d)
	}
	return all
}

func whole(w bridge.Wait) row {
	return row{Wait: rest.View(w), Version: w.Version, InRounds: w.Overtime.Length > 0}
}

func rows(waits []bridge.Wait) []row {
	all := make([]row, len(waits))
	for i, w := range waits {
		view := whole(w)
		view.Prompt = client.Prompt{Question: preview(w.Question), Header: w.Question.Header, Thread: view.Thread}
		if view.Progress = nil; view.Ending != nil {
			view.UserMessage, view.Answers = cut(view.UserMessage), nil
		}
		all[i] = view
	}
	return all
}

func preview(q bridge.Question) string {
	return cut(cmp.Or(strings.TrimSpace(q.Text), strings.TrimSpace(q.Context)))
}

func cut(text string) string {
	if kept := bridge.Head(text, previewLength); kept != text {
		return kept + "…"
	}
	return text
}

// replyCompressed is rest.OK for a reply that a phone fetches often and that may be large.
func replyCompressed(w http.ResponseWriter, r *http.Request, body any) error {
	data, err := json.Marshal(body)
	if err != nil {
		return err
	}
	if acceptsGzip(r) {
		data = compress(data)
		w.Header().Set("Content-Encoding", "gzip")
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	_, _ = w.Write(data) // A caller that has gone cannot be told anything more.
	return nil
}
