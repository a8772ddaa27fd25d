package telegramtest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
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

	// At is when it was sent. The default is now, by the fake's clock.
	At time.Time

	// Text is what the person types. As in the apps, **bold**, __italic__, ~~struck~~, ||spoiler||,
	// `code`, ```blocks``` and [links](https://example.com) lose their marks and become entities.
	// It is the caption of a photo, a document, a voice message or a video.
	Text string
	// Entities, unless nil, are the formatting of a Text that is then sent as it is.
	Entities []Entity
	// Text of over 4,096 UTF-16 units goes as several messages. The apps differ in two ways:
	// SplitAtBreaks cuts at the end of a line or a word, and ReplyOnce makes only the first a reply.
	SplitAtBreaks, ReplyOnce bool

	Photo    []byte
	Document *File
	// Voice is a voice note, and Video a video, which have no names.
	Voice, Video []byte
	// Album is the same for the parts of one album, which are sent one by one.
	Album string
	// Fields adds anything else, such as a [Sticker], a [Quote] or a [Rich] message.
	Fields Fields
}

// Send delivers a person's message to the bot, unless privacy mode hides it. Of a long
// text it returns the first message.
func (s *Server) Send(p Post) Message { return s.SendAll(p)[0] }

// Paste sends a long text, in reply to a message unless to is nil, and returns the messages that it makes.
func (s *Server) Paste(from int64, to *Message, text string) []Message {
	return s.SendAll(Post{From: from, ReplyTo: to, Text: text})
}

// SendAll is [Server.Send], but returns every message.
func (s *Server) SendAll(p Post) (sent []Message) {
	s.change(func() {
		for i, part := range p.parts() {
			m := s.compose(p)
			if i > 0 && p.ReplyOnce {
				m.ReplyTo = 0
			}
			m.write(part)
			s.chats[m.Chat] = cmp.Or(s.chats[m.Chat], &chat{})
			s.chats[m.Chat].forbidden = ""
			s.post(m)
			m.date = cmp.Or(p.At, m.date)
			s.deliver("message", m)
			sent = append(sent, *m)
		}
	})
	return sent
}

// Edit replaces the text or caption of a person's message with what they type.
func (s *Server) Edit(sent Message, text string) {
	s.change(func() {
		m := s.lookup(sent.Chat, sent.ID)
		m.extra = maps.Clone(m.extra)
		m.write(Post{Text: text}.parts()[0])
		m.extra["edit_date"] = s.now().Unix()
		s.deliver("edited_message", m)
	})
}

// compose returns p as a message with no text.
func (s *Server) compose(p Post) *Message {
	m := &Message{From: p.From, Chat: cmp.Or(p.Chat, p.From), Topic: p.Topic, extra: s.attachment(p)}
	maps.Copy(m.extra, p.Fields)
	if p.ReplyTo != nil {
		m.Chat, m.Topic, m.ReplyTo = p.ReplyTo.Chat, p.ReplyTo.Topic, p.ReplyTo.ID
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
	return m
}

// write sets the text of a person's message, which beside a file is its caption.
func (m *Message) write(p part) {
	if m.extra["photo"] != nil || m.extra["document"] != nil || m.extra["voice"] != nil || m.extra["video"] != nil {
		delete(m.extra, "caption")
		delete(m.extra, "caption_entities")
		if p.text != "" {
			m.extra["caption"] = p.text
		}
		if p.entities != nil {
			m.extra["caption_entities"] = p.entities
		}
		return
	}
	m.Text, m.Entities = p.text, p.entities
}

// deliver queues an update about a person's message, unless privacy mode hides it.
func (s *Server) deliver(kind string, m *Message) {
	toBot := slices.ContainsFunc(s.messages, func(t *Message) bool { return t.Chat == m.Chat && t.ID == m.ReplyTo && t.From == BotID })
	if m.Chat > 0 || s.hearsAll || toBot || strings.HasPrefix(m.Text, "/") {
		s.queue.push(kind, s.encode(m), s.now().Add(messageLife))
	}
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
	case p.Voice != nil:
		return object{"voice": s.keep(File{Type: "audio/ogg", Data: p.Voice})}
	case p.Video != nil:
		return object{"video": s.keep(File{Type: "video/mp4", Data: p.Video})}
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

// AddChat makes a person's private chat, as if they had started the bot some time ago.
func (s *Server) AddChat(user int64) {
	s.change(func() { s.chats[user] = cmp.Or(s.chats[user], &chat{}) })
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
