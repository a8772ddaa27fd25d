package transfer

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/client"
)

const maxProblems, maxProblemChars = 10_000, 500

// report gathers what an import did.
type report struct {
	// mu guards what the methods count. Only the reader of lines touches the rest.
	mu sync.Mutex
	client.ImportReport
	starts, ends, oldEvents      int
	oldWaits, newLinks, keptOpen int
}

func (r *report) problem(line int, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.Unread++; r.Unread <= maxProblems {
		r.Problems = append(r.Problems, client.Problem{Line: line, Error: bridge.Label(err.Error(), maxProblemChars)})
	}
}

// wait counts a wait, as the file has it and as it is stored.
func (r *report) wait(given, stored bridge.Wait, added bool, cutoff time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if added {
		r.Waits.Added++
	} else {
		r.Waits.Existing++
	}
	switch {
	case !stored.Open() && stored.ClosedAt.Before(cutoff):
		r.oldWaits++
	case stored.Open() && !given.Open():
		r.keptOpen++
	case stored.Open() && added && given.Secret == "":
		r.newLinks++
	}
}

// finish returns the report, with a warning for each thing that the counts do not show.
func (r *report) finish() client.ImportReport {
	done := r.ImportReport
	done.Warnings, done.Problems = []string{}, append([]client.Problem{}, done.Problems...)
	slices.SortFunc(done.Problems, func(a, b client.Problem) int { return a.Line - b.Line })
	warn := func(count int, what, fix string) {
		if count > 0 {
			done.Warnings = append(done.Warnings, fmt.Sprintf("%s: %d; %s", what, count, fix))
		}
	}
	if none := (client.Tally{}); r.Waits == none && r.Events == none && r.Settings == none && r.Agents == none && r.starts+r.oldEvents+r.Unread == 0 {
		done.Warnings = append(done.Warnings, "the file is empty; check that what wrote it did not fail")
	}
	const keep = `raise waits.retention ("0" is for ever) and import again`
	warn(r.starts-r.ends, "exports with no last line", "the file was cut short or filtered, so records may be missing")
	warn(r.oldWaits, "waits that are already past retention", "they are deleted within a minute; to keep them, "+keep)
	warn(r.oldEvents, "events that are already past retention", "they were left out; to keep them, "+keep)
	warn(r.keptOpen, "waits that are closed in the file and open here", "they stay open, so cancel any that should not be")
	warn(r.newLinks, "open waits that were exported without --secrets", "reply links that were sent for them do not work here")
	return done
}
