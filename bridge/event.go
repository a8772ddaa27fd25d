package bridge

import (
	"slices"
	"time"
)

// EventType names something that happened.
type EventType string

// The visible changes of a wait. EventResolved follows each of the four endings.
const (
	EventCreated     EventType = "wait_created"
	EventExtended    EventType = "wait_extended"
	EventFrozen      EventType = "wait_frozen"
	EventUnfrozen    EventType = "wait_unfrozen"
	EventOvertime    EventType = "wait_overtime"
	EventRestarted   EventType = "wait_restarted"
	EventGone        EventType = "wait_agent_gone"
	EventStopped     EventType = "wait_agent_stopped"
	EventBack        EventType = "wait_agent_back"
	EventApproved    EventType = "wait_approved"
	EventRuleChanged EventType = "wait_rule_changed"
	EventResponded   EventType = "wait_responded"
	EventCanceled    EventType = "wait_canceled"
	EventTimeout     EventType = "wait_timeout"
	EventInterrupted EventType = "wait_interrupted"
	EventResolved    EventType = "wait_resolved"
	EventCollected   EventType = "wait_collected"
	EventUncollected EventType = "wait_uncollected"
	EventNotified    EventType = "notification"
)

// Things that are logged but change no card.
const (
	EventBusy        EventType = "wait_busy"
	EventRefused     EventType = "answer_refused"
	EventDelivered   EventType = "wait_delivered"
	EventUndelivered EventType = "wait_delivery_failed"
)

// maxEvents bounds the events that one wait keeps.
const maxEvents = 32

// Event is one visible change of a wait.
type Event struct {
	Rev  int       `json:"rev"`
	Type EventType `json:"type"`
	At   time.Time `json:"at"`
	// Added and Deadline describe a change to the countdown.
	Added    time.Duration `json:"added,omitempty"`
	Deadline time.Time     `json:"deadline,omitzero"`
	// Actor is who gave an approval.
	Actor Actor `json:"actor,omitzero"`
}

// record appends e to an edited wait. A full list forgets its oldest event of a
// kind that can recur, so a wait's start and ending always stay.
func (w Wait) record(e Event) Wait {
	e.Rev = w.Rev() + 1
	if len(w.Events) >= maxEvents {
		i := slices.IndexFunc(w.Events, Event.recurs)
		w.Events = slices.Delete(w.Events, i, i+1)
	}
	w.Events = append(w.Events, e)
	return w
}

func (e Event) recurs() bool {
	switch e.Type {
	case EventApproved, EventRuleChanged, EventExtended, EventFrozen, EventUnfrozen, EventOvertime, EventRestarted, EventGone, EventStopped, EventBack, EventCollected, EventUncollected:
		return true
	default:
		return false
	}
}

// EventsAfter returns the events that came after revision rev, oldest first.
func (w Wait) EventsAfter(rev int) []Event {
	i, _ := slices.BinarySearchFunc(w.Events, rev+1, func(e Event, rev int) int { return e.Rev - rev })
	return w.Events[i:]
}

// EventSettings is logged after each SaveSetting, so that every node can read its settings again.
const EventSettings EventType = "settings_updated"
