package events

import (
	"github.com/askbridge/askbridge/bridge"
)

// Subscribe returns the log's entries as any node writes them. The channel is
// closed when some may have been missed; read the state afresh and subscribe again.
func (l *Log) Subscribe() (entries <-chan *bridge.LogEntry, cancel func()) {
	ch := make(chan *bridge.LogEntry, subscriberBacklog)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.subscribers[ch] = true
	return ch, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.subscribers, ch)
	}
}

// Notice passes a write's entries on to the subscribers, and drops any subscriber that has missed some.
func (l *Log) Notice(n bridge.Notice) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for ch := range l.subscribers {
		// Only this method sends, so the room that it sees is still there below.
		if n.Missed || len(ch)+len(n.Log) > cap(ch) {
			close(ch)
			delete(l.subscribers, ch)
			continue
		}
		for i := range n.Log {
			ch <- &n.Log[i]
		}
	}
}
