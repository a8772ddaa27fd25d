package telegramtest

import (
	"net/http"
	"strings"
	"unicode/utf8"
)

// topicID names a topic that the bot has made.
type topicID struct{ chat, topic int64 }

// LetManageTopics makes the bot an admin of Forum who may manage topics. An admin hears every message.
func (s *Server) LetManageTopics() { s.change(func() { s.managesTopics, s.hearsAll = true, true }) }

// EnablePrivateTopics turns on the bot's topic mode, which divides its private chats.
func (s *Server) EnablePrivateTopics() { s.change(func() { s.privateTopics = true }) }

// DeleteTopic removes a topic that the bot has made. The bot is not told.
func (s *Server) DeleteTopic(chat, topic int64) {
	s.change(func() { delete(s.topics, topicID{chat, topic}) })
}

// WaitTopic blocks until the bot has a topic with a name, and returns its id.
func (s *Server) WaitTopic(name string) (topic int64) {
	s.t.Helper()
	s.await("the topic "+name, func() bool {
		for id, has := range s.topics {
			if has == name {
				topic = id.topic
			}
		}
		return topic != 0
	})
	return topic
}

func (s *Server) getChat(r *http.Request) (any, *Fault) {
	id := number(r, "chat_id")
	return encodeChat(id), s.writable(id)
}

func (s *Server) createForumTopic(r *http.Request) (any, *Fault) {
	id, name := number(r, "chat_id"), strings.TrimSpace(r.FormValue("name"))
	switch fault := s.writable(id); {
	case fault != nil:
		return nil, fault
	case id != Forum && (id < 0 || !s.privateTopics):
		return nil, refuse("the chat is not a forum")
	case id == Forum && !s.managesTopics:
		return nil, refuse("not enough rights to create a topic")
	case name == "" || utf8.RuneCountInString(name) > 128:
		return nil, refuse("TOPIC_TITLE_EMPTY")
	}
	// A topic has the id of the note that says it was made.
	s.chats[id].lastMessage = max(s.chats[id].lastMessage, Topic) + 1
	topic := s.chats[id].lastMessage
	s.topics[topicID{id, topic}] = name
	return object{"message_thread_id": topic, "name": name, "icon_color": 7322096}, nil
}

func (s *Server) editForumTopic(r *http.Request) (any, *Fault) {
	id, name := topicID{number(r, "chat_id"), number(r, "message_thread_id")}, r.FormValue("name")
	switch was, fault := s.topics[id], s.writable(id.chat); {
	case fault != nil:
		return nil, fault
	case was == "":
		return nil, refuse("TOPIC_ID_INVALID")
	case was == name:
		return nil, refuse("TOPIC_NOT_MODIFIED")
	}
	s.topics[id] = name
	return true, nil
}
