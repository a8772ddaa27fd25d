package bridge

import (
	"context"
	"errors"
	"time"
)

// dropNotice is how long a server is given to notice a dropped call, since its repeat can come first.
const dropNotice = 250 * time.Millisecond

// reissuable reports whether the wait's client can come back to it only by sending its call
// again. MCP's revision 2026-07-28 has no sessions, and does that when a connection drops.
func (w Wait) reissuable() bool {
	return w.Open() && w.Asker.Anonymous && !w.Keyed && w.Asker.Client != "" && w.Presence.Node != ""
}

// reissueIndex holds the reissuable waits that ask one question through one kind of client.
func reissueIndex(w Wait) string {
	return "reissue:" + digest(w.Asker.Credential, w.Asker.Client, w.Asker.Host, w.Asker.Dir, w.Fingerprint)
}

// adoptDropped joins the request to a wait whose call was dropped, or returns errMissed.
//
// Nothing proves that both calls are one agent's. So the wait must still be open, and its
// card is the one that fresh would show: whatever the person says, they say it to this question.
func (s *Service) adoptDropped(ctx context.Context, r Request, fresh Wait) (Wait, error) {
	for _, pause := range []time.Duration{0, dropNotice} {
		if !sleep(ctx, pause, nil) {
			return Wait{}, ctx.Err()
		}
		twins, err := s.list(ctx, Span{Index: reissueIndex(fresh), NewestFirst: true, Limit: orphanSearch})
		if err != nil {
			return Wait{}, err
		}
		if len(twins) == 0 {
			break
		}
		for _, twin := range twins {
			if err := s.checkNode(ctx, twin); err != nil {
				return Wait{}, err
			}
			w, err := s.update(ctx, twin.ID, func(w Wait, now time.Time) (Wait, error) {
				if !w.reissuable() || !w.Gone() {
					return w, errMissed
				}
				return w.repeat(r, fresh, nil, now)
			})
			if !errors.Is(err, errMissed) && !errors.Is(err, ErrNotFound) {
				return w, err
			}
		}
	}
	return Wait{}, errMissed
}
