package bridge

import (
	"context"
	"iter"
	"time"
)

// Store keeps waits, their indexes, the event log, leases and small documents.
// It knows no business rules. A write that returns nil is durable. A failure of
// the store itself matches ErrUnavailable.
type Store interface {
	// Get returns those of the waits that exist, in the order asked. With ErrDamaged, it returns the others too.
	Get(ctx context.Context, ids ...string) ([]Wait, error)
	// Put applies all of a change or none of it. It returns ErrConflict when the
	// stored version differs, and a FullError when an index is at its cap.
	Put(ctx context.Context, c Change) error
	// Range returns entries of an index by time, then id.
	Range(ctx context.Context, s Span) ([]Entry, error)
	// Count returns the number of entries in an index.
	Count(ctx context.Context, index string) (int, error)
	// Filter returns the ids whose waits match f, in the order given.
	// It is far quicker than a Get of them all.
	Filter(ctx context.Context, f Filter, ids ...string) ([]string, error)

	// Append logs entries that come with no change to a wait.
	Append(ctx context.Context, entries ...LogEntry) error
	// Log yields the event log, newest first. It goes on after ErrDamaged.
	Log(ctx context.Context) iter.Seq2[LogEntry, error]
	// Trim drops the log's entries from before a time, except the changes: see [LogEntry.IsChange].
	Trim(ctx context.Context, before time.Time) error
	// Watch calls f with each node's Put, Swap and Append until ctx ends. Notices may be
	// lost, so it sends one with Missed set first and after each gap. f must not block.
	Watch(ctx context.Context, f func(Notice))

	// Lease takes or renews a named lease, and reports whether holder has it.
	// A ttl of zero gives it up.
	Lease(ctx context.Context, name, holder string, ttl time.Duration) (bool, error)

	// Load returns a document, or nil when there is none.
	Load(ctx context.Context, kind, name string) ([]byte, error)
	// Save stores a document. An empty value deletes it.
	Save(ctx context.Context, kind, name string, value []byte) error
	// Swap changes several documents and logs entries, all or nothing. It returns ErrConflict when a
	// document is not as expected, which it may also do after a write whose reply was lost.
	Swap(ctx context.Context, swaps []Swap, entries ...LogEntry) error
	// Names lists the documents of a kind, sorted.
	Names(ctx context.Context, kind string) ([]string, error)
}

// A lease lasts LeaseTTL, and its holder renews it every LeaseRenewal.
const (
	LeaseTTL     = 10 * time.Second
	LeaseRenewal = 2 * time.Second
)

// Span selects part of an index.
type Span struct {
	Index       string
	NewestFirst bool
	Offset      int
	// Limit of zero means all.
	Limit int
}

// Filter selects waits. An empty field selects them all.
type Filter struct {
	// Session is any part of a session id.
	Session string
	// Credential is the whole name of the key that asked.
	Credential string
	Status     Status
	// Query is looked for in the [SearchedFields], in any letter case.
	Query Query
	Reach Reach
}

// SelectsAll reports whether every field is empty.
func (f Filter) SelectsAll() bool {
	return f.Session == "" && f.Credential == "" && f.Status == "" && len(f.Query) == 0 && f.Reach.All()
}

// Entry is a wait's place in an index. Times are kept to the microsecond.
type Entry struct {
	ID string
	At time.Time
}
