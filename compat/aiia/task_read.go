package aiia

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/rest"
)

func (a *API) list(_ http.ResponseWriter, r *http.Request, who rest.Identity) (object, error) {
	b, err := a.readBoard(r.Context())
	b = a.seenBy(b, who)
	tasks := make([]object, len(b.waits))
	for i, w := range b.waits {
		tasks[i] = b.view(w)
		tasks[i]["prompt"], tasks[i]["extends_used"], tasks[i]["extends_max"] = bridge.Head(taskPrompt(w.Question), 100), extends(w), maxExtends
	}
	return object{"success": true, "tasks": tasks, "stats": b.stats(), "server_time": unixSeconds(b.now)}, err
}

// get collects the answer of a task that was created here, when its creator's key reads it.
// The caller's own task comes before a colleague's with the same id.
func (a *API) get(w http.ResponseWriter, r *http.Request, who rest.Identity) (object, error) {
	ctx := r.Context()
	wait, err := findOwn(ctx, a.reader(who), who, r.PathValue("id"))
	if errors.Is(err, bridge.ErrNotFound) {
		wait, err = a.find(ctx, who, r.PathValue("id"))
	}
	if err != nil {
		return nil, err
	}
	b, err := a.readBoard(ctx)
	task, detailErr := a.detail(ctx, a.seenBy(b, who), wait, true)
	err = cmp.Or(err, detailErr)
	call := bridge.Call{ID: bridge.NewID("call"), WaitID: wait.ID, Caller: who.Caller(wait.Asker.Session)}
	collects := wait.Status == bridge.Answered && taskID(wait) != wait.ID && r.Method == http.MethodGet
	if err == nil && collects {
		_, err = a.Calls.Await(ctx, call)
	}
	if err == nil && rest.Send(w, http.StatusOK, object{"success": true, "server_time": unixSeconds(b.now), "task": task}) != nil && collects {
		// If the store is down too, the answer can still be read by id.
		_ = a.Calls.Abandon(context.WithoutCancel(ctx), call)
	}
	return nil, err
}

