package aiia

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/delivery"
	"github.com/askbridge/askbridge/web/rest"
)

// healthPatience keeps a store that hangs from holding up a health check.
const healthPatience = time.Second

func (a *API) list(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	board, waits, err := a.board(r.Context(), who)
	if err != nil {
		return err
	}
	tasks := make([]rest.Object, len(waits))
	for i, wait := range waits {
		tasks[i] = board.Summary(wait)
	}
	return rest.OK(w, rest.Object{"success": true, "tasks": tasks, "stats": a.stats(board, waits), "server_time": UnixSeconds(board.Now)})
}

// get collects the answer of a task that was created here, when its creator's key reads it.
func (a *API) get(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	ctx := r.Context()
	wait, err := a.find(ctx, who, r.PathValue("id"))
	if err != nil {
		return err
	}
	board, _, err := a.board(ctx, who)
	images, imagesErr := a.images(ctx, wait)
	if err := cmp.Or(err, imagesErr); err != nil {
		return err
	}
	call := bridge.Call{ID: bridge.NewID("call"), WaitID: wait.ID, Caller: who.Caller(wait.Asker.Session)}
	collects := wait.Status == bridge.Answered && TaskID(wait) != wait.ID && r.Method == http.MethodGet
	if collects {
		if _, err := a.Calls.Await(ctx, call); err != nil {
			return err
		}
	}
	reply := rest.Object{"success": true, "server_time": UnixSeconds(board.Now), "task": board.Detail(wait, images)}
	if rest.Send(w, http.StatusOK, reply) != nil && collects {
		// If the store is down too, the answer can still be read by id.
		_ = a.Calls.Abandon(context.WithoutCancel(ctx), call)
	}
	return nil
}

func (a *API) images(ctx context.Context, wait bridge.Wait) (images []bridge.Image, err error) {
	for _, image := range wait.Answer.Images {
		if image, err = a.Waits.Image(ctx, wait, image.ID); err != nil {
			return nil, err
		}
		images = append(images, image)
	}
	return images, nil
}

func (a *API) export(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	query := r.URL.Query()
	extension := map[string]string{"": "json", "json": "json", "markdown": "md"}[strings.ToLower(query.Get("format"))]
	if extension == "" {
		return &bridge.InvalidError{Field: "format", Rule: "must be json or markdown"}
	}
	since, err := parseSince(query.Get("since"))
	if err != nil {
		return err
	}
	board, waits, err := a.board(r.Context(), who)
	if err != nil {
		return err
	}
	withImages := !slices.Contains([]string{"false", "0", "no", "off"}, strings.ToLower(query.Get("include_images")))
	reply := rest.Object{
		"success": true, "schema_version": 1, "exported_at": board.Now.UTC().Format(time.RFC3339), "server_time": UnixSeconds(board.Now),
		"stats": a.stats(board, waits), "include_images": withImages, "since": nil, "incremental": !since.IsZero(),
	}
	if !since.IsZero() {
		reply["since"] = since.Format(time.RFC3339Nano)
	}
	waits = slices.DeleteFunc(waits, func(w bridge.Wait) bool { return w.CreatedAt.Before(since) && w.ClosedAt.Before(since) })
	tasks := make([]rest.Object, len(waits))
	for i, wait := range waits {
		var images []bridge.Image
		if withImages && extension == "json" {
			if images, err = a.images(r.Context(), wait); err != nil {
				return err
			}
		}
		tasks[i] = board.Detail(wait, images)
	}

	w.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="tasks-%s.%s"`, board.Now.UTC().Format("20060102T150405Z"), extension))
	if reply["tasks"] = tasks; extension == "json" {
		return rest.OK(w, reply)
	}
	w.Header().Set("Content-Type", "text/markdown; charset=utf-8")
	_, _ = io.WriteString(w, board.Markdown(waits))
	return nil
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
	return time.Time{}, &bridge.InvalidError{Field: "since", Rule: "must be an ISO time, such as 2026-01-31T09:00:00Z"}
}

func (a *API) alive(w http.ResponseWriter, _ *http.Request, _ rest.Identity) error {
	return rest.OK(w, rest.Object{"status": "ok"})
}

// health is unhealthy when the store fails, and degraded when a channel does.
func (a *API) health(w http.ResponseWriter, r *http.Request, _ rest.Identity) error {
	ctx, cancel := context.WithTimeout(r.Context(), healthPatience)
	defer cancel()
	counts, storeErr := a.Archive.Counts(ctx)
	channels, err := a.Delivery.Channels(ctx)
	channelsOK := err == nil
	for _, channel := range channels {
		channelsOK = channelsOK && channel.State != delivery.ChannelFailing
	}
	code, status := http.StatusOK, "healthy"
	switch {
	case storeErr != nil:
		code, status = http.StatusServiceUnavailable, "unhealthy"
	case !channelsOK:
		status = "degraded"
	}
	return rest.Reply(w, code, rest.Object{
		"status": status, "ts_unix": time.Now().Unix(), "version": a.Version, "uptime_seconds": time.Since(a.StartedAt).Seconds(),
		"checks": rest.Object{"task_queue": rest.Object{"ok": storeErr == nil, "total": counts.Open}, "notification": rest.Object{"ok": channelsOK}},
	})
}
