package bridge

import "time"

// Priority says which of a channel's lanes a delivery waits in.
type Priority string

// The priorities, highest first. They are part of the stored format.
const (
	// PriorityFirst is for questions, and for what askbridge itself has to say.
	PriorityFirst Priority = ""
	// PriorityBurst is for the questions of an agent that asks many while nobody answers.
	PriorityBurst Priority = "burst"
	// PriorityNews is for agents' notifications.
	PriorityNews Priority = "news"
)

// Lane names the index that holds a channel's deliveries of this priority.
func (p Priority) Lane(channel string) string {
	if p == PriorityFirst {
		return ChannelLane(channel)
	}
	return lanePrefix + string(p) + ":" + channel
}

// ChannelLanes names all of a channel's lanes, in the order in which they are worked.
func ChannelLanes(channel string) []string {
	return []string{PriorityFirst.Lane(channel), PriorityBurst.Lane(channel), PriorityNews.Lane(channel)}
}

// Prioritize moves the wait to another of a channel's lanes.
func (w Wait) Prioritize(channel string, p Priority) Wait {
	d := w.Deliveries[channel]
	if d.Priority == p {
		return w
	}
	d.Priority = p
	return w.withDelivery(channel, d)
}

// Postpone keeps a channel from sending the wait before a time.
func (w Wait) Postpone(channel string, until time.Time) Wait {
	d := w.Deliveries[channel]
	if d.NotBefore.Equal(until) {
		return w
	}
	d.NotBefore = until
	return w.withDelivery(channel, d)
}

// Source names whom a limit applies to. It leaves out the session, since a shell loop has a new one each time.
func (a Asker) Source() string {
	return Digest(a.Credential, a.Host, a.Dir, a.Project, a.Branch, a.Name())
}
