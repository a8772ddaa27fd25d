package bridge

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
)

// The kinds of [Subject]. The log's types for them end in _added, _changed or _removed.
const (
	SubjectPerson  = "person"
	SubjectRule    = "rule"
	SubjectKey     = "key"
	SubjectChannel = "channel"
	SubjectSetting = "setting"
)

// Subject describes a person, rule, key, channel or stored setting. Two descriptions are compared to log a change.
type Subject struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Settings is nil when the subject does not exist.
	Settings map[string]Setting `json:"settings"`
}

// Setting is one value of a [Subject].
type Setting struct {
	// Shown is what the log may say.
	Shown string `json:"shown"`
	// Secret is a hidden value, or its digest. It is only compared, and never logged.
	Secret string `json:"secret,omitempty"`
}

// DescribeChanges returns a log entry for each subject that differs. Each one's data
// starts as a copy of source, which says who made the change.
func DescribeChanges(before, after []Subject, source map[string]any, now time.Time) (entries []LogEntry) {
	type id struct{ kind, name string }
	versions := map[id][2]map[string]Setting{}
	for i, subjects := range [][]Subject{before, after} {
		for _, s := range subjects {
			both := versions[id{s.Kind, s.Name}]
			both[i] = s.Settings
			versions[id{s.Kind, s.Name}] = both
		}
	}
	inOrder := func(a, b id) int { return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.name, b.name)) }
	for _, subject := range slices.SortedFunc(maps.Keys(versions), inOrder) {
		old, next, verb := versions[subject][0], versions[subject][1], "_changed"
		switch {
		case (old == nil) == (next == nil) && maps.Equal(old, next):
			continue
		case old == nil:
			verb = "_added"
		case next == nil:
			verb = "_removed"
		}
		data := map[string]any{"name": subject.name, "changes": changedSettings(old, next)}
		maps.Copy(data, source)
		entries = append(entries, LogEntry{At: now, Type: EventType(subject.kind + verb), Data: data})
	}
	return entries
}

// changedSettings lists the settings that differ, each with the values that it had and has.
func changedSettings(old, next map[string]Setting) []map[string]string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(next))
	slices.Sort(names)
	changes := []map[string]string{}
	for _, name := range slices.Compact(names) {
		from, had := old[name]
		to, has := next[name]
		if had == has && from == to {
			continue
		}
		change := map[string]string{"setting": name}
		if had {
			change["from"] = from.Shown
		}
		if has {
			change["to"] = to.Shown
		}
		changes = append(changes, change)
	}
	return changes
}

// IsChange reports whether the entry records a change to a [Subject], or an invitation.
// Retention keeps such an entry, since what it records may be in force for years.
func (e LogEntry) IsChange() bool {
	kind, _, _ := strings.Cut(string(e.Type), "_")
	return slices.Contains([]string{SubjectPerson, SubjectRule, SubjectKey, SubjectChannel, SubjectSetting, "invite"}, kind)
}
