package client

import (
	"context"
	"net/http"
)

// This file has what an agent's own hooks call. The key and the Origin say which agent that is.

// Report is what a hook says of its agent. It needs a Conversation. If it has a SessionID, the
// agent has gone once [Client.Hold] of that session ends.
type Report struct {
	Origin
	State string `json:"state"`
	// An empty Task or LastMessage leaves the last one.
	Task        string `json:"task,omitempty"`
	LastMessage string `json:"lastMessage,omitempty"`
	Wakes       bool   `json:"wakes,omitempty"`
}

// Peek asks what there is to take.
type Peek struct {
	Origin
	// WaitSeconds is how long to wait for a message whose Seq is above After.
	WaitSeconds float64 `json:"waitSeconds,omitempty"`
	After       int     `json:"after,omitempty"`
}

// Take claims the queued messages.
type Take struct {
	Origin
	// Claim is new for each take. After a lost reply, the same one gets the same messages.
	Claim string `json:"claim"`
}

// Outcome says what became of messages.
type Outcome struct {
	Origin
	// State is "delivered" or "undeliverable" for the messages in IDs, or "queued" to give back all that Claim took.
	State  string   `json:"state"`
	IDs    []string `json:"ids,omitempty"`
	Claim  string   `json:"claim,omitempty"`
	Reason string   `json:"reason,omitempty"`
}

// Report stores an agent's state, and returns the agent.
func (c *Client) Report(ctx context.Context, r Report) (Agent, error) {
	return c.agent(ctx, http.MethodPost, "/api/agent/report", r)
}

// Peek returns the messages that Take would, and takes none.
func (c *Client) Peek(ctx context.Context, p Peek) ([]Message, error) {
	return c.messages(ctx, http.MethodPost, "/api/agent/messages/peek", p)
}

// Take returns the queued messages in order. Nobody else gets them, or any later one, for 20 seconds or until Settle.
func (c *Client) Take(ctx context.Context, t Take) ([]Message, error) {
	return c.messages(ctx, http.MethodPost, "/api/agent/messages/take", t)
}

// Settle says what became of messages. It is safe to repeat.
func (c *Client) Settle(ctx context.Context, o Outcome) error {
	return c.Do(ctx, http.MethodPost, "/api/agent/messages/settle", o, nil)
}
