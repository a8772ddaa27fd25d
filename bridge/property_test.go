package bridge

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestAnySequenceOfTransitionsKeepsThePromises(t *testing.T) {
	var weighted []step
	for _, s := range steps() {
		weighted = append(weighted, slices.Repeat([]step{s}, s.weight)...)
	}
	closing := func(s step) bool { return s.name == "answer" || s.name == "cancel" }
	lingering := slices.DeleteFunc(slices.Clone(weighted), closing)

	rapid.Check(t, func(t *rapid.T) {
		m := move{T: t, now: start}
		m.w = drawWait(m)
		stored := model{indexes: map[string]time.Time{}}
		keep(m, "create", m.w, stored.put(Wait{}, m.w))
		take := func(s step) {
			before := clone(m.w)
			next, own := s.take(m)
			keep(m, s.name, next, own, always(s.name, before, m.w, next))
			if next.Version != m.w.Version {
				keep(m, s.name, next, stored.put(m.w, next))
			}
			m.w = next
		}
		// Most runs stay open for a while, and some until the list of events overflows.
		open, pause := oneOf(m, 0, 10, 30, 130), oneOf(m, 1, 60, 600)
		for i := range open + 25 {
			m.now = m.now.Add(time.Duration(oneOf(m, 0, 1, pause)) * time.Second)
			take(step{name: "tick", take: tickStep}) // As package waits does before each change.
			if i < open {
				take(oneOf(m, lingering...))
			} else {
				take(oneOf(m, weighted...))
			}
		}
		keep(m, "delete", Wait{}, stored.put(m.w, Wait{}))
	})
}

func drawWait(m move) Wait {
	w := asked(oneOf(m, Question{YesNo: true, Recommended: []string{Yes}}, Question{Options: []string{"a", "b"}, Multiple: true, Recommended: []string{"a"}}))
	rules := oneOf(m, []Rule{{Approvers: []string{"ann", "bob", "cy"}, Approvals: oneOf(m, 2, 3, 1)}}, nil)
	w.Quorum = Policy{Rules: rules}.quorum(w.Question, "")
	w.Deadline, w.Overtime.Length = oneOf(m, start.Add(time.Hour), start.Add(time.Minute), time.Time{}), oneOf(m, 0, 20*time.Minute)
	w.Presence.Node, w.Fingerprint, w.Matches = oneOf(m, "n", ""), "print", []string{keyMatch(w.Asker, "key")}
	w.Deliveries["team"], _ = Plan{After: oneOf(m, 30*time.Minute, 0)}.delivery(w, w.CreatedAt)
	w.Version = 1
	return w
}

func keep(m move, name string, next Wait, all ...promises) {
	for _, some := range all {
		for promise, kept := range some {
			if !kept {
				m.Fatalf("%s at %s broke: %s\nfrom %+v\nto   %+v", name, m.now, promise, m.w, next)
			}
		}
	}
}

// clone returns a copy that shares nothing that a transition changes.
func clone(w Wait) Wait {
	w.Events, w.Matches, w.Quorum.Votes = slices.Clone(w.Events), slices.Clone(w.Matches), slices.Clone(w.Quorum.Votes)
	w.Deliveries = maps.Clone(w.Deliveries)
	for channel, d := range w.Deliveries {
		d.Picked, d.Reminders = slices.Clone(d.Picked), slices.Clone(d.Reminders)
		w.Deliveries[channel] = d
	}
	return w
}

// always returns what every transition must keep to. before is a copy of w from before it ran.
func always(name string, before, w, next Wait) promises {
	ending := func(w Wait) []any { return []any{w.Status, w.Answer, w.ClosedAt, w.ClosedBy, w.Quorum} }
	voters := slices.Sorted(slices.Values(next.Quorum.Voters()))
	return promises{
		"a transition leaves its receiver alone":       reflect.DeepEqual(w, before),
		"a change is counted":                          next.Version > w.Version || reflect.DeepEqual(next, w),
		"an ending is final":                           w.Open() || reflect.DeepEqual(ending(next), ending(w)),
		"only a person answers":                        name == "answer" || next.Message() == w.Message() && (next.Status == Answered) == (w.Status == Answered),
		"only an answer is collected":                  !next.Collected() || next.Status == Answered,
		"an approval has its quorum":                   !next.Approved() || next.Quorum.Needed < 2 || len(slices.Compact(voters)) == next.Quorum.Needed,
		"a frozen wait has no deadline":                next.Frozen == 0 || next.Deadline.IsZero(),
		"closing and collecting are visible":           next.Status == w.Status && next.Collected() == w.Collected() || next.Rev() > w.Rev(),
		"a card learns that the agent stopped waiting": !next.Open() || !next.StoppedWaiting() || w.StoppedWaiting() || next.Rev() > w.Rev(),
		"the events are few and keep their start":      len(next.Events) <= maxEvents && next.Events[0].Type == EventCreated,
	}
}

