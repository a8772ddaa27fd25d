package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"net/url"
)

// The states of an Agent.
const (
	Working = "working"
	Waiting = "waiting"
	Idle    = "idle"
	Gone    = "gone"
)

// The states of a Message.
const (
	Queued        = "queued"
	Delivered     = "delivered"
	Undeliverable = "undeliverable"
)

// Agent is one conversation of one agent program.
type Agent struct {
	ID string `json:"id"`
	// Name differs from that of every other agent that has not gone.
	Name    string `json:"name"`
	Kind    string `json:"kind"`
	Project string `json:"project"`
	Branch  string `json:"branch"`
	Host    string `json:"host"`
	// Credential names the key that it uses.
	Credential string `json:"credential"`
	// Owner is the person whose key that is.
	Owner string `json:"owner,omitempty"`
	// State is "working", "waiting", "idle" or "gone". Without Hooks, "working" says only that it is neither waiting nor gone.
	State string `json:"state"`
	Since int64  `json:"since"`
	// Task is the start of what it was last asked to do, and LastMessage of what it last said.
	Task        string `json:"task"`
	LastMessage string `json:"lastMessage"`
	// Hooks is set when it gets a message at its next step, and Wakes when a message wakes it from idle.
	Hooks bool `json:"hooks"`
	Wakes bool `json:"wakes"`
	// Queued counts the messages that it has yet to get.
	Queued int `json:"queued"`
}

// AgentRef is the agent that a wait came from, under the name that it had then.
type AgentRef struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// NewMessage is what a person says to an agent.
type NewMessage struct {
	Message string `json:"message"`
	// About is the id of the agent's wait or notification that this replies to.
	About string `json:"about,omitempty"`
	// Correction marks new words for an answer or a message that has already gone.
	Correction bool `json:"correction,omitempty"`
	// Key makes the request safe to repeat: an agent gets one message for each key.
	Key string `json:"key,omitempty"`
	// Attachments are files to send with it, or in its place.
	Attachments []Upload `json:"-"`
}

// Message is a stored message.
type Message struct {
	ID      string `json:"id"`
	AgentID string `json:"agentId"`
	// Seq numbers an agent's messages from 1, in the order that it gets them.
	Seq       int    `json:"seq"`
	Text      string `json:"text"`
	By        string `json:"by"`
	Via       string `json:"via"`
	At        int64  `json:"at"`
	Interrupt bool   `json:"interrupt,omitempty"`
	Files     []File `json:"files,omitempty"`
	// About and Correction are as in NewMessage, and Quote is how that wait began.
	About      string `json:"about,omitempty"`
	Quote      string `json:"quote,omitempty"`
	Correction bool   `json:"correction,omitempty"`
	// State is "queued", "delivered" or "undeliverable".
	State     string `json:"state"`
	SettledAt int64  `json:"settledAt,omitempty"`
	// Reason says why it is undeliverable: "gone", "unconfirmed", "idle", or a hook's own words.
	Reason string `json:"reason,omitempty"`
	// Repeated is set when it was taken before and never settled, so the agent may get it twice.
	Repeated bool `json:"repeated,omitempty"`
}

// Agents returns the live agents by name, and then those that have gone within the hour.
func (c *Client) Agents(ctx context.Context) ([]Agent, error) {
	var reply struct{ Agents []Agent }
	err := c.Do(ctx, http.MethodGet, "/api/agents", nil, &reply)
	return reply.Agents, err
}

// Agent returns one agent, live or gone.
func (c *Client) Agent(ctx context.Context, id string) (Agent, error) {
	return c.agent(ctx, http.MethodGet, agentPath(id, ""), nil)
}

// Rename gives an agent a name that no other live agent has.
func (c *Client) Rename(ctx context.Context, agentID, name string) (Agent, error) {
	return c.agent(ctx, http.MethodPost, agentPath(agentID, "/name"), map[string]string{"name": name})
}

// Tell stores a message for an agent. To one that has gone, it comes back undeliverable.
// It rides out a restart of the server, and makes up a Key if m has none, so that the message is stored once.
func (c *Client) Tell(ctx context.Context, agentID string, m NewMessage) (Message, error) {
	var reply struct{ Message Message }
	m.Key = cmp.Or(m.Key, rand.Text())
	err := retry(ctx, cmp.Or(c.ConnectTimeout, connectTimeout), func() error {
		return c.Post(ctx, agentPath(agentID, "/messages"), m, m.Attachments, &reply)
	})
	return reply.Message, err
}

// Interrupt stores a message that asks an agent to stop at its next step.
func (c *Client) Interrupt(ctx context.Context, agentID string) (Message, error) {
	var reply struct{ Message Message }
	err := c.Do(ctx, http.MethodPost, agentPath(agentID, "/interrupt"), nil, &reply)
	return reply.Message, err
}

// Messages returns all of an agent's messages, oldest first.
func (c *Client) Messages(ctx context.Context, agentID string) ([]Message, error) {
	return c.messages(ctx, http.MethodGet, agentPath(agentID, "/messages"), nil)
}

func (c *Client) agent(ctx context.Context, method, path string, body any) (Agent, error) {
	var reply struct{ Agent Agent }
	err := c.Do(ctx, method, path, body, &reply)
	return reply.Agent, err
}

func (c *Client) messages(ctx context.Context, method, path string, body any) ([]Message, error) {
	var reply struct{ Messages []Message }
	err := c.Do(ctx, method, path, body, &reply)
	return reply.Messages, err
}

func agentPath(id, rest string) string { return "/api/agents/" + url.PathEscape(id) + rest }
