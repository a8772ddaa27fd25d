package aiia

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/archive"
	"github.com/askbridge/askbridge/internal/settings"
	"github.com/askbridge/askbridge/web/rest"
)

// The statuses of a task. A wait that was canceled or interrupted is taskRemoved, and is not shown.
const taskActive, taskPending, taskCompleted, taskRemoved = "active", "pending", "completed", "removed"

const (
	// completedShown is how long a task stays in the list once it is completed. By its id it can be read for longer.
	completedShown = 10 * time.Second
	maxCompleted   = 100
	// The streams pause between two readings of the board for pauseFactor times as long as the first took, up to longestPause.
	pauseFactor  = 9
	longestPause = 2 * time.Second
)

// board is the tasks at one moment.
type board struct {
	now time.Time
	// waits holds the open ones and those just completed, oldest first.
	waits []bridge.Wait
	// active is the id of the wait that was last activated, or else of the oldest open one.
	active string
	// activated holds the last wait to be activated, by activeSetting.
	activated map[string]string
	maxOpen   int
}

// readBoard reads everyone's tasks. Only what seenBy makes of it may be shown.
func (a *API) readBoard(ctx context.Context) (board, error) {
	b := board{now: time.Now(), maxOpen: a.Policy.Policy().OpenWaits}
	all := a.Archive.For(bridge.Caller{})
	open, err := all.OpenWaits(ctx)
	history, closedErr := all.History(ctx, archive.Search{Limit: maxCompleted})
	closed := history.Waits
	stored, storedErr := a.Policy.Settings(ctx, settings.Tasks)
	open = slices.DeleteFunc(open, func(w bridge.Wait) bool { return slices.ContainsFunc(closed, hasID(w.ID)) })
	b.activated = stored
	b.waits = slices.DeleteFunc(append(open, closed...), func(w bridge.Wait) bool {
		return b.status(w) == taskRemoved || !w.Open() && b.now.Sub(w.ClosedAt) > completedShown
	})
	slices.SortStableFunc(b.waits, func(a, b bridge.Wait) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return b, cmp.Or(err, closedErr, storedErr)
}

func hasID(id string) func(bridge.Wait) bool { return func(w bridge.Wait) bool { return w.ID == id } }

// activeSetting names the setting that holds a caller's active task. Each member has their own.
func activeSetting(who rest.Identity) string {
	if who.Role == rest.Member {
		return settings.ActiveTask + "/" + who.Person
	}
	return settings.ActiveTask
}

// seenBy returns the board with only the tasks that a caller may see, one of which is active.
func (a *API) seenBy(b board, who rest.Identity) board {
	reader, all := a.reader(who), b.waits
	b.waits = slices.DeleteFunc(slices.Clone(all), func(w bridge.Wait) bool { return !reader.Sees(w) })
	if !who.SeesAll(a.Policy.Policy()) {
		all = b.waits
	}
	b.active = b.activated[activeSetting(who)]
	stillOpen := slices.ContainsFunc(all, func(w bridge.Wait) bool { return w.ID == b.active && w.Open() })
	if oldest := slices.IndexFunc(all, bridge.Wait.Open); oldest >= 0 && !stillOpen {
		b.active = all[oldest].ID
	}
	return b
}

func (b board) status(w bridge.Wait) string {
	switch {
	case w.Open() && w.ID == b.active:
		return taskActive
	case w.Open():
		return taskPending
	case w.Status == bridge.Answered || w.Status == bridge.Expired:
		return taskCompleted
	default:
		return taskRemoved
	}
}

func (b board) stats() map[string]int {
	stats := map[string]int{"total": len(b.waits), taskPending: 0, taskActive: 0, taskCompleted: 0, "max": b.maxOpen}
	for _, w := range b.waits {
		stats[b.status(w)]++
	}
	return stats
}

// sharedBoard is the latest reading of the board. A reading decodes every open wait, and each
// stream needs one after each change, so they share it: many readers cost no more than one.
type sharedBoard struct {
	mu sync.Mutex
	board
	next time.Time
}

// streamedBoard returns a reading that began after asked. It must not be changed.
func (a *API) streamedBoard(ctx context.Context, who rest.Identity, asked time.Time) (board, error) {
	s := &a.streams
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.now.After(asked) {
		select {
		case <-time.After(time.Until(s.next)):
		case <-ctx.Done():
			return board{}, ctx.Err()
		}
		b, err := a.readBoard(ctx)
		if err != nil {
			return b, err
		}
		s.board, s.next = b, time.Now().Add(min(pauseFactor*time.Since(b.now), longestPause))
	}
	return a.seenBy(s.board, who), nil
}
