package aiia

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/jsonarg"
	"github.com/askbridge/askbridge/internal/settings"
	"github.com/askbridge/askbridge/web/rest"
)

const (
	// The range of one extension, and its default, in seconds.
	minExtension, maxExtension, defaultExtension = 10, 300, 60
	// maxExtends is how often a task may be extended.
	maxExtends = 3
)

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

func (a *API) activate(_ http.ResponseWriter, r *http.Request, who rest.Identity) (object, error) {
	wait, err := a.open(r, who)
	if errors.Is(err, bridge.ErrNotFound) {
		return nil, rest.Refusal(http.StatusBadRequest, "task_not_found", err.Error())
	}
	if err == nil {
		err = a.Policy.SaveSetting(r.Context(), settings.Tasks, activeSetting(who), wait.ID, who.Actor(r))
	}
	return object{"success": true, "active_task_id": taskID(wait)}, err
}

func (a *API) extend(w http.ResponseWriter, r *http.Request, who rest.Identity) (object, error) {
	data, bodyErr := rest.ReadBody(w, r)
	body := struct {
		Seconds int `json:"seconds"`
	}{defaultExtension}
	wait, err := a.open(r, who)
	switch err := cmp.Or(bodyErr, err); {
	case err != nil:
		return nil, err
	case jsonarg.DecodeKnown(data, &body) != nil || body.Seconds < minExtension || body.Seconds > maxExtension:
		return nil, rest.Refusal(http.StatusBadRequest, "invalid_seconds", fmt.Sprintf("seconds must be a whole number from %d to %d", minExtension, maxExtension))
	case wait.Deadline.IsZero():
		return nil, rest.Refusal(http.StatusBadRequest, "auto_resubmit_disabled", "this task has no countdown to extend")
	case extends(wait) >= maxExtends:
		return nil, rest.Refusal(http.StatusUnprocessableEntity, "extends_limit_reached", "this task cannot be extended again; freeze it instead")
	}
	wait, err = a.Waits.Extend(r.Context(), wait.ID, time.Duration(body.Seconds)*time.Second, who.Actor(r))
	length, left := countdown(wait, time.Now())
	return object{
		"success": true, "extends_used": extends(wait), "extends_max": maxExtends, "new_remaining_time": left, "new_auto_resubmit_timeout": length,
	}, completed(http.StatusBadRequest, err)
}

// extends returns how often a wait has been extended.
func extends(w bridge.Wait) (n int) {
	for _, e := range w.Events {
		if e.Type == bridge.EventExtended {
			n++
		}
	}
	return n
}

func (a *API) freeze(_ http.ResponseWriter, r *http.Request, who rest.Identity) (object, error) {
	wait, err := a.open(r, who)
	if err != nil {
		return nil, err
	}
	if wait.Deadline.IsZero() {
		return nil, rest.Refusal(http.StatusConflict, "already_frozen", "this task has no countdown running")
	}
	_, err = a.Waits.Freeze(r.Context(), wait.ID, who.Actor(r))
	return object{"success": true, "new_auto_resubmit_timeout": 0}, completed(http.StatusBadRequest, err)
}

func (a *API) close(_ http.ResponseWriter, r *http.Request, who rest.Identity) (object, error) {
	wait, err := a.find(r.Context(), who, r.PathValue("id"))
	if err == nil {
		err = a.Waits.Cancel(r.Context(), who.Caller(""), wait.ID, who.Actor(r))
	}
	if _, closed := errors.AsType[*bridge.ClosedError](err); closed {
		return object{"success": true, "skipped": true, "reason": "task_completed"}, nil
	}
	return object{"success": true}, err
}

// submit answers the task that the path names, or for POST /api/submit the one that the body names.
func (a *API) submit(w http.ResponseWriter, r *http.Request, who rest.Identity) (object, error) {
	s, err := a.readSubmission(w, r)
	defer a.Files.DiscardFiles(r.Context(), s.Attachments...)
	id, reply := r.PathValue("id"), object{"success": true}
	if id == "" {
		id, reply = s.taskID, object{"status": "success", "persistent": true, "clear_content": true}
	}
	var wait bridge.Wait
	switch {
	case err != nil:
	case id == "":
		wait, err = a.onlyOpen(r.Context(), who)
	default:
		wait, err = a.find(r.Context(), who, id)
	}
	if err != nil {
		return nil, err
	}
	wait, refused, err := a.Waits.Answer(r.Context(), wait.ID, s.Answer, who.Actor(r))
	if reasons, some := rest.Accepted(refused)["refusedImages"]; some {
		reply["refused_images"] = reasons
	}
	if reply["message"] = "The answer is saved."; wait.Open() {
		reply["message"] = "The approval is saved, and more are needed."
	}
	return reply, completed(http.StatusConflict, renameField(err, map[string]string{"message": "feedback_text", "options": "selected_options", "attachments": "images"}))
}

// onlyOpen never guesses between tasks: an answer must not reach the wrong agent.
func (a *API) onlyOpen(ctx context.Context, who rest.Identity) (bridge.Wait, error) {
	open, err := a.reader(who).OpenWaits(ctx)
	if err != nil || len(open) != 1 {
		return bridge.Wait{}, cmp.Or(err, bridge.Invalid("task_id", "is required unless exactly one task is open; see GET /api/tasks"))
	}
	return open[0], nil
}

// submission is an answer, and the task that its body names.
type submission struct {
	bridge.Answer
	taskID string
}

func (a *API) readSubmission(w http.ResponseWriter, r *http.Request) (submission, error) {
	body, err := rest.ReadForm(w, r, a.Files)
	form := body.Values
	if form == nil && err == nil {
		return decodeSubmission(body.JSON)
	}
	s := submission{bridge.Answer{Text: strings.ReplaceAll(form.Get("feedback_text"), "\r\n", "\n"), Attachments: body.Files}, strings.TrimSpace(form.Get("task_id"))}
	if selected := form.Get("selected_options"); err == nil && selected != "" && json.Unmarshal([]byte(selected), &s.Selected) != nil {
		err = bridge.Invalid("selected_options", `must be a JSON array of labels, such as ["Apply"]`)
	}
	return s, err
}

func decodeSubmission(data []byte) (submission, error) {
	var body struct {
		TaskID    string   `json:"task_id"`
		Text      string   `json:"feedback_text"`
		UserInput string   `json:"user_input"`
		Selected  []string `json:"selected_options"`
		Images    []struct {
			Name string `json:"filename"`
			Data []byte `json:"data"`
		} `json:"images"`
	}
	err := jsonarg.DecodeKnown(data, &body)
	if invalid, ok := errors.AsType[*bridge.InvalidError](err); ok && invalid.Field == "images" {
		invalid.Rule = "must be an array of objects, each with a filename and its data in base64"
	}
	s := submission{bridge.Answer{Text: cmp.Or(body.Text, body.UserInput), Selected: body.Selected}, strings.TrimSpace(body.TaskID)}
	for _, image := range body.Images {
		s.Attachments = append(s.Attachments, bridge.NewFile(image.Name, image.Data))
	}
	return s, err
}
