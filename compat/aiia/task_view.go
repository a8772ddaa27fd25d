package aiia

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// The statuses of a task. A wait that was canceled or interrupted is TaskRemoved, and is not shown.
const (
	TaskActive    = "active"
	TaskPending   = "pending"
	TaskCompleted = "completed"
	TaskRemoved   = "removed"
)

// MaxTaskExtends is how often a task may be extended.
const MaxTaskExtends = 3

// TaskBoard is what all the tasks of one reply have in common.
type TaskBoard struct {
	// Active is the id of the active wait.
	Active string
	Now    time.Time
	// ResubmitPrompt stands in for the reply to a task whose countdown ran out.
	ResubmitPrompt string
}

// Status returns a wait's status as a task.
func (b TaskBoard) Status(w bridge.Wait) string {
	switch {
	case w.Open() && w.ID == b.Active:
		return TaskActive
	case w.Open():
		return TaskPending
	case w.Status == bridge.Answered || w.Status == bridge.Expired:
		return TaskCompleted
	default:
		return TaskRemoved
	}
}

// Stats counts tasks by status. most is the limit on open ones.
func (b TaskBoard) Stats(waits []bridge.Wait, most int) map[string]int {
	stats := map[string]int{"total": len(waits), TaskPending: 0, TaskActive: 0, TaskCompleted: 0, "max": most}
	for _, w := range waits {
		stats[b.Status(w)]++
	}
	return stats
}

// Summary returns a task as it is listed.
func (b TaskBoard) Summary(w bridge.Wait) map[string]any {
	task := b.base(w)
	task["prompt"], task["extends_used"], task["extends_max"] = bridge.Head(taskPrompt(w.Question), 100), TaskExtends(w), MaxTaskExtends
	return task
}

// Detail returns a whole task. images are its answer's, with their bytes.
func (b TaskBoard) Detail(w bridge.Wait, images []bridge.Image) map[string]any {
	task, q := b.base(w), w.Question
	defaults := make([]bool, len(q.Options))
	for i, option := range q.Options {
		defaults[i] = slices.Contains(q.Recommended, option)
	}
	task["predefined_options"], task["predefined_options_defaults"], task["result"] = append([]string{}, q.Options...), defaults, nil
	if w.Open() {
		return task
	}
	text, selected := b.reply(w)
	result := map[string]any{"user_input": text, "selected_options": selected}
	if len(images) > 0 {
		files := make([]map[string]any, len(images))
		for i, image := range images {
			files[i] = map[string]any{"filename": image.Name, "data": image.Data, "content_type": image.Type, "size": image.Size}
		}
		result["images"] = files
	}
	task["result"], task["resolution"] = result, w.Status.Resolution()
	return task
}

func (b TaskBoard) reply(w bridge.Wait) (text string, selected []string) {
	switch {
	case w.Status == bridge.Expired:
		return b.ResubmitPrompt, []string{}
	case w.Question.YesNo:
		return w.Message(), []string{}
	default:
		return cmp.Or(w.Answer.Text, w.Answer.TypedAs), append([]string{}, w.Answer.Selected...)
	}
}

func (b TaskBoard) base(w bridge.Wait) map[string]any {
	q := w.Question
	length, left := b.Countdown(w)
	task := map[string]any{
		"task_id": TaskID(w), "status": b.Status(w), "prompt": taskPrompt(q), "created_at": w.CreatedAt.UTC().Format(time.RFC3339Nano),
		"auto_resubmit_timeout": length, "remaining_time": left, "deadline": nil,
		"feedback_placeholder": nullIfEmpty(q.Placeholder), "header_label": nullIfEmpty(q.Header), "question_type": nil,
	}
	if length > 0 {
		task["deadline"] = UnixSeconds(w.Deadline)
	}
	if q.YesNo {
		task["question_type"] = "yesno"
	}
	for name := range (loop{}).fields() {
		task[name] = nullIfEmpty(q.Labels[name])
	}
	return task
}

// Countdown returns the whole length of a task's countdown and what is left of it,
// in seconds. Both are zero when it is off or frozen.
func (b TaskBoard) Countdown(w bridge.Wait) (length, left int64) {
	if w.Deadline.IsZero() {
		return 0, 0
	}
	if w.Overtime.Running {
		// The deadline is now the end of overtime, which is no part of the countdown.
		w.Deadline = w.Deadline.Add(-w.Overtime.Length)
	} else if w.Open() {
		left = int64(math.Ceil(max(w.Deadline.Sub(b.Now), 0).Seconds()))
	}
	return int64(math.Round(w.Deadline.Sub(w.CreatedAt).Seconds())), left
}

// Markdown returns tasks as a document.
func (b TaskBoard) Markdown(waits []bridge.Wait) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# Tasks\n\nExported at %s.\n", b.Now.UTC().Format(time.RFC3339))
	for _, w := range waits {
		fmt.Fprintf(&out, "\n## Task (%s)\n\n%s\n%s", b.Status(w), fencedText(TaskID(w)), fencedText(taskPrompt(w.Question)))
		if len(w.Question.Options) > 0 {
			fmt.Fprintf(&out, "\n### Options\n\n%s", fencedText(strings.Join(w.Question.Options, "\n")))
		}
		if w.Status == bridge.Answered {
			fmt.Fprintf(&out, "\n### Answer\n\n%s", fencedText(cmp.Or(w.Message(), "(images only)")))
		}
	}
	return out.String()
}

// fencedText keeps what an agent wrote from becoming part of the document.
func fencedText(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence + "\n" + text + "\n" + fence + "\n"
}

// TaskExtends returns how often a wait has been extended.
func TaskExtends(w bridge.Wait) (n int) {
	for _, e := range w.Events {
		if e.Type == bridge.EventExtended {
			n++
		}
	}
	return n
}

// UnixSeconds returns a time as the task routes give it.
func UnixSeconds(t time.Time) float64 { return float64(t.UnixMilli()) / 1000 }

func taskPrompt(q bridge.Question) string { return strings.TrimSpace(q.Text + "\n\n" + q.Context) }

func nullIfEmpty(text string) any {
	if text == "" {
		return nil
	}
	return text
}
