package aiia

import (
	"cmp"
	"errors"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/jsonarg"
	"github.com/askbridge/askbridge/internal/settings"
	"github.com/askbridge/askbridge/web/rest"
)

const maxTaskID = bridge.MaxLabel - len(taskSessionPrefix)

type taskBody struct {
	TaskID     string   `json:"task_id"`
	ID         string   `json:"id"`
	Prompt     string   `json:"prompt"`
	Message    string   `json:"message"`
	Predefined []string `json:"predefined_options"`
	Options    []string `json:"options"`
	Defaults   []bool   `json:"predefined_options_defaults"`
	Resubmit   *float64 `json:"auto_resubmit_timeout"`
	Timeout    *float64 `json:"timeout"`
	common
}

// NewTask turns the body of POST /api/tasks into a request that lacks only its
// credential, and gives the reply for when that succeeds. countdown is the default.
// Any error is a *bridge.InvalidError.
func NewTask(data []byte, countdown time.Duration) (bridge.Request, rest.Object, error) {
	var b taskBody
	if err := jsonarg.DecodeKnown(data, &b); err != nil {
		return bridge.Request{}, nil, err
	}
	id := cmp.Or(strings.TrimSpace(b.TaskID), strings.TrimSpace(b.ID))
	q := b.task(id)
	switch {
	case id == "" || bridge.Label(id, maxTaskID) != id || strings.Contains(id, "/") || slices.Contains([]string{".", "..", "export"}, id):
		return bridge.Request{}, nil, bridge.Invalid("task_id", "is required, and must be one line of at most %d characters that can follow /api/tasks/", maxTaskID)
	case q.Context == "":
		return bridge.Request{}, nil, bridge.Invalid("prompt", "is required, and must not be blank")
	}
	if seconds := cmp.Or(b.Resubmit, b.Timeout); seconds != nil {
		countdown = clampCountdown(math.Ceil(*seconds))
	}

	reply := object{"success": true, "task_id": id}
	if n := len([]rune(strings.TrimSpace(b.Placeholder))); n > maxPlaceholder {
		reply["placeholder_truncated"], reply["placeholder_original_length"], reply["placeholder_max_length"] = true, n, maxPlaceholder
	}
	// The key has the store refuse a second live task with this id.
	session := taskSessionPrefix + id
	return bridge.Request{Question: q, Asker: bridge.Asker{Session: session}, Key: session, Timeout: &countdown}, reply, nil
}

func (b taskBody) task(id string) bridge.Question {
	q := b.question()
	q.Context = cmp.Or(strings.TrimSpace(b.Prompt), strings.TrimSpace(b.Message))
	q.Labels[taskIDLabel] = id
	if q.YesNo = strings.EqualFold(strings.TrimSpace(b.Type), "yesno"); q.YesNo {
		return q
	}
	options := b.Predefined
	if options == nil {
		options = b.Options
	}
	// One too many is enough for the service to refuse them.
	for i := 0; i < len(options) && len(q.Options) <= bridge.MaxOptions; i++ {
		if label := strings.TrimSpace(options[i]); label != "" && !slices.Contains(q.Options, label) {
			if q.Options = append(q.Options, label); i < len(b.Defaults) && b.Defaults[i] {
				q.Recommended = append(q.Recommended, label)
			}
		}
	}
	q.Multiple = len(q.Options) > 0
	return q
}

func (a *API) create(w http.ResponseWriter, r *http.Request, who rest.Identity) (object, error) {
	data, err := rest.ReadBody(w, r)
	stored, storedErr := a.Policy.Settings(r.Context(), settings.General)
	request, reply, bodyErr := NewTask(data, settings.Values(stored).Countdown(a.Config().Feedback.Countdown))
	if err := cmp.Or(err, storedErr, bodyErr); err != nil {
		return nil, err
	}
	duplicate := rest.Refusal(http.StatusConflict, "duplicate_task", "a task with this id is open, or its answer has not been read; choose another id")
	// The store refuses a duplicate only under the same API key, but whoever answers names a task by its id alone.
	// Another owner's id is free, since a refusal would tell of their task.
	id := request.Question.Labels[taskIDLabel]
	if other, err := findOwn(r.Context(), a.Archive.For(bridge.Caller{}), who, id); err == nil && (other.Live() || other.ID == id) {
		return nil, duplicate
	}
	request.Asker.Credential = who.Credential
	ticket, err := a.Waits.Ask(r.Context(), request)
	if errors.Is(err, bridge.ErrKeyInUse) || ticket.Attached {
		return nil, duplicate
	}
	return reply, renameField(err, map[string]string{"context": "prompt"})
}

// renameField gives the field of a *bridge.InvalidError the name that the caller knows it by.
func renameField(err error, names map[string]string) error {
	if invalid, ok := errors.AsType[*bridge.InvalidError](err); ok {
		return &bridge.InvalidError{Field: cmp.Or(names[invalid.Field], invalid.Field), Rule: invalid.Rule}
	}
	return err
}
