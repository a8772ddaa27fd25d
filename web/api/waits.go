package api

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/client"
	"github.com/askbridge/askbridge/web/rest"
)

// The range of one extension, in seconds.
const minExtension, maxExtension = 30, 3600

func (a *API) listWaits(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	waits, err := a.reader(who).OpenWaits(r.Context())
	return reply(w, rest.Object{"waits": rest.Views(waits), "count": len(waits)}, err)
}

func (a *API) getWait(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	wait, err := a.wait(r, who)
	if err == nil && !wait.Open() {
		return &bridge.ClosedError{Status: wait.Status, Actor: wait.ClosedBy, Denied: wait.Denied()}
	}
	channels := []string{}
	for _, name := range slices.Sorted(maps.Keys(wait.Deliveries)) {
		if listed, _ := a.channelAccess(who, name); listed {
			channels = append(channels, name)
		}
	}
	return reply(w, rest.Object{"wait": rest.View(wait), "channels": channels}, err)
}

func (a *API) getFile(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	wait, err := a.Waits.Get(r.Context(), r.PathValue("id"))
	if err == nil && !who.Caller("").Resuming(wait).Sees(wait) {
		err = bridge.ErrNotFound
	}
	file, missing := wait.Attachment(r.PathValue("file"))
	if err := cmp.Or(err, missing); err != nil {
		return err
	}
	return rest.ServeFile(w, r, a.Files, file)
}

func (a *API) respond(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	answer, err := rest.ReadAnswer(w, r, a.Files)
	defer a.Files.DiscardFiles(r.Context(), answer.Attachments...)
	limit := cmp.Or(a.Configured().AnswerChars, bridge.MaxText)
	switch {
	case err != nil:
		return err
	case strings.TrimSpace(answer.Text) == "" && len(answer.Selected)+len(answer.Steps)+len(answer.Attachments) == 0 && !answer.ForSession:
		return badField("empty-message", "message", "must not be blank when no option or file is sent")
	case utf8.RuneCountInString(answer.Text) > limit:
		rule := fmt.Sprintf("must be at most %d characters", limit)
		if limit < bridge.MaxText {
			rule += " (limits.answer_chars)"
		}
		return badField(fmt.Sprintf("message-too-long(max=%d)", limit), "message", rule)
	}
	wait, refused, err := a.Waits.Answer(r.Context(), r.PathValue("id"), answer, who.Actor(r))
	body := rest.Accepted(refused)
	if wait.Open() {
		body["approvals"] = rest.View(wait).Approvals
	}
	if wait.Denied() {
		body["denied"] = true
	}
	return reply(w, body, err)
}

// badField is bad input that the API has a fixed code for.
func badField(code, field, rule string) error {
	return &client.Error{HTTPStatus: http.StatusBadRequest, Code: code, Message: field + " " + rule, Field: field, Rule: rule}
}

func (a *API) cancel(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	if outcome := r.URL.Query().Get("atDesk"); outcome != "" {
		return done(w, a.Waits.CloseAtDesk(r.Context(), who.Caller(""), r.PathValue("id"), bridge.DeskOutcome(outcome)))
	}
	return done(w, a.Waits.Cancel(r.Context(), who.Caller(""), r.PathValue("id"), who.Actor(r)))
}

func (a *API) cancelAll(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	canceled, err := a.Waits.CancelAll(r.Context(), who.Actor(r))
	if err != nil {
		return err
	}
	a.Events.Record(r.Context(), bridge.LogEntry{Type: "waits_cancel_all", Data: rest.Object{"canceled": canceled, "by": who.Credential}})
	return rest.OK(w, rest.Object{"ok": true, "canceled": canceled})
}

func (a *API) extend(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	var body struct {
		Seconds int `json:"seconds"`
	}
	fields, err := rest.ReadObject(w, r)
	if err := cmp.Or(err, fields.DecodeKnown(&body)); err != nil {
		return err
	}
	if body.Seconds < minExtension || body.Seconds > maxExtension {
		return badField(fmt.Sprintf("invalid-seconds(range=%d-%d)", minExtension, maxExtension),
			"seconds", fmt.Sprintf("must be from %d to %d", minExtension, maxExtension))
	}
	return countdown(func(ctx context.Context, id string, by bridge.Actor) (bridge.Wait, error) {
		return a.Waits.Extend(ctx, id, time.Duration(body.Seconds)*time.Second, by)
	})(w, r, who)
}

// countdown serves a change to a wait's countdown.
func countdown(change func(ctx context.Context, id string, by bridge.Actor) (bridge.Wait, error)) rest.Handler {
	return func(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
		wait, err := change(r.Context(), r.PathValue("id"), who.Actor(r))
		view := rest.View(wait)
		return reply(w, rest.Object{"ok": true, "newExpiresAt": view.ExpiresAt, "frozenSeconds": view.FrozenSeconds}, err)
	}
}
