package events

import (
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// clockSkew is how far out of order the log's times may be, since each node stamps them by its own clock.
const clockSkew = 10 * time.Minute

// Filter selects entries of the log. An empty field selects them all.
type Filter struct {
	Types  []string
	WaitID string
	// By is the name of the key or the person that acted.
	By string
	// Changes selects what [bridge.LogEntry.IsChange] does.
	Changes bool
	// Since is in the range, and Until is not.
	Since, Until time.Time
}

// Matches reports whether the filter selects an entry.
func (f Filter) Matches(e bridge.LogEntry) bool {
	return (len(f.Types) == 0 || slices.Contains(f.Types, string(e.Type))) &&
		(f.WaitID == "" || f.WaitID == e.WaitID) &&
		(f.By == "" || isNamed(e.Data["by"], f.By) || e.Data["person"] == f.By) &&
		(!f.Changes || e.IsChange()) &&
		!e.At.Before(f.Since) && (f.Until.IsZero() || e.At.Before(f.Until))
}

// isNamed reports whether an entry's actor has a name. A machine acts as "agent/NAME" or "key/NAME/ID", and NAME will do.
func isNamed(actor any, name string) bool {
	by, _ := actor.(string)
	return by == name || by == "agent/"+name || strings.HasPrefix(by, "key/"+name+"/")
}

// EndsAt reports whether nothing that was logged before e can match. That never holds
// for an imported entry, whose place in the log says nothing of its time.
func (f Filter) EndsAt(e bridge.LogEntry) bool {
	first := f.WaitID != "" && e.WaitID == f.WaitID && (e.Type == bridge.EventCreated || e.Type == bridge.EventNotified)
	return !e.Imported() && (first || e.At.Add(clockSkew).Before(f.Since))
}
