package aiia

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/jsonarg"
	"github.com/askbridge/askbridge/internal/settings"
	"github.com/askbridge/askbridge/web/rest"
)

// The range of one extension, and its default, in seconds.
const minExtension, maxExtension, defaultExtension = 10, 300, 60

func (a *API) create(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	data, err := rest.ReadBody(w, r)
	stored, storedErr := a.Policy.Settings(r.Context(), settings.General)
	if err := cmp.Or(err, storedErr); err != nil {
		return err
	}
	request, reply, err := NewTask(data, settings.Values(stored).Countdown(a.Config().Feedback.Countdown))
	if err != nil {
		return err
	}
	duplicate := rest.Refusal(http.StatusConflict, "duplicate_task", "a task with this id is open, or its answer has not been read; choose another id")
	// The store refuses a twin under one key. This also refuses one under another, which the person's id would not tell apart.
	id := request.Question.Labels[TaskIDLabel]
	if twin, err := a.find(r.Context(), rest.Identity{}, id); err == nil && (twin.Live() || twin.ID == id) {
		return duplicate
	}
	request.Asker.Credential = who.Credential
	ticket, err := a.Waits.Ask(r.Context(), request)
	switch invalid, ok := errors.AsType[*bridge.InvalidError](err); {
	case errors.Is(err, bridge.ErrKeyInUse) || ticket.Attached:
		return duplicate
	case ok && invalid.Field == "context":
		return &bridge.InvalidError{Field: "prompt", Rule: invalid.Rule}
	case err != nil:
		return err
	default:
		return rest.OK(w, reply)
	}
}

// open returns the task that the path names, unless it is completed.
func (a *API) open(r *http.Request, who rest.Identity) (bridge.Wait, error) {
	wait, err := a.find(r.Context(), who, r.PathValue("id"))
	if err == nil && !wait.Open() {
		err = &bridge.ClosedError{Status: wait.Status, Actor: wait.ClosedBy}
	}
	return wait, completed(http.StatusBadRequest, err)
}

// completed gives the error for a wait that has closed its code and a status, and passes any other on.
func completed(status int, err error) error {
	if closed, ok := errors.AsType[*bridge.ClosedError](err); ok {
		return rest.Refusal(status, "task_completed", closed.Error())
	}
	return err
}

func (a *API) activate(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	wait, err := a.open(r, who)
	if errors.Is(err, bridge.ErrNotFound) {
		return rest.Refusal(http.StatusBadRequest, "task_not_found", err.Error())
	}
	if err == nil {
		err = a.Policy.SaveSetting(r.Context(), settings.Tasks, settings.ActiveTask, wait.ID, who.Actor(r))
	}
	if err != nil {
		return err
	}
	return rest.OK(w, rest.Object{"success": true, "active_task_id": TaskID(wait)})
}

func (a *API) extend(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	data, err := rest.ReadBody(w, r)
	if err != nil {
		return err
	}
	body := struct {
		Seconds int `json:"seconds"`
	}{defaultExtension}
	invalid := jsonarg.DecodeKnown(data, &body) != nil || body.Seconds < minExtension || body.Seconds > maxExtension
	wait, err := a.open(r, who)
	switch {
	case err != nil:
		return err
	case invalid:
		return rest.Refusal(http.StatusBadRequest, "invalid_seconds", fmt.Sprintf("seconds must be a whole number from %d to %d", minExtension, maxExtension))
	case wait.Deadline.IsZero():
		return rest.Refusal(http.StatusBadRequest, "auto_resubmit_disabled", "this task has no countdown to extend")
	case TaskExtends(wait) >= MaxTaskExtends:
		return rest.Refusal(http.StatusUnprocessableEntity, "extends_limit_reached", "this task cannot be extended again; freeze it instead")
	}
	if wait, err = a.Waits.Extend(r.Context(), wait.ID, time.Duration(body.Seconds)*time.Second); err != nil {
		return completed(http.StatusBadRequest, err)
	}
	length, left := TaskBoard{Now: time.Now()}.Countdown(wait)
	return rest.OK(w, rest.Object{
		"success": true, "extends_used": TaskExtends(wait), "extends_max": MaxTaskExtends,
		"new_remaining_time": left, "new_auto_resubmit_timeout": length,
	})
}

func (a *API) freeze(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	wait, err := a.open(r, who)
	if err != nil {
		return err
	}
	if wait.Deadline.IsZero() {
		return rest.Refusal(http.StatusConflict, "already_frozen", "this task has no countdown running")
	}
	if _, err := a.Waits.Freeze(r.Context(), wait.ID); err != nil {
		return completed(http.StatusBadRequest, err)
	}
	return rest.OK(w, rest.Object{"success": true, "new_auto_resubmit_timeout": 0})
}

func (a *API) close(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	wait, err := a.find(r.Context(), who, r.PathValue("id"))
	if err == nil {
		err = a.Waits.Cancel(r.Context(), who.Caller(""), wait.ID, who.Actor(r))
	}
	if _, closed := errors.AsType[*bridge.ClosedError](err); closed {
		return rest.OK(w, rest.Object{"success": true, "skipped": true, "reason": "task_completed"})
	}
	if err != nil {
		return err
	}
	return rest.OK(w, rest.Object{"success": true})
}
