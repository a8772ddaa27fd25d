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
	write := func(l line) error {
		l.Format = format
		return encoder.Encode(l)
	}
	if t.writeLines(ctx, write, head, settings) != nil {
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

func (t *Transfer) settings(ctx context.Context, secrets bool) (all []setting, err error) {
	for _, group := range t.Groups {
		values, err := t.Policy.Settings(ctx, group.Name)
		if err != nil {
			return nil, err
		}
		for _, name := range slices.Sorted(maps.Keys(values)) {
			if secrets || group.Secret == nil || !group.Secret(name) {
				all = append(all, setting{group.Name, name, values[name]})
			}
		}
	}
	return all, nil
}

func (t *Transfer) writeLines(ctx context.Context, write func(line) error, head start, settings []setting) error {
	if err := write(line{Start: &head}); err != nil {
		return err
	}
	for _, s := range settings {
		if err := write(line{Setting: &s}); err != nil {
			return err
		}
	}
	// All that can be read is written, and the missing last line then says that something could not.
	var damage error
	for w, err := range t.Archive.Export(ctx, head.Since) {
		if err == nil {
			err = write(waitLine(w, head.Secrets))
		} else if errors.Is(err, bridge.ErrDamaged) {
			damage, err = err, nil
		}
		if err != nil {
			return err
		}
	}
	// An earlier import may have put old entries after new ones, so the whole log is read.
	for e, err := range t.Events.Entries(ctx) {
		if err == nil && !e.At.Before(head.Since) {
			err = write(line{Event: &e})
		}
		if err != nil {
			return err
		}
	}
	if damage != nil {
		return damage
	}
	return write(line{End: true})
}

func waitLine(w bridge.Wait, secrets bool) line {
	if !secrets {
		w.Secret = ""
	}
	images := map[string][]byte{}
	for image := range w.Images() {
		images[image.ID] = image.Data
	}
	return line{Wait: &w, Images: images}
}
