package telegram

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// The types below are the parts of the Bot API's own that we read.

type update struct {
	ID      int64    `json:"update_id"`
	Message *message `json:"message"`
	Edited  *message `json:"edited_message"`
	Tap     *tap     `json:"callback_query"`
}

type tap struct {
	ID   string `json:"id"`
	From user   `json:"from"`
	Data string `json:"data"`
	// Message has only its chat and id once it has been deleted.
	Message *message `json:"message"`
}

type user struct {
	ID        int64  `json:"id"`
	FirstName string `json:"first_name"`
	LastName  string `json:"last_name"`
	Username  string `json:"username"`
}

func (u user) name() string {
	return cmp.Or(strings.TrimSpace(u.FirstName+" "+u.LastName), u.Username, strconv.FormatInt(u.ID, 10))
}

// message holds what says where a message belongs. What it says takes many shapes, so that is read from raw.
type message struct {
	raw gjson.Result

	ID   int64 `json:"message_id"`
	Chat struct {
		ID int64 `json:"id"`
	} `json:"chat"`
	From     user     `json:"from"`
	ThreadID int64    `json:"message_thread_id"`
	InTopic  bool     `json:"is_topic_message"`
	ReplyTo  *message `json:"reply_to_message"`

	Text     string   `json:"text"`
	Keyboard keyboard `json:"reply_markup"`

	MovedTo   int64 `json:"migrate_to_chat_id"`
	MovedFrom int64 `json:"migrate_from_chat_id"`
}

func (m *message) UnmarshalJSON(data []byte) error {
	type fields message
	m.raw = gjson.ParseBytes(data)
	return json.Unmarshal(data, (*fields)(m))
}

func (m *message) has(field string) bool { return m.raw.Get(field).Exists() }

// anonymous reports whether an admin or a channel wrote m, with From naming nobody.
func (m *message) anonymous() bool { return m.has("sender_chat") }

// address names a message, and the topic that it is in.
type address struct {
	Chat    int64 `json:"chat"`
	Topic   int64 `json:"topic,omitempty"`
	Message int64 `json:"message"`
}

// ref is the message's name in a receipt.
func (a address) ref() string { return fmt.Sprintf("%d:%d", a.Chat, a.Message) }

func (m *message) address() address {
	a := address{Chat: m.Chat.ID, Message: m.ID}
	// A chain of replies has a thread id too, but is no topic.
	if m.InTopic {
		a.Topic = m.ThreadID
	}
	return a
}

func (m *message) private() bool { return m.Chat.ID > 0 }

// repliedTo returns the message that the person chose to reply to, or nil. In a forum,
// a message that replies to nothing comes as a reply to the one that made its topic.
func (m *message) repliedTo() *message {
	if m.ReplyTo != nil && m.InTopic && m.ReplyTo.ID == m.ThreadID {
		return nil
	}
	return m.ReplyTo
}