// model is a store for one wait. It knows only what each Change has told it.
type model struct {
	version  int64
	indexes  map[string]time.Time
	resolved int
}

func (s *model) put(old, next Wait) promises {
	if old.ID != "" {
		old.Version = s.version
	}
	c, p := NewChange(old, next, map[string]int{IndexOpen: 7}), promises{}
	p["a change names the stored version, and the next"] = c.Version == s.version && (c.Wait == nil || c.Wait.Version == s.version+1)
	s.version++
	for _, change := range c.Indexes {
		limit := 0
		if entering := change.Was.IsZero(); entering && change.Index == IndexOpen {
			limit = 7
		} else if entering && slices.Contains(next.Matches, change.Index) {
			limit = 1
		}
		woken := slices.Contains(c.Notice.Due, Due{change.Index, change.At})
		p[change.Index+" moves from where it was"] = change.Was.Equal(s.indexes[change.Index]) && !change.At.Equal(change.Was)
		p[change.Index+" has its cap"] = change.Cap == limit
		p[change.Index+" wakes its lane"] = woken == (strings.HasPrefix(change.Index, lanePrefix) && !change.At.IsZero())
		if s.indexes[change.Index] = change.At; change.At.IsZero() {
			delete(s.indexes, change.Index)
		}
	}
	for _, entry := range c.Notice.Log {
		if entry.Type == EventResolved {
			s.resolved++
		}
	}
	if next.ID == "" {
		p["a deleted wait is in no index"] = len(s.indexes) == 0
		return p
	}
	p["the changes add up to the wait's indexes"] = maps.EqualFunc(s.indexes, next.Indexes(), time.Time.Equal)
	p["an ending is logged once"] = s.resolved < 2 && (s.resolved == 0) == next.Open()
	for index, want := range wantIn(next) {
		_, in := s.indexes[index]
		p[fmt.Sprint(index, " holds the wait: ", want)] = in == want
	}
	return p
}

// wantIn says which indexes must hold a wait and which must not, from what each is used for.
func wantIn(w Wait) map[string]bool {
	in := map[string]bool{
		IndexOpen: w.Open(), IndexClosed: !w.Open(), HistoryIndex(w.Asker.Session): !w.Open(),
		ClockLane: w.Open() && (!w.Deadline.IsZero() || w.Gone()),
	}
	for _, session := range []string{"s", "t"} {
		in[SessionIndex(Pending, "", session)] = w.Asker.Session == session && w.Open()
		in[SessionIndex(Answered, "", session)] = w.Asker.Session == session && w.Status == Answered && !w.Collected()
	}
	for _, node := range []string{"n", "o"} {
		in[NodeIndex(node)] = w.Presence.Node == node && w.Live() && !w.Gone()
	}
	for _, match := range w.Matches {
		in[match] = w.Live()
	}
	for channel, d := range w.Deliveries {
		behind := d.Shown != w.Rev()+d.Redraws
		missedItsTurn := d.Receipt.Empty() && !w.Open() && w.ClosedAt.Before(d.Turn)
		in[ChannelLane(channel)] = behind && !missedItsTurn || w.Open() && !d.RemindAt.IsZero()
		in[UnsettledIndex(channel)] = !behind && !w.Open() && d.Error != "" && !d.Receipt.Empty()
		for _, card := range d.Cards() {
			for _, ref := range card.Refs {
				in[RefIndex(channel, ref)] = true
			}
		}
	}
	return in
}
