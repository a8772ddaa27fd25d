package telegramtest

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// anonymousAdmin is the user that Telegram shows for any admin who writes as the group.
const anonymousAdmin = 1087968824

// Post is a message that a person sends.
type Post struct {
	From int64
	// Chat and Topic default to those of ReplyTo, and else to From's private chat.
	Chat, Topic int64
	ReplyTo     *Message
	// Quoting makes it a reply to a message in another chat or topic.
	Quoting *Message
	// Anonymous sends it as the group itself.
	Anonymous bool

	// Text is the caption if one of the fields below is set.
	Text     string
	Photo    []byte
	Document *File
	Voice    bool
	Video    bool
	// Album is the same for the parts of one album, which are sent one by one.
	Album string
}

// Send delivers a person's message to the bot, unless privacy mode hides it.
func (s *Server) Send(p Post) (sent Message) {
	s.change(func() {
		m := &Message{From: p.From, Chat: cmp.Or(p.Chat, p.From), Topic: p.Topic, extra: s.attachment(p)}
		if p.ReplyTo != nil {
			m.Chat, m.Topic, m.ReplyTo = p.ReplyTo.Chat, p.ReplyTo.Topic, p.ReplyTo.ID
		}
		if len(m.extra) == 0 {
			m.Text = p.Text
		} else if p.Text != "" {
			m.extra["caption"] = p.Text
		}
		if p.Album != "" {
			m.extra["media_group_id"] = p.Album
		}
		if p.Quoting != nil {
			m.extra["external_reply"] = object{"chat": encodeChat(p.Quoting.Chat), "message_id": p.Quoting.ID}
		}
		if p.Anonymous {
			m.From, m.extra["sender_chat"] = anonymousAdmin, encodeChat(m.Chat)
		}
		s.chats[m.Chat] = cmp.Or(s.chats[m.Chat], &chat{})
		s.chats[m.Chat].forbidden = ""
		s.post(m)
		toBot := p.ReplyTo != nil && p.ReplyTo.From == BotID
		if m.Chat > 0 || s.hearsAll || toBot || strings.HasPrefix(m.Text, "/") {
			s.queue.push("message", s.encode(m), s.now().Add(messageLife))
		}
		sent = *m
	})
	return sent
}

// Say sends text in a person's private chat, in reply to nothing.
func (s *Server) Say(from int64, text string) Message { return s.Send(Post{From: from, Text: text}) }

// Reply sends text in reply to a message.
func (s *Server) Reply(from int64, to Message, text string) Message {
	return s.Send(Post{From: from, ReplyTo: &to, Text: text})
}

func (s *Server) attachment(p Post) object {
	switch {
	case p.Photo != nil:
		thumbnail, full := s.keep(File{Data: []byte("thumbnail")}), s.keep(File{Data: p.Photo})
		thumbnail["width"], thumbnail["height"], full["width"], full["height"] = 90, 60, 1280, 853
		return object{"photo": []object{thumbnail, full}}
	case p.Document != nil:
		return object{"document": s.keep(*p.Document)}
	case p.Voice:
		return object{"voice": s.keep(File{Type: "audio/ogg", Data: []byte("OggS")})}
	case p.Video:
		return object{"video": s.keep(File{Type: "video/mp4", Data: []byte("mp4")})}
	}
	return object{}
}

// keep makes a file downloadable, and returns its description.
func (s *Server) keep(f File) object {
	id := fmt.Sprintf("file%d", len(s.files)+1)
	s.files[id] = f.Data
	o := object{"file_id": id, "file_unique_id": id, "file_size": len(f.Data)}
	if f.Name != "" {
		o["file_name"] = f.Name
	}
	if f.Type != "" {
		o["mime_type"] = f.Type
	}
	return o
}

// Tap is a press of a button.
type Tap struct {
	server   *Server
	at       time.Time
	answered bool
	answer   string
}

// Answer blocks until the bot acknowledges the tap, and returns the text that the person sees.
func (t *Tap) Answer() (text string) {
	t.server.t.Helper()
	t.server.await("the answer to a tap", func() bool {
		text = t.answer
		return t.answered
	})
	return text
}

// Tap presses the button that [Message.Button] finds on m, even if the message has
// changed since, as on a phone that is behind. It does not wait for the bot.
func (s *Server) Tap(from int64, m Message, label string) *Tap {
	s.t.Helper()
	b, ok := m.Button(label)
	if !ok || b.Data == "" {
		s.t.Fatalf("telegram: no button %q to tap on message %v", label, m)
	}
	return s.TapData(from, m, b.Data)
}

// TapData sends any callback data for a message, as a client is free to.
func (s *Server) TapData(from int64, m Message, data string) *Tap {
	tap := &Tap{server: s}
	s.change(func() {
		id := fmt.Sprint(9000 + len(s.taps))
		s.taps[id], tap.at = tap, s.now()
		on := object{"chat": encodeChat(m.Chat), "message_id": m.ID, "date": 0}
		if current := s.lookup(m.Chat, m.ID); current != nil {
			on = s.encode(current)
		}
		s.queue.push("callback_query", object{"id": id, "from": encodeUser(from), "message": on, "data": data}, s.now().Add(tapLife))
	})
	return tap
}

// Delete removes a message, as a person can. The bot is not told.
func (s *Server) Delete(m Message) { s.change(func() { s.lookup(m.Chat, m.ID).deleted = true }) }

// Twin posts a copy of one of the bot's messages, as a crash between a send and its receipt leaves.
func (s *Server) Twin(m Message) (twin Message) {
	s.change(func() {
		s.post(&m)
		twin = m
	})
	return twin
}

// HearAll turns privacy mode off, so that the bot gets every message of a group.
func (s *Server) HearAll() { s.change(func() { s.hearsAll = true }) }

// Upgrade makes a group a supergroup with a new id, and tells the bot in both.
func (s *Server) Upgrade(group, supergroup int64) {
	s.change(func() {
		s.chats[group].movedTo, s.chats[supergroup] = supergroup, &chat{}
		for _, m := range []*Message{
			{From: Ada, Chat: group, extra: object{"migrate_to_chat_id": supergroup}},
			{From: Ada, Chat: supergroup, extra: object{"migrate_from_chat_id": group}},
		} {
			s.post(m)
			s.queue.push("message", s.encode(m), s.now().Add(messageLife))
		}
	})
}
