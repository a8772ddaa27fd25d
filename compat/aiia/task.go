package aiia

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/jsonarg"
	"github.com/askbridge/askbridge/internal/settings"
)

const (
	// TaskIDLabel is the label that holds the id which a caller gave its task.
	TaskIDLabel = "task_id"

	taskSessionPrefix = "task-"
	maxTaskID         = bridge.MaxLabel - len(taskSessionPrefix)
)

// TaskSession returns the session of the task with a caller's id, by which its wait is found again.
func TaskSession(id string) string { return taskSessionPrefix + id }

// TaskID returns the id that the caller of POST /api/tasks gave, and for any other wait its own.
func TaskID(w bridge.Wait) string {
	if id := w.Question.Labels[TaskIDLabel]; id != "" && w.Asker.Session == TaskSession(id) {
		return id
	}
	return w.ID
}

type taskBody struct {
	TaskID      string   `json:"task_id"`
	ID          string   `json:"id"`
	Prompt      string   `json:"prompt"`
	Message     string   `json:"message"`
	Predefined  []string `json:"predefined_options"`
	Options     []string `json:"options"`
	Defaults    []bool   `json:"predefined_options_defaults"`
	Resubmit    *float64 `json:"auto_resubmit_timeout"`
	Timeout     *float64 `json:"timeout"`
	Type        string   `json:"question_type"`
	Header      string   `json:"header_label"`
	Placeholder string   `json:"feedback_placeholder"`

	loop
}

// NewTask turns the body of POST /api/tasks into a request that lacks only its
// credential, and gives the reply for when that succeeds. countdown is the default.
// Any error is a *bridge.InvalidError.
func NewTask(data []byte, countdown time.Duration) (bridge.Request, map[string]any, error) {
	var b taskBody
	if err := jsonarg.DecodeKnown(data, &b); err != nil {
		return bridge.Request{}, nil, err
	}
	id := cmp.Or(strings.TrimSpace(b.TaskID), strings.TrimSpace(b.ID))
	q := b.question(id)
	switch {
	case id == "" || bridge.Label(id, maxTaskID) != id || strings.Contains(id, "/") || slices.Contains([]string{".", "..", "export"}, id):
		return bridge.Request{}, nil, &bridge.InvalidError{
			Field: "task_id", Rule: fmt.Sprintf("is required, and must be one line of at most %d characters that can follow /api/tasks/", maxTaskID),
		}
	case q.Context == "":
		return bridge.Request{}, nil, &bridge.InvalidError{Field: "prompt", Rule: "is required, and must not be blank"}
	}
	if seconds := cmp.Or(b.Resubmit, b.Timeout); seconds != nil {
		countdown = taskCountdown(int64(math.Ceil(min(max(*seconds, 0), settings.MaxCountdown))))
	}

	reply := map[string]any{"success": true, "task_id": id}
	if n := len([]rune(strings.TrimSpace(b.Placeholder))); n > maxPlaceholder {
		reply["placeholder_truncated"], reply["placeholder_original_length"], reply["placeholder_max_length"] = true, n, maxPlaceholder
	}
	// The key has the store refuse a second live task with this id.
	session := TaskSession(id)
	return bridge.Request{Question: q, Asker: bridge.Asker{Session: session}, Key: session, Timeout: &countdown}, reply, nil
}

func (b taskBody) question(id string) bridge.Question {
	q := bridge.Question{
		Context:     cmp.Or(strings.TrimSpace(b.Prompt), strings.TrimSpace(b.Message)),
		Header:      shortLine(b.Header, maxHeader),
		Placeholder: shortLine(b.Placeholder, maxPlaceholder),
		Labels:      b.labels(),
	}
	q.Labels[TaskIDLabel] = id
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

// taskCountdown raises a countdown that is on to the shortest that there is.
func taskCountdown(seconds int64) time.Duration {
	if seconds == 0 {
		return 0
	}
	return time.Duration(max(seconds, settings.MinCountdown)) * time.Second
}
