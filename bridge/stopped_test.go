package bridge

import (
	"slices"
	"testing"
	"time"
)

func TestEachStopAndReturnOfTheAgentIsOneEvent(t *testing.T) {
	now := time.Now()
	later := now.Add(time.Minute)
	asked := Wait{Status: Pending, Call: "first", Presence: Presence{Node: "node"}}.record(Event{Type: EventCreated, At: now})
	unattended := asked
	unattended.Presence = Presence{}
	stopped := asked.Abandon("first", now)
	returned := stopped.Leave(time.Hour, now).Attend("", "node", now)

	for name, c := range map[string]struct {
		wait    Wait
		stopped bool
		events  []EventType
	}{
		"Esc":                             {stopped, true, []EventType{EventStopped}},
		"a repeat":                        {stopped.Follow("second", later), false, []EventType{EventStopped, EventBack}},
		"a call that was replaced":        {asked.Follow("second", now).Abandon("first", now), false, nil},
		"a wait that needs no caller":     {unattended.Abandon("first", now), false, nil},
		"a session back with a call":      {returned.Follow("second", now), false, []EventType{EventStopped, EventGone, EventBack}},
		"a session back, and then a call": {returned.Follow("second", later), false, []EventType{EventStopped, EventGone, EventBack, EventBack}},
	} {
		var events []EventType
		for _, e := range c.wait.EventsAfter(asked.Rev()) {
			events = append(events, e.Type)
		}
		if c.wait.StoppedWaiting() != c.stopped || !slices.Equal(events, c.events) {
			t.Errorf("%s: stopped is %v, after %v", name, c.wait.StoppedWaiting(), events)
		}
	}
}
