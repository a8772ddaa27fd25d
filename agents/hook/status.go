package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/askbridge/askbridge/bridge"
)

// The files that an agent has, whatever its prompts.
const (
	statusFile = "status"
	// Each of these is locked by whoever does that job.
	statusLock, watcherLock, listenerLock, messagesLock = "writing", "watching", "listening", "delivering"
	// reportedLock is held by a watcher from its first report on. Unlike a note in a file, it cannot outlast a reboot.
	reportedLock = "reported"
)

// status is what an agent's hooks know of it. They only write it down, and the watcher tells the server.
type status struct {
	State             bridge.AgentState
	At                time.Time
	Task, LastMessage string
	Wakes             bool
	// Halted is set from an interrupt until the next turn.
	Halted bool
	// Subagents is the sum of the turn's [Agent.Delegates].
	Subagents int
	// Silent is set from when the server leaves a hook waiting until it replies again.
	Silent bool
	Handed handed
}

// after returns the status once an event is known.
func (s status) after(a Agent) status {
	s.Subagents = max(s.Subagents+a.Delegates, 0)
	continues := a.State == bridge.AgentWorking && !a.Begins
	// An event that comes late can still add its words to the state that it shows.
	if a.State == "" || a.Subagent || a.At.Before(s.At) && a.State != s.State || continues && (s.State == a.State || s.Halted) {
		return s
	}
	if s.State = a.State; a.At.After(s.At) {
		s.At = a.At
	}
	if a.Begins || a.State == bridge.AgentIdle {
		s.Wakes, s.Halted, s.Subagents = a.Wakes, false, 0
	}
	// A message that woke the agent is its task already, without the preface.
	if !strings.Contains(a.Task, "through askbridge") {
		s.Task = cmp.Or(bridge.Head(a.Task, bridge.MaxAgentText), s.Task)
	}
	s.LastMessage = cmp.Or(bridge.Head(a.LastMessage, bridge.MaxAgentText), s.LastMessage)
	return s
}

// status returns an agent's status, and ok unless it has no such file.
func (s State) status(agent string) (now status, ok bool) {
	now, err := s.readStatus(agent)
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // It is being written.
		lock := flock.New(s.Path(agent, statusLock))
		defer lock.Close()
		_ = lock.RLock() // Without it, this is only a second try.
		now, err = s.readStatus(agent)
	}
	return now, !errors.Is(err, fs.ErrNotExist)
}

func (s State) readStatus(agent string) (now status, err error) {
	data, err := os.ReadFile(s.Path(agent, statusFile))
	if err == nil {
		err = json.Unmarshal(data, &now)
	}
	return now, err
}

// update changes an agent's status. Where nothing changes, which is usual, it only reads.
func (s State) update(agent string, change func(status) status) (status, error) {
	if old, _ := s.status(agent); old.State != "" && change(old) == old {
		return old, nil
	}
	lock := flock.New(s.Path(agent, statusLock))
	defer lock.Close()
	if err := cmp.Or(os.MkdirAll(string(s), 0o700), lock.Lock()); err != nil {
		return status{}, err
	}
	old, _ := s.readStatus(agent) // A new agent has none.
	now := change(old)
	data, _ := json.Marshal(now) // Its fields cannot fail.
	return now, s.Write(s.Path(agent, statusFile), data)
}

// tryLock takes one of an agent's locks, unless another process has it.
func (s State) tryLock(agent, name string) (unlock func(), ok bool) {
	lock := flock.New(s.Path(agent, name))
	ok, _ = lock.TryLock() // One that cannot be made is as good as taken.
	return func() { _ = lock.Close() }, ok
}

// reported reports whether the server has heard from the agent's present watcher.
func (s State) reported(agent string) bool {
	lock := flock.New(s.Path(agent, reportedLock))
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && err == nil
}
