package archive

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"iter"
	"maps"
	"slices"
	"sync"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// Importer adds waits that were made elsewhere. It is safe for concurrent use.
type Importer struct {
	archive *Archive

	mu sync.Mutex
	// nodes answered for the sessions of the live waits.
	nodes map[string]bool
	open  bool
}

// NewImporter begins an import, which [Importer.Finish] must end.
func (ar *Archive) NewImporter() *Importer { return &Importer{archive: ar, nodes: map[string]bool{}} }

// Add stores w and its files, which must have Open set, unless a wait with its id is stored already. It
// returns the wait that is stored now. One that cannot be used gets an InvalidError.
func (im *Importer) Add(ctx context.Context, w bridge.Wait) (stored bridge.Wait, added bool, err error) {
	if err := w.CheckImported(); err != nil {
		return bridge.Wait{}, false, err
	}
	if stored, err = im.archive.store.Wait(ctx, w.ID); errors.Is(err, bridge.ErrNotFound) {
		w = w.CloneAttachments()
		err = im.archive.files.Import(ctx, w.ID, w.Attachments(), func() (err error) {
			stored, err = im.archive.storeImported(ctx, w)
			return err
		})
		if added = err == nil; errors.Is(err, bridge.ErrConflict) {
			stored, err = im.archive.store.Wait(ctx, w.ID)
		}
	}
	if err != nil {
		return bridge.Wait{}, false, err
	}
	// A wait that was stored already counts too: an earlier import may have been cut short.
	im.mu.Lock()
	defer im.mu.Unlock()
	if im.open = im.open || stored.Open(); stored.Live() && stored.Presence.Node != "" {
		im.nodes[stored.Presence.Node] = true
	}
	return stored, added, nil
}

// Finish lists the nodes that the waits name, so that the sessions of any that no
// longer runs are noticed as gone, and sends each channel the open waits that it
// has never had. Call it after a failed Add too.
func (im *Importer) Finish(ctx context.Context) (err error) {
	im.mu.Lock()
	defer im.mu.Unlock()
	s, ctx := im.archive, context.WithoutCancel(ctx)
	for node := range im.nodes {
		err = cmp.Or(err, s.presence.AddNode(ctx, node))
	}
	if im.open {
		for _, route := range s.policy.Routes() {
			err = cmp.Or(err, s.delivery.Redeliver(ctx, route.Name))
		}
	}
	return err
}

// storeImported stores a wait without logging its past, which the log's own import brings.
func (ar *Archive) storeImported(ctx context.Context, w bridge.Wait) (bridge.Wait, error) {
	past := w.Rev()
	w = w.AsImported(run.Now())
	w.Secret = cmp.Or(w.Secret, rand.Text())
	for {
		change := bridge.NewChange(bridge.Wait{}, w, nil)
		change.Notice.Log = nil
		for _, e := range w.EventsAfter(past) {
			change.Notice.Log = append(change.Notice.Log, w.Describe(e))
		}
		err := ar.store.Put(ctx, change)
		full, taken := errors.AsType[*bridge.FullError](err)
		if !taken || !slices.Contains(w.Matches, full.Index) {
			return *change.Wait, err
		}
		// A live wait here has the same key, and repeats go on attaching to that one.
		w.Matches = slices.DeleteFunc(slices.Clone(w.Matches), func(match string) bool { return match == full.Index })
	}
}

// importBatchBytes is how much of an imported log shares a write.
const importBatchBytes = 256 << 10

// ImportLog appends those of the entries that the log lacks, marked as imported, and
// returns how many that was. The entries must come oldest first.
func (ar *Archive) ImportLog(ctx context.Context, entries iter.Seq2[bridge.LogEntry, error]) (added int, _ error) {
	ar.importing.Lock()
	defer ar.importing.Unlock()
	known := map[string]bool{}
	for e, err := range ar.events.Entries(ctx) {
		if err != nil {
			return 0, err
		}
		known[bridge.Digest(unmarked(e))] = true
	}
	var batch []bridge.LogEntry
	size := 0
	flush := func() error {
		if len(batch) == 0 {
			return nil
		}
		if err := ar.store.Append(ctx, batch...); err != nil {
			return err
		}
		added, batch, size = added+len(batch), nil, 0
		return nil
	}
	for e, err := range entries {
		if err != nil {
			return added, err
		}
		line := unmarked(e)
		id := bridge.Digest(line)
		if known[id] {
			continue
		}
		known[id] = true
		run.Set(&e.Data, bridge.ImportedMark, any(true))
		if batch, size = append(batch, e), size+len(line); size >= importBatchBytes {
			if err := flush(); err != nil {
				return added, err
			}
		}
	}
	err := flush()
	return added, err
}

// unmarked is the same text for an entry and for any imported copy of it.
func unmarked(e bridge.LogEntry) string {
	e.At, e.Data = e.At.UTC(), maps.Clone(e.Data)
	delete(e.Data, bridge.ImportedMark)
	line, _ := json.Marshal(e) // It was read from JSON.
	return string(line)
}
