package faults

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/askbridge/askbridge/bridge"
)

// history is what each side saw in one run. It is all that the checker reads.
type history struct {
	questions []question
	// agents is by tag.
	agents    map[string]agentView
	attempts  []attempt
	cards     map[cardID]card
	hooks     []hook
	sightings map[sighting]bool
	faults    map[fault]int
	// lostPosts counts the new cards that a service took while its reply was thrown away.
	lostPosts map[post]int
	// exchanges is by the name of the listener.
	exchanges map[string]exchange

	// waits, messages and log are the export. The log is in the order of the store's writes.
	waits    []bridge.Wait
	messages []bridge.Message
	log      []bridge.LogEntry
}

// outcome is how someone was told that a wait ended. It is zero for one that is open.
type outcome struct {
	status bridge.Status
	answer string
}

// agentView is what one agent was told.
type agentView struct {
	// accepted holds the ids of the waits that it was told were stored.
	accepted []string
	outcome  outcome
	// failedCalls counts those that told it nothing.
	failedCalls int
	// newSession is set when it went on under another session than the one that asked.
	newSession bool
	// refusal is an error that it is not meant to retry.
	refusal string
}

// attempt is one person's try at ending a wait.
type attempt struct {
	wait string
	on   surface
	// via is the name that the server should record.
	via  string
	want outcome
	told reply
	// refusal says why, when told is refused.
	refusal string
}

// reply is what a person was told of an attempt.
type reply int

const (
	nothing reply = iota
	confirmed
	tooLate
	refused
)

// service is a kind of channel.
type service string

const (
	telegram service = "telegram"
	slack    service = "slack"
	bark     service = "bark"
	webhook  service = "webhook"
)

// cardID names a message, or all the pushes that replace each other on a phone.
type cardID struct {
	service service
	ref     string
}

// card is all that one message has shown.
type card struct {
	tag string
	// wait is empty if the card had lost its buttons, which name it, when first seen.
	wait  string
	faces []face
}

// face is one look of a card.
type face struct {
	outcome outcome
	// received is set when it says that the agent has the answer.
	received bool
	buttons  bool
}

// post names the cards of one question on one service.
type post struct {
	service service
	tag     string
}

// hook is a request that the webhook's receiver took.
type hook struct {
	id, wait string
	// outcome is zero for wait.created.
	outcome outcome
}

// ledger gathers a history from many goroutines.
type ledger struct {
	mu sync.Mutex
	history
}

func newLedger(questions []question) *ledger {
	return &ledger{history: history{
		questions: questions, exchanges: map[string]exchange{}, sightings: map[sighting]bool{},
		agents: map[string]agentView{}, cards: map[cardID]card{}, faults: map[fault]int{}, lostPosts: map[post]int{},
	}}
}

func (l *ledger) write(f func(*history)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	f(&l.history)
}

func (l *ledger) fault(f fault) { l.write(func(h *history) { h.faults[f]++ }) }

// readExport adds the store's own account.
func (h *history) readExport(export io.Reader) error {
	for lines := json.NewDecoder(bufio.NewReader(export)); lines.More(); {
		var line struct {
			Wait  *bridge.Wait
			Event *bridge.LogEntry
			Agent struct{ Messages []bridge.Message }
			End   bool
		}
		switch err := lines.Decode(&line); {
		case err != nil:
			return err
		case line.Wait != nil:
			h.waits = append(h.waits, *line.Wait)
		case line.Agent.Messages != nil:
			h.messages = append(h.messages, line.Agent.Messages...)
		case line.Event != nil:
			h.log = append(h.log, *line.Event)
		case line.End:
			slices.Reverse(h.log)
			return nil
		}
	}
	return errors.New("the export was cut short")
}
