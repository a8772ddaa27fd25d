package telegramtest

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf16"
)

// Message is a message as it stood when the test got it.
type Message struct {
	ID, Chat, Topic int64
	// From is BotID or a person.
	From int64
	// ReplyTo is the id of the message that this one replies to, or zero.
	ReplyTo int64
	// Silent is set when it arrived without a sound.
	Silent bool

	Text     string
	Entities []Entity
	Keyboard [][]Button
	// Pings lists each @name that Telegram would make live.
	Pings    []string
	Document *File
	// Photo is a picture of the bot's that shows in the chat, and Caption the text under it or a document.
	Photo   []byte
	Caption string
	// Edits counts the changes since it was sent.
	Edits int

	date    time.Time
	deleted bool
	// extra holds the fields of a person's message that the fake only passes on.
	extra object
}

// Entity formats part of a text, measured in UTF-16 units.
type Entity struct {
	Type     string `json:"type"`
	Offset   int    `json:"offset"`
	Length   int    `json:"length"`
	URL      string `json:"url,omitempty"`
	Language string `json:"language,omitempty"`
	// User is whom a text_mention names.
	User *User `json:"user,omitempty"`
}

// User is a person in an entity.
type User struct {
	ID   int64  `json:"id"`
	Name string `json:"first_name,omitempty"`
}

// Button is an inline button.
type Button struct {
	Text  string `json:"text"`
	Data  string `json:"callback_data,omitempty"`
	URL   string `json:"url,omitempty"`
	Style string `json:"style,omitempty"`
}

// File is a document, sent by the bot or by a person.
type File struct {
	Name, Type string
	Data       []byte
}

// Buttons returns the labels of the message's buttons, row by row.
func (m Message) Buttons() (labels []string) {
	for _, b := range slices.Concat(m.Keyboard...) {
		labels = append(labels, b.Text)
	}
	return labels
}

// Button returns the button with the given label, or else the first whose label contains it.
func (m Message) Button(label string) (Button, bool) {
	buttons := slices.Concat(m.Keyboard...)
	i := slices.IndexFunc(buttons, func(b Button) bool { return b.Text == label })
	if i < 0 {
		i = slices.IndexFunc(buttons, func(b Button) bool { return strings.Contains(b.Text, label) })
	}
	if i < 0 {
		return Button{}, false
	}
	return buttons[i], true
}

// Styled returns the stretches of text under entities of one type, such as "bold".
func (m Message) Styled(entityType string) (stretches []string) {
	units := utf16.Encode([]rune(m.Text))
	for _, e := range m.Entities {
		if e.Type == entityType {
			stretches = append(stretches, string(utf16.Decode(units[e.Offset:e.Offset+e.Length])))
		}
	}
	return stretches
}

func (m Message) String() string {
	return fmt.Sprintf("%d in chat %d: %.300q %q\n", m.ID, m.Chat, m.Text, m.Buttons())
}

// Messages returns the bot's messages that have not been deleted, oldest first.
func (s *Server) Messages() []Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.matching(func(Message) bool { return true })
}

// WaitMessages blocks until at least n of the bot's messages match, and returns all that do.
// match must not call the server.
func (s *Server) WaitMessages(n int, match func(Message) bool) (found []Message) {
	s.t.Helper()
	s.await(fmt.Sprintf("%d matching messages", n), func() bool {
		found = s.matching(match)
		return len(found) >= n
	})
	return found
}

// WaitMessage blocks until one of the bot's messages matches, and returns the oldest that does.
func (s *Server) WaitMessage(match func(Message) bool) Message {
	s.t.Helper()
	return s.WaitMessages(1, match)[0]
}

// WaitText blocks until one of the bot's messages contains all the fragments, and returns the oldest that does.
func (s *Server) WaitText(fragments ...string) Message {
	s.t.Helper()
	return s.WaitMessage(func(m Message) bool {
		return !slices.ContainsFunc(fragments, func(f string) bool { return !strings.Contains(m.Text, f) })
	})
}

func (s *Server) matching(match func(Message) bool) (found []Message) {
	for _, m := range s.messages {
		if m.From == BotID && !m.deleted && match(*m) {
			found = append(found, *m)
		}
	}
	return found
}

// lookup returns a message that has not been deleted, or nil.
func (s *Server) lookup(chatID, id int64) *Message {
	i := slices.IndexFunc(s.messages, func(m *Message) bool { return m.Chat == chatID && m.ID == id && !m.deleted })
	if i < 0 {
		return nil
	}
	return s.messages[i]
}

// post gives m the next id of its chat, and keeps it.
func (s *Server) post(m *Message) {
	c := s.chats[m.Chat]
	c.lastMessage++
	m.ID, m.date = c.lastMessage, s.now()
	s.messages = append(s.messages, m)
}

// encode returns m as the Bot API sends it, with the message that it replies to.
func (s *Server) encode(m *Message) object {
	o := m.encode()
	switch target := s.lookup(m.Chat, m.ReplyTo); {
	case target != nil:
		o["reply_to_message"] = target.encode()
	case m.Chat == Forum && m.Topic != 0:
		// In a forum, a message that replies to nothing replies to its topic's creation.
		creation := Message{ID: m.Topic, Chat: m.Chat, Topic: m.Topic, From: BotID, extra: object{"forum_topic_created": object{"name": "Agents"}}}
		o["reply_to_message"] = creation.encode()
	}
	return o
}

func (m *Message) encode() object {
	o := object{"message_id": m.ID, "date": m.date.Unix(), "chat": encodeChat(m.Chat), "from": encodeUser(m.From)}
	if m.Text != "" {
		o["text"] = m.Text
	}
	if len(m.Entities) > 0 {
		o["entities"] = m.Entities
	}
	if m.Topic != 0 {
		o["message_thread_id"], o["is_topic_message"] = m.Topic, true
	}
	if len(m.Keyboard) > 0 {
		o["reply_markup"] = object{"inline_keyboard": m.Keyboard}
	}
	for key, value := range m.extra {
		o[key] = value
	}
	return o
}

func encodeChat(id int64) object {
	switch {
	case id > 0:
		return object{"id": id, "type": "private"}
	case id == Group:
		return object{"id": id, "type": "group"}
	}
	return object{"id": id, "type": "supergroup", "is_forum": id == Forum}
}

func encodeUser(id int64) object {
	name, known := map[int64]string{Ada: "Ada", Bob: "Bob", Eve: "Eve", BotID: "askbridge"}[id]
	if !known {
		name = fmt.Sprintf("User %d", id)
	}
	return object{"id": id, "is_bot": id == BotID, "first_name": name}
}
