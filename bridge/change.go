package bridge

import (
	"crypto/rand"
	"slices"
	"strings"
	"time"
)

// Change is one atomic write. [NewChange] builds it.
type Change struct {
	ID string
	// Version is the one that must be stored now; 0 means that the wait must not exist.
	Version int64
	// Stamp names this write. Follows is the stamp that must be stored now, unless it is empty.
	// Only a store that can lose writes need check it.
	Stamp, Follows string
	// Wait is the new record, or nil to delete it.
	Wait    *Wait
	Indexes []IndexChange
	// Notice goes to every watcher, and its Log to the event log.
	Notice Notice
}

// IndexChange is an entry that a Store sets or removes.
type IndexChange struct {
	Index string
	// At is the entry's new time, and zero when the entry is removed.
	At time.Time
	// Was is the entry's old time, and zero when the entry is new.
	Was time.Time
	// Cap, when above zero, refuses a new entry if the index holds that many.
	Cap int
}

// Notice tells every node that something was written.
type Notice struct {
	WaitID string `json:"waitId,omitempty"`
	// Version is the one that was written, and 0 for a deletion.
	Version int64      `json:"version,omitempty"`
	Due     []Due      `json:"due,omitempty"`
	Log     []LogEntry `json:"log,omitempty"`
	// Documents has the [DocumentKey] of each that a Swap changed.
	Documents []string `json:"documents,omitempty"`
	// Missed says that notices may have been lost, so everything is worth reading again.
	Missed bool `json:"-"`
}

// Due says when a lane next has work for a wait.
type Due struct {
	Lane string    `json:"lane"`
	At   time.Time `json:"at"`
}

// NewChange returns the change that turns old into next. The zero Wait stands for
// one that is not stored: as old it creates, and as next it deletes. caps limits
// the size of indexes by name.
func NewChange(old, next Wait, caps map[string]int) Change {
	c := Change{ID: old.ID, Version: old.Version, Stamp: rand.Text(), Follows: old.Stamp}
	if next.ID != "" {
		next.Version, next.Stamp = old.Version+1, c.Stamp
		c.ID, c.Wait, c.Notice.Version = next.ID, &next, next.Version
	}
	before, after := old.Indexes(), next.Indexes()
	c.Indexes = make([]IndexChange, 0, len(before)+len(after))
	for index, was := range before {
		if _, kept := after[index]; !kept {
			c.Indexes = append(c.Indexes, IndexChange{Index: index, Was: was})
		}
	}
	for index, at := range after {
		change := IndexChange{Index: index, At: at, Was: before[index]}
		switch {
		case change.Was.Equal(at):
			continue
		case !change.Was.IsZero():
		case strings.HasPrefix(index, matchPrefix):
			change.Cap = 1
		default:
			change.Cap = caps[index]
		}
		c.Indexes = append(c.Indexes, change)
		if strings.HasPrefix(index, lanePrefix) {
			c.Notice.Due = append(c.Notice.Due, Due{Lane: index, At: at})
		}
	}
	c.Notice.WaitID = c.ID
	events := next.EventsAfter(old.Rev())
	c.Notice.Log = slices.Grow(c.Notice.Log, len(events))
	for _, e := range events {
		c.Notice.Log = append(c.Notice.Log, next.Describe(e))
	}
	if old.ID != "" {
		c.Notice.Log = append(c.Notice.Log, next.deliveriesSince(old)...)
	}
	return c
}
