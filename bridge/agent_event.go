package bridge

import "time"

// What the log says of agents and messages. Each entry has "agentId" and "name" in its data, and never the text of a message.
const (
	// EventAgentJoined is for a new agent, and for one that is back.
	EventAgentJoined  EventType = "agent_joined"
	EventAgentState   EventType = "agent_state"
	EventAgentRenamed EventType = "agent_renamed"
	EventAgentGone    EventType = "agent_gone"

	EventMessageQueued        EventType = "message_queued"
	EventMessageDelivered     EventType = "message_delivered"
	EventMessageUndeliverable EventType = "message_undeliverable"
)

// EventsSince returns the entries that the log gets when old becomes a.
func (a Agent) EventsSince(old Agent, now time.Time) []LogEntry {
	var event EventType
	switch {
	case !a.Gone() && (old.ID == "" || old.Gone()):
		event = EventAgentJoined
	case a.Gone() && !old.Gone():
		event = EventAgentGone
	case a.Name != old.Name:
		event = EventAgentRenamed
	case a.State != old.State:
		event = EventAgentState
	default:
		return nil
	}
	return []LogEntry{{At: now, Type: event, Data: map[string]any{"agentId": a.ID, "name": a.Name, "state": string(a.State), "project": a.Project}}}
}

// Describe returns the entry that says how a message to the agent now stands.
func (a Agent) Describe(m Message, now time.Time) LogEntry {
	data := map[string]any{"agentId": a.ID, "name": a.Name, "messageId": m.ID}
	for key, value := range map[string]string{"by": m.By, "user": m.User, "person": m.Person, "via": m.Via, "about": m.About, "reason": m.Reason} {
		if value != "" {
			data[key] = value
		}
	}
	for key, set := range map[string]bool{"interrupt": m.Interrupt, "correction": m.Correction} {
		if set {
			data[key] = true
		}
	}
	return LogEntry{At: now, Type: EventType("message_" + m.State), Data: data}
}
