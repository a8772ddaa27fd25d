package telegram

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/chat"
)

const (
	topicsDocument = "topics"
	maxTopicName   = 128
	// maxTopics bounds the topics that are remembered. A message in an older one is asked where it goes.
	maxTopics = 500
)

// agentTopic is a topic that a channel has opened for an agent.
type agentTopic struct {
	Route   string  `json:"route"`
	AgentID string  `json:"agentId"`
	At      address `json:"at"`
}

// topicList holds a bot's topics. Its listener stores them, and its channels post cards in them.
type topicList struct {
	mu  sync.Mutex
	all []agentTopic
}

// find returns the newest topic that matches, or the zero one.
func (l *topicList) find(match func(agentTopic) bool) agentTopic {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, t := range slices.Backward(l.all) {
		if match(t) {
			return t
		}
	}
	return agentTopic{}
}

// at returns the agent's topic that a message is in, or the zero one.
func (l *topicList) at(a address) agentTopic {
	return l.find(func(t agentTopic) bool { return t.At == address{Chat: a.Chat, Topic: a.Topic} })
}

func (l *topicList) load(ctx context.Context, in bridge.Inbox) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return chat.Load(ctx, in, topicsDocument, &l.all)
}

func (l *topicList) add(ctx context.Context, in bridge.Inbox, t agentTopic) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.all = append(l.all[max(len(l.all)-maxTopics, 0):], t)
	return chat.Save(ctx, in, topicsDocument, l.all)
}

// topicOf returns the topic that c has for an agent in its present chat, or zero.
func (c *channel) topicOf(agentID string) int64 {
	return c.topics.Load().find(func(t agentTopic) bool {
		return t.Route == c.spec.Name && t.AgentID == agentID && t.At.Chat == c.id.Load()
	}).At.Topic
}

// placeFor returns where an agent's new cards go.
func (c *channel) placeFor(agentID string) address {
	return address{Chat: c.id.Load(), Topic: cmp.Or(c.topicOf(agentID), c.topic)}
}

// HasTopics asks each time, since people turn topics on and off. A private chat has them if its bot does.
func (r route) HasTopics(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, r.l.timing.slack)
	defer cancel()
	method, p := "getMe", params{}
	if id := r.id.Load(); id < 0 {
		method, p = "getChat", params{"chat_id": id}
	}
	var has struct {
		Forum   bool `json:"is_forum"`
		Private bool `json:"has_topics_enabled"`
	}
	return r.api.call(ctx, method, p, &has) == nil && (has.Forum || has.Private)
}

func (r route) OpenTopic(ctx context.Context, agentID, name string) (chat.Address, error) {
	ctx, cancel := context.WithTimeout(ctx, replyTimeout)
	defer cancel()
	at := address{Chat: r.id.Load(), Topic: r.topicOf(agentID)}
	if at.Topic != 0 {
		// Renaming it shows whether someone has deleted it.
		if err := r.nameTopic(ctx, at, name); !refusedFor(err, "topic_id_invalid", "thread not found") {
			return at.common(), err
		}
	}
	var made struct {
		ID int64 `json:"message_thread_id"`
	}
	if err := r.sendInTurn(ctx, "createForumTopic", params{"chat_id": at.Chat, "name": channels.Shorten(name, maxTopicName)}, &made); err != nil {
		return chat.Address{}, err
	}
	at.Topic = made.ID
	return at.common(), r.l.topics.add(ctx, r.l.in, agentTopic{r.spec.Name, agentID, at})
}

func (r route) RenameTopic(ctx context.Context, agentID, name string) {
	if at := (address{Chat: r.id.Load(), Topic: r.topicOf(agentID)}); at.Topic != 0 {
		r.l.sendLater(ctx, &r.l.replies, func(ctx context.Context) error { return r.nameTopic(ctx, at, name) })
	}
}

func (r route) nameTopic(ctx context.Context, at address, name string) error {
	p := params{"name": channels.Shorten(name, maxTopicName)}.at(at)
	return ignoring(r.sendInTurn(ctx, "editForumTopic", p, nil), "topic_not_modified")
}
