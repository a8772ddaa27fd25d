package aiia

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/settings"
	"github.com/askbridge/askbridge/web/rest"
)

const (
	heartbeatAfter = 25 * time.Second
	// maxReplay is how many events a reader that comes back is sent again.
	maxReplay = 128
)

// follower tells one reader how the tasks change.
type follower struct {
	*API
	who    rest.Identity
	w      http.ResponseWriter
	stream *rest.Stream
	// active is the wait that the reader knows as the active one, and lastID the id of the last event.
	active string
	lastID int64
}

// Stream streams changes of the tasks. An event's id is its time in microseconds and the
// replay comes from the event log, so a reader can come back to any node, after any restart.
func (a *API) Stream(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	ctx := r.Context()
	// Subscribe before reading, or a change between the two is missed.
	entries, cancel := a.Events.Subscribe()
	defer cancel()
	after, _ := strconv.ParseInt(cmp.Or(r.Header.Get("Last-Event-ID"), r.URL.Query().Get("last_event_id")), 10, 64)
	missed, gap, err := a.since(ctx, a.reader(who).Reach, after)
	b, boardErr := a.streamedBoard(ctx, who, time.Now())
	if err := cmp.Or(err, boardErr); err != nil {
		return err
	}

	f := &follower{API: a, who: who, w: w, stream: rest.OpenStream(w), active: b.active}
	if gap {
		f.stream.Event("gap_warning", object{"reason": "history_evicted", "after_id": after})
	}
	idle := time.NewTimer(heartbeatAfter)
	defer idle.Stop()
	// A failure of the store ends the stream. The reader comes back with its last id.
	for err = f.report(ctx, missed); err == nil && f.stream.Flush(); {
		select {
		case <-ctx.Done():
			return nil
		case <-a.Presence.Draining():
			return nil
		case <-idle.C:
			f.stream.Event("heartbeat", object{"ts_unix": time.Now().Unix()})
			idle.Reset(heartbeatAfter)
		case entry, ok := <-entries:
			if !ok {
				return nil
			}
			if batch := fresh(a.reader(who).Reach, entry, entries, missed); len(batch) > 0 {
				err = f.report(ctx, batch)
				idle.Reset(heartbeatAfter)
			}
		}
	}
	return nil
}

// fresh returns first and the entries that are waiting behind it, without those that say nothing new.
func fresh(reach bridge.Reach, first *bridge.LogEntry, entries <-chan *bridge.LogEntry, replayed []bridge.LogEntry) []bridge.LogEntry {
	batch := []bridge.LogEntry{*first}
	for range len(entries) {
		batch = append(batch, *<-entries)
	}
	return slices.DeleteFunc(batch, func(e bridge.LogEntry) bool {
		return !concernsTasks(reach, e) || slices.ContainsFunc(replayed, func(old bridge.LogEntry) bool {
			return old.At.Equal(e.At) && old.Type == e.Type && old.WaitID == e.WaitID
		})
	})
}

func concernsTasks(reach bridge.Reach, e bridge.LogEntry) bool {
	return reach.SeesEntry(e) && (e.Type == bridge.EventCreated || e.Type == bridge.EventResolved ||
		e.Type == bridge.EventSettings && (e.Data["group"] == settings.General || e.Data["group"] == settings.Tasks))
}

// since returns what has happened after the event with an id, oldest first. gap says that there was more.
func (a *API) since(ctx context.Context, reach bridge.Reach, after int64) (missed []bridge.LogEntry, gap bool, err error) {
	if after <= 0 {
		return nil, false, nil
	}
	gap = true
	for entry, err := range a.Events.Entries(ctx) {
		if err != nil {
			return nil, false, err
		}
		if gap = entry.At.UnixMicro() > after; !gap || concernsTasks(reach, entry) && len(missed) == maxReplay {
			break
		}
		if concernsTasks(reach, entry) {
			missed = append(missed, entry)
		}
	}
	slices.Reverse(missed)
	return missed, gap, nil
}

// report sends the events that entries stand for, and then says which task has become the active one.
func (f *follower) report(ctx context.Context, entries []bridge.LogEntry) error {
	if len(entries) == 0 {
		return nil
	}
	b, err := f.streamedBoard(ctx, f.who, time.Now())
	if err != nil {
		return err
	}
	stats := b.stats()
	changed := func(w bridge.Wait, from any, to string) {
		f.send("task_changed", object{"task_id": taskID(w), "old_status": from, "new_status": to, "stats": stats})
	}
	for _, entry := range entries {
		if f.lastID = entry.At.UnixMicro(); entry.Type == bridge.EventSettings {
			if entry.Data["group"] == settings.General {
				f.send("config_changed", object{"reason": "settings_updated", "hint": "read GET /api/settings again"})
			}
			continue
		}
		w, err := f.wait(ctx, b.waits, entry.WaitID)
		switch {
		case errors.Is(err, bridge.ErrNotFound):
		case err != nil:
			return err
		case entry.Type == bridge.EventCreated && w.ID == b.active:
			f.active = w.ID
			changed(w, nil, taskActive)
		case entry.Type == bridge.EventCreated:
			changed(w, nil, taskPending)
		case w.ID == f.active:
			changed(w, taskActive, b.status(w))
		default:
			changed(w, taskPending, b.status(w))
		}
	}
	if i := slices.IndexFunc(b.waits, hasID(b.active)); i >= 0 && b.waits[i].Open() && b.active != f.active {
		f.active = b.active
		changed(b.waits[i], taskPending, taskActive)
	}
	return nil
}

// wait reads the store only for a wait that is not on the board.
func (f *follower) wait(ctx context.Context, waits []bridge.Wait, id string) (bridge.Wait, error) {
	if i := slices.IndexFunc(waits, hasID(id)); i >= 0 {
		return waits[i], nil
	}
	return f.reader(f.who).Get(ctx, id)
}

func (f *follower) send(name string, data object) {
	_, _ = fmt.Fprintf(f.w, "id: %d\n", f.lastID) // The write that follows fails too, and ends the stream.
	f.stream.Event(name, data)
}
