package lanes

import (
	"sync"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// alarmTable wakes the lanes that run on this node.
type alarmTable struct {
	mu     sync.Mutex
	alarms map[string]*alarm
}

type alarm struct {
	mu *sync.Mutex
	// until is when the lane wakes by itself. Zero means that it is reading, and may miss anything.
	until time.Time
	rung  run.Signal
}

func (a *alarm) set(until time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.until = until
}

func (t *alarmTable) add(lanes []string) *alarm {
	t.mu.Lock()
	defer t.mu.Unlock()
	a := &alarm{mu: &t.mu, rung: run.NewSignal()}
	for _, lane := range lanes {
		run.Set(&t.alarms, lane, a)
	}
	return a
}

func (t *alarmTable) remove(lanes []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, lane := range lanes {
		delete(t.alarms, lane)
	}
}

// ring wakes a lane, unless it will be up in time anyway.
func (t *alarmTable) ring(due bridge.Due) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if a := t.alarms[due.Lane]; a != nil && (a.until.IsZero() || due.At.Before(a.until)) {
		a.rung.Wake()
	}
}

func (t *alarmTable) ringAll() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, a := range t.alarms {
		a.rung.Wake()
	}
}
