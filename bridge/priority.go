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

// lane names the index that holds a channel's deliveries of this priority.
func (p Priority) lane(channel string) string {
	if p == PriorityFirst {
		return channelLane(channel)
	}
	return lanePrefix + string(p) + ":" + channel
}

// channelLanes names all of a channel's lanes, in the order in which they are worked.
func channelLanes(channel string) []string {
	return []string{PriorityFirst.lane(channel), PriorityBurst.lane(channel), PriorityNews.lane(channel)}
}

// prioritize moves the wait to another of a channel's lanes.
func (w Wait) prioritize(channel string, p Priority) Wait {
	d := w.Deliveries[channel]
	if d.Priority == p {
		return w
	}
	d.Priority = p
	return w.withDelivery(channel, d)
}

// postpone keeps a channel from sending the wait before a time.
func (w Wait) postpone(channel string, until time.Time) Wait {
	d := w.Deliveries[channel]
	if d.NotBefore.Equal(until) {
		return w
	}
	d.NotBefore = until
	return w.withDelivery(channel, d)
}
