package mcp

import (
	"bytes"
	"maps"
	"slices"
	"sync"

	mcpgo "github.com/mark3labs/mcp-go/mcp"
)

// outbox follows results from the tool to the wire. MCP acknowledges no result and
// the library reports no failed write, so each result that matters carries its
// call's id, and the transport shows the outbox every write that succeeds.
type outbox struct {
	mu sync.Mutex
	// undo holds, for each call, what to do if its result is never written.
	undo map[string][]func()
	// written holds, for some of them, what to do once it is. It must not block.
	written map[string]func()
	// settling is the work that those start.
	settling sync.WaitGroup
}

func (o *outbox) expect(call string, undo func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.undo == nil {
		o.undo, o.written = map[string][]func(){}, map[string]func(){}
	}
	o.undo[call] = append(o.undo[call], undo)
}

// then adds the other half to an expect.
func (o *outbox) then(call string, written func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.written[call] = written
}

// stamp puts the call's id in the result's _meta, which models are not shown.
func (o *outbox) stamp(call string, result *Result) *Result {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.undo[call] != nil {
		result.Meta = &mcpgo.Meta{AdditionalFields: map[string]any{"askbridge/call": call}}
	}
	return result
}

// wrote notes that a message has left the process.
func (o *outbox) wrote(message []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for call := range o.undo {
		if !bytes.Contains(message, []byte(call)) {
			continue
		}
		if written := o.written[call]; written != nil {
			written()
		}
		delete(o.undo, call)
		delete(o.written, call)
	}
}

// drop undoes a call whose result will not be written.
func (o *outbox) drop(call string) {
	o.mu.Lock()
	undo := o.undo[call]
	delete(o.undo, call)
	delete(o.written, call)
	o.mu.Unlock()
	for _, f := range undo {
		f()
	}
}

// dropAll undoes every call whose result has not been written, and waits for what is being settled.
func (o *outbox) dropAll() {
	o.mu.Lock()
	calls := slices.Collect(maps.Keys(o.undo))
	o.mu.Unlock()
	for _, call := range calls {
		o.drop(call)
	}
	o.settling.Wait()
}