func (a *API) export(w http.ResponseWriter, r *http.Request, who rest.Identity) (object, error) {
	query := r.URL.Query()
	extension := map[string]string{"": "json", "json": "json", "markdown": "md"}[strings.ToLower(query.Get("format"))]
	if extension == "" {
		return nil, bridge.Invalid("format", "must be json or markdown")
	}
	since, err := parseSince(query.Get("since"))
	b, boardErr := a.readBoard(r.Context())
	if err := cmp.Or(err, boardErr); err != nil {
		return nil, err
	}
	b = a.seenBy(b, who)
	withImages := !slices.Contains([]string{"false", "0", "no", "off"}, strings.ToLower(query.Get("include_images")))
	reply := object{
		"success": true, "schema_version": 1, "exported_at": b.now.UTC().Format(time.RFC3339), "server_time": unixSeconds(b.now),
		"stats": b.stats(), "include_images": withImages, "since": nil, "incremental": !since.IsZero(),
	}
	if !since.IsZero() {
		reply["since"] = since.Format(time.RFC3339Nano)
	}
	b.waits = slices.DeleteFunc(b.waits, func(w bridge.Wait) bool { return w.CreatedAt.Before(since) && w.ClosedAt.Before(since) })
	tasks := make([]object, len(b.waits))
	for i, wait := range b.waits {
		if tasks[i], err = a.detail(r.Context(), b, wait, withImages && extension == "json"); err != nil {
			return nil, err
		}
	}

	w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="tasks-%s.%s"`, b.now.UTC().Format("20060102T150405Z"), extension))
	if reply["tasks"] = tasks; extension == "json" {
		return reply, nil
	}
	w.Header().Set("Content-Type", "text/markdown; charset=utf-8")
	b.writeMarkdown(w)
	return nil, nil
}

// parseSince reads an ISO time, which is UTC unless it says otherwise.
func parseSince(text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateOnly} {
		// The + of an offset that was not escaped arrives as a space.
		if since, err := time.Parse(layout, strings.ReplaceAll(text, " ", "+")); err == nil {
			return since, nil
		}
	}
	return time.Time{}, bridge.Invalid("since", "must be an ISO time, such as 2026-01-31T09:00:00Z")
}

// view returns what every form of a task has.
func (b board) view(w bridge.Wait) object {
	q := w.Question
	length, left := countdown(w, b.now)
	task := object{
		"task_id": taskID(w), "status": b.status(w), "prompt": taskPrompt(q), "created_at": w.CreatedAt.UTC().Format(time.RFC3339Nano),
		"auto_resubmit_timeout": length, "remaining_time": left, "deadline": nullUnless(length > 0, unixSeconds(w.Deadline)),
		"feedback_placeholder": nullUnless(q.Placeholder != "", q.Placeholder), "header_label": nullUnless(q.Header != "", q.Header),
		"question_type": nullUnless(q.YesNo, "yesno"),
	}
	for name := range (common{}).loop() {
		task[name] = nullUnless(q.Labels[name] != "", q.Labels[name])
	}
	return task
}

// detail returns a whole task, with its result.
func (a *API) detail(ctx context.Context, b board, w bridge.Wait, withImages bool) (object, error) {
	task, q := b.view(w), w.Question
	defaults := make([]bool, len(q.Options))
	for i, option := range q.Options {
		defaults[i] = slices.Contains(q.Recommended, option)
	}
	task["predefined_options"], task["predefined_options_defaults"], task["result"] = append([]string{}, q.Options...), defaults, nil
	result := object{"selected_options": []string{}}
	switch {
	case w.Open():
		return task, nil
	case w.Status == bridge.Expired:
		result["user_input"] = a.Config().Feedback.ResubmitPrompt
	case q.YesNo:
		result["user_input"] = w.Message()
	default:
		result["user_input"], result["selected_options"] = cmp.Or(w.Answer.Text, w.Answer.TypedAs), append([]string{}, w.Answer.Selected...)
	}
	task["result"], task["resolution"] = result, w.Status.Resolution()
	var files []object
	images, others := bridge.SplitImages(w.Answer.Attachments)
	if len(others) > 0 {
		result["files"] = rest.ViewFiles(w.ID, others)
	}
	for i := 0; withImages && i < len(images); i++ {
		image := images[i]
		data, err := io.ReadAll(a.Files.OpenFile(ctx, image))
		if err != nil {
			return nil, err
		}
		files = append(files, object{"filename": image.Name, "data": data, "content_type": image.Type, "size": image.Size})
		result["images"] = files
	}
	return task, nil
}

// countdown returns the whole length of a task's countdown and what is left of it,
// in seconds. Both are zero when it is off or frozen.
func countdown(w bridge.Wait, now time.Time) (length, left int64) {
	if w.Deadline.IsZero() {
		return 0, 0
	}
	if w.Overtime.Running {
		// The deadline is now the end of overtime, which is no part of the countdown.
		w.Deadline = w.Deadline.Add(-w.Overtime.Length)
	} else if w.Open() {
		left = int64(math.Ceil(max(w.Deadline.Sub(now), 0).Seconds()))
	}
	return int64(math.Round(w.Deadline.Sub(w.CreatedAt).Seconds())), left
}

func (b board) writeMarkdown(out io.Writer) {
	fmt.Fprintf(out, "# Tasks\n\nExported at %s.\n", b.now.UTC().Format(time.RFC3339))
	for _, w := range b.waits {
		fmt.Fprintf(out, "\n## Task (%s)\n\n%s\n%s", b.status(w), fencedText(taskID(w)), fencedText(taskPrompt(w.Question)))
		if len(w.Question.Options) > 0 {
			fmt.Fprintf(out, "\n### Options\n\n%s", fencedText(strings.Join(w.Question.Options, "\n")))
		}
		if w.Status == bridge.Answered {
			fmt.Fprintf(out, "\n### Answer\n\n%s", fencedText(cmp.Or(w.Message(), "(images only)")))
		}
	}
}

// fencedText keeps what an agent wrote from becoming part of the document.
func fencedText(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence + "\n" + text + "\n" + fence + "\n"
}

func unixSeconds(t time.Time) float64 { return float64(t.UnixMilli()) / 1000 }

func taskPrompt(q bridge.Question) string { return strings.TrimSpace(q.Text + "\n\n" + q.Context) }

func nullUnless(set bool, value any) any {
	if set {
		return value
	}
	return nil
}
