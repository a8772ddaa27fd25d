package transfer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/rest"
)

// eventExported is logged for each export, since it is a copy of every answer.
const eventExported bridge.EventType = "exported"

func (t *Transfer) export(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	ctx := r.Context()
	head, err := t.readStart(r.URL.Query())
	if err != nil {
		return err
	}
	// Reading these first lets a store that is down be refused with a status.
	settings, err := t.settings(ctx, head.Secrets)
	if err != nil {
		return err
	}
	by := who.Actor(r)
	defer t.Events.Record(ctx, bridge.LogEntry{Type: eventExported, Data: map[string]any{"by": by.By, "via": by.Via, "secrets": head.Secrets}})

	w.Header().Set("Content-Type", "application/x-ndjson")
	w.Header().Set("Cache-Control", "no-store")
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	write := func(l line) bool {
		l.Format = format
		return encoder.Encode(l) == nil
	}
	if !t.writeLines(ctx, write, head, settings) {
		// The status has gone out, so only a broken stream can tell the client.
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	}
	return nil
}

func (t *Transfer) readStart(query url.Values) (head start, err error) {
	head = start{At: time.Now().UTC(), Version: t.Version}
	if head.Secrets, err = strconv.ParseBool(cmp.Or(query.Get("secrets"), "false")); err != nil {
		return head, &bridge.InvalidError{Field: "secrets", Rule: "must be true or false"}
	}
	if since := query.Get("since"); since != "" {
		if head.Since, err = time.Parse(time.RFC3339, since); err != nil {
			return head, &bridge.InvalidError{Field: "since", Rule: "must be a time such as 2026-01-31T00:00:00Z"}
		}
	}
	return head, nil
}

func (t *Transfer) settings(ctx context.Context, secrets bool) (all []line, err error) {
	for _, group := range t.Groups {
		values, err := t.Policy.Settings(ctx, group.Name)
		if err != nil {
			return nil, err
		}
		for _, name := range slices.Sorted(maps.Keys(values)) {
			if secrets || group.Secret == nil || !group.Secret(name) {
				all = append(all, line{Setting: &setting{group.Name, name, values[name]}})
			}
		}
	}
	return all, nil
}

// writeLines reports whether it wrote the whole export.
func (t *Transfer) writeLines(ctx context.Context, write func(line) bool, head start, settings []line) bool {
	for _, l := range append([]line{{Start: &head}}, settings...) {
		if !write(l) {
			return false
		}
	}
	// All that can be read is written, and the missing last line then says that something could not.
	damaged := false
	for w, err := range t.Archive.Export(ctx, head.Since) {
		if errors.Is(err, bridge.ErrDamaged) {
			damaged = true
		} else if err != nil || !t.writeWait(ctx, write, w, head.Secrets) {
			return false
		}
	}
	for agent, err := range t.Roster.Export(ctx, head.Since) {
		if errors.Is(err, bridge.ErrDamaged) {
			damaged = true
		} else if err != nil || !t.writeAgent(ctx, write, agent) {
			return false
		}
	}
	// An earlier import may have put old entries after new ones, so the whole log is read.
	for e, err := range t.Events.Entries(ctx) {
		if err != nil || !e.At.Before(head.Since) && !write(line{Event: &e}) {
			return false
		}
	}
	return !damaged && write(line{End: true})
}
