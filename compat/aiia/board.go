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

const (
	// The streams rest between two readings of the board for restFactor times as long as the first took, up to longestRest.
	restFactor  = 9
	longestRest = 2 * time.Second
)

// board returns the tasks that the caller may see, oldest first: the open ones and those just completed.
// The active one is the last that was activated, or else the oldest.
func (a *API) board(ctx context.Context, who rest.Identity) (TaskBoard, []bridge.Wait, error) {
	board, waits, err := a.readBoard(ctx)
	return board, seenBy(who, waits), err
}

func (a *API) readBoard(ctx context.Context) (TaskBoard, []bridge.Wait, error) {
	board := TaskBoard{Now: time.Now(), ResubmitPrompt: a.Config().Feedback.ResubmitPrompt}
	open, err := a.Waits.OpenWaits(ctx)
	closed, _, closedErr := a.Archive.History(ctx, archive.Search{Limit: maxCompleted})
	stored, storedErr := a.Policy.Settings(ctx, settings.Tasks)
	if err := cmp.Or(err, closedErr, storedErr); err != nil {
		return board, nil, err
	}
	open = slices.DeleteFunc(open, func(w bridge.Wait) bool { return slices.ContainsFunc(closed, hasID(w.ID)) })
	if board.Active = stored[settings.ActiveTask]; len(open) > 0 && !slices.ContainsFunc(open, hasID(board.Active)) {
		board.Active = open[0].ID
	}
	waits := slices.DeleteFunc(append(open, closed...), func(w bridge.Wait) bool {
		return board.Status(w) == TaskRemoved || !w.Open() && board.Now.Sub(w.ClosedAt) > completedShown
	})
	slices.SortStableFunc(waits, func(a, b bridge.Wait) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return board, waits, nil
}

// seenBy leaves waits as it is, and may return it.
func seenBy(who rest.Identity, waits []bridge.Wait) []bridge.Wait {
	if caller := who.Caller(""); caller.Confined {
		return slices.DeleteFunc(slices.Clone(waits), func(w bridge.Wait) bool { return !caller.Sees(w) })
	}
	return waits
}

// sharedBoard is the latest reading of the board. A reading decodes every open wait, and each
// stream needs one after each change, so they share it: many readers cost no more than one.
type sharedBoard struct {
	mu    sync.Mutex
	board TaskBoard
	waits []bridge.Wait
	next  time.Time
}

// streamedBoard is board for a stream. The reading began after asked, and must not be changed.
func (a *API) streamedBoard(ctx context.Context, who rest.Identity, asked time.Time) (TaskBoard, []bridge.Wait, error) {
	s := &a.streams
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.board.Now.After(asked) {
		select {
		case <-time.After(time.Until(s.next)):
		case <-ctx.Done():
			return TaskBoard{}, nil, ctx.Err()
		}
		board, waits, err := a.readBoard(ctx)
		if err != nil {
			return board, nil, err
		}
		s.board, s.waits, s.next = board, waits, time.Now().Add(min(restFactor*time.Since(board.Now), longestRest))
	}
	return s.board, seenBy(who, s.waits), nil
}
