package bridge

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

// Importer adds waits that were made elsewhere. It is safe for concurrent use.
type Importer struct {
	service *Service

	mu sync.Mutex
	// nodes answered for the sessions of the live waits.
	nodes map[string]bool
	open  bool
}

// NewImporter begins an import, which [Importer.Finish] must end.
func (s *Service) NewImporter() *Importer { return &Importer{service: s, nodes: map[string]bool{}} }

// Add stores w and its images, unless a wait with its id is stored already. It
// returns the wait that is stored now. One that cannot be used gets an InvalidError.
func (im *Importer) Add(ctx context.Context, w Wait) (stored Wait, added bool, err error) {
	if err := w.checkImported(); err != nil {
		return Wait{}, false, err
	}
	if stored, err = im.service.Get(ctx, w.ID); errors.Is(err, ErrNotFound) {
		stored, err = im.service.storeImported(ctx, w)
		if added = err == nil; errors.Is(err, ErrConflict) {
			stored, err = im.service.Get(ctx, w.ID)
		}
	}
	if err != nil {
		return Wait{}, false, err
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
	s, ctx := im.service, context.WithoutCancel(ctx)
	for node := range im.nodes {
		err = cmp.Or(err, s.store.Save(ctx, nodesKind, node, []byte(clock().Format(time.RFC3339))))
	}
	if im.open {
		for _, route := range s.Routes() {
			err = cmp.Or(err, s.Redeliver(ctx, route.Name))
		}
	}
	return err
}

// storeImported stores a wait without logging its past, which the log's own import brings.
func (s *Service) storeImported(ctx context.Context, w Wait) (Wait, error) {
	for image := range w.Images() {
		if err := s.store.Save(ctx, imageKind(w.ID), image.ID, image.Data); err != nil {
			return Wait{}, err
		}
	}
	past := w.Rev()
	w = w.imported(clock())
	w.Secret = cmp.Or(w.Secret, rand.Text())
	for {
		change := NewChange(Wait{}, w, nil)
		change.Notice.Log = nil
		for _, e := range w.EventsAfter(past) {
			change.Notice.Log = append(change.Notice.Log, w.Describe(e))
		}
		err := s.store.Put(ctx, change)
		full, taken := errors.AsType[*FullError](err)
		if !taken || !slices.Contains(w.Matches, full.Index) {
			return *change.Wait, err
		}
		// A live wait here has the same key, and repeats go on attaching to that one.
		w.Matches = slices.DeleteFunc(slices.Clone(w.Matches), func(match string) bool { return match == full.Index })
	}
}

// imported returns the wait as it stands now. Once closed, it still settles the
// cards that it has, and posts none that it had yet to.
func (w Wait) imported(now time.Time) Wait {
	w = w.tick(now).edit()
	w.Answer.Images = slices.Clone(w.Answer.Images)
	for i, image := range w.Answer.Images {
		w.Answer.Images[i].Size, w.Answer.Images[i].Data = len(image.Data), nil
	}
	if !w.Open() {
		maps.DeleteFunc(w.Deliveries, func(_ string, d Delivery) bool { return d.Receipt.Empty() && !w.due(d).IsZero() })
	}
	return w
}

// checkImported refuses a record that the transitions, the indexes or a channel could not work with.
func (w Wait) checkImported() error {
	switch {
	case !plainID(w.ID):
		return invalid("id", "must be 1 to %d letters, digits, - or _", MaxLabel)
	case !slices.Contains([]Status{Pending, Answered, Expired, Canceled, Interrupted, Notified}, w.Status):
		return invalid("status", "must be pending, answered, expired, canceled, interrupted or notified")
	case w.CreatedAt.Unix() <= 0:
		return invalid("createdAt", "must be a time after 1970")
	case !w.Open() && w.ClosedAt.Unix() <= 0:
		return invalid("closedAt", "must be a time after 1970, since the wait is closed")
	case w.Open() && (w.Message() != "" || len(w.Answer.Images) > 0):
		return invalid("answer", "must be left out, since the wait is open")
	case len(w.Events) == 0 || len(w.Events) > maxEvents || len(w.Events) > maxEvents/2 && !slices.ContainsFunc(w.Events, Event.recurs):
		return invalid("events", "must list what happened to the wait, as an export does")
	case slices.ContainsFunc(w.Matches, func(match string) bool { return !strings.HasPrefix(match, matchPrefix) }):
		return invalid("matches", "must each start with %q", matchPrefix)
	}
	for image := range w.Images() {
		if !plainID(image.ID) || len(image.Data) == 0 || !strings.HasPrefix(image.Type, "image/") || strings.Contains(image.Type, "+") {
			return invalid("images", "must each have an id, the type of a bitmap and its bytes")
		}
	}
	for _, d := range w.Deliveries {
		if slices.ContainsFunc(d.Picked, func(i int) bool { return i < 0 || i >= len(w.Question.Options) }) {
			return invalid("deliveries", "must tick only options that the question offers")
		}
	}
	if w.Open() {
		if _, err := w.Question.checked(); err != nil {
			return err
		}
	}
	return w.Asker.check()
}

// plainID reports whether id can stand in a path, a store's key and a reply link.
func plainID(id string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	return id != "" && len(id) <= MaxLabel && strings.Trim(id, allowed) == ""
}
