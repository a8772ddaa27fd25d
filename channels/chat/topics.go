package chat

import "context"

// Topics is an [Adapter] whose chats may be divided into topics. It sets [Message.AgentID] on what is written in an agent's.
type Topics interface {
	// HasTopics reports whether the route's chat is divided so.
	HasTopics(ctx context.Context) bool
	// OpenTopic returns the agent's topic, which it makes if there is none. People read its error.
	OpenTopic(ctx context.Context, agentID, name string) (Address, error)
	// RenameTopic renames the agent's topic, if it has one. It logs its own failure.
	RenameTopic(ctx context.Context, agentID, name string)
}

// openTopic puts an agent's card, p, in a topic of its own.
func (c *Conversation) openTopic(ctx context.Context, a agent, p post) {
	topics, ok := a.Adapter.(Topics)
	if !ok {
		return
	}
	tapped := Message{From: p.To, At: p.Under}
	topic, err := topics.OpenTopic(ctx, a.view.ID, a.view.Name)
	if err == nil {
		p.Kind, p.Under = topicCard, topic
		err = c.addPost(ctx, p)
	}
	if err != nil {
		a.Reply(ctx, tapped, a.Say("agents.no_topic", err))
	}
}
