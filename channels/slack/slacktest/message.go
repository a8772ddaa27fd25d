package slacktest

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Message is a message as it stood when it was read.
type Message struct {
	Channel, TS string
	// Thread is the TS of the message that this one replies to.
	Thread string
	User   string
	// OnlyFor is the one person who sees an ephemeral message.
	OnlyFor string
	// Text is the top-level text as sent. With blocks, only a notification shows it.
	Text string
	// Blocks is the JSON as sent.
	Blocks json.RawMessage
	Files  []File
	Edits  int
	// At dates a person's message that is yet to be posted. The default is now.
	At time.Time
	// Fields are further fields of a person's message, such as those of [Forwarded].
	Fields map[string]any

	blocks  []node
	subtype string
}

// Body returns what a reader sees, apart from buttons and checkboxes.
func (m Message) Body() string {
	if len(m.blocks) == 0 {
		return unescape(m.Text)
	}
	return readable(m.blocks)
}

// Has reports whether the body holds every one of the texts.
func (m Message) Has(texts ...string) bool {
	body := m.Body()
	return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(body, text) })
}

// Buttons returns the labels of the buttons, in order.
func (m Message) Buttons() (labels []string) {
	for _, button := range elements(m.blocks, "button") {
		labels = append(labels, button.Text.label())
	}
	return labels
}

// ButtonStyles returns the style of each button that has one, by its label.
func (m Message) ButtonStyles() map[string]any {
	styles := map[string]any{}
	for _, button := range elements(m.blocks, "button") {
		if button.Style != nil {
			styles[button.Text.label()] = button.Style
		}
	}
	return styles
}

// Checkboxes returns the labels of the checkboxes, and of those that are drawn ticked.
func (m Message) Checkboxes() (labels, ticked []string) {
	for _, group := range elements(m.blocks, "checkboxes") {
		for _, option := range group.Options {
			labels = append(labels, option.Text.label())
		}
		for _, option := range group.InitialOptions {
			ticked = append(ticked, option.Text.label())
		}
	}
	return labels, ticked
}

// Links returns the targets of the message's rich-text links and URL buttons.
func (m Message) Links() (urls []string) {
	walk(m.blocks, func(n node) {
		if n.URL != "" {
			urls = append(urls, n.URL)
		}
	})
	return urls
}

func (m Message) String() string {
	return fmt.Sprintf("\n%s %s by %s: %.400q %.40q", m.Channel, m.TS, m.User, m.Body(), m.Buttons())
}

// Messages returns what the bot has posted for all to see, oldest first.
func (s *Server) Messages() []Message { return s.all(Message.public) }

// Ephemerals returns what the bot has told one person privately, oldest first.
func (s *Server) Ephemerals(user string) []Message {
	return s.all(func(m Message) bool { return m.OnlyFor == user })
}

// WaitMessage waits until one of [Server.Messages] matches, and returns it. match
// must not call the Server.
func (s *Server) WaitMessage(match func(Message) bool) Message {
	s.t.Helper()
	return s.awaitMessage("a message", func(m Message) bool { return m.public() && match(m) })
}

// WaitText waits for a message whose body holds every one of the texts.
func (s *Server) WaitText(texts ...string) Message {
	s.t.Helper()
	return s.awaitMessage(fmt.Sprintf("a message with %q", texts), func(m Message) bool {
		return m.public() && m.Has(texts...)
	})
}

// WaitEphemeral waits until a person has privately been told every one of the texts.
func (s *Server) WaitEphemeral(user string, texts ...string) Message {
	s.t.Helper()
	return s.awaitMessage(fmt.Sprintf("%s to be told %q", user, texts), func(m Message) bool {
		return m.OnlyFor == user && m.Has(texts...)
	})
}

func (m Message) public() bool { return m.User == BotUser && m.OnlyFor == "" }

func (s *Server) awaitMessage(what string, match func(Message) bool) (found Message) {
	s.t.Helper()
	s.await(what, func() bool {
		i := slices.IndexFunc(s.messages, match)
		if i >= 0 {
			found = s.messages[i]
		}
		return i >= 0
	})
	return found
}

func (s *Server) all(match func(Message) bool) []Message {
	defer s.lock()()
	return slices.DeleteFunc(slices.Clone(s.messages), func(m Message) bool { return match != nil && !match(m) })
}

// find returns the stored message, or nil. Ephemeral messages cannot be found.
func (s *Server) find(channel, ts string) *Message {
	for i, m := range s.messages {
		if m.Channel == channel && m.TS == ts && m.OnlyFor == "" {
			return &s.messages[i]
		}
	}
	return nil
}

// wire returns a message as events and conversations.replies carry it.
func (s *Server) wire(m Message) object {
	o := object{"type": "message", "user": m.User, "ts": m.TS, "text": m.Text}
	if m.User == BotUser {
		o["bot_id"] = botID
	}
	if m.subtype != "" {
		o["subtype"] = m.subtype
	}
	maps.Copy(o, m.Fields)
	if len(m.blocks) > 0 || m.User != BotUser && m.Blocks != nil {
		o["blocks"] = m.Blocks
	}
	if m.Thread != "" {
		o["thread_ts"] = m.Thread
	}
	if parent := s.find(m.Channel, m.Thread); parent != nil {
		o["parent_user_id"] = parent.User
	}
	var files []object
	for _, f := range m.Files {
		files = append(files, s.wireFile(f))
	}
	if files != nil {
		o["files"] = files
	}
	return o
}

// ReadBlocks returns the message that blocks would make, with the mentions that they
// would notify, or else how they break Slack's limits. It needs no server.
func ReadBlocks(blocks []byte) (m Message, pings, problems []string) {
	if err := json.Unmarshal(blocks, &m.blocks); err != nil {
		return m, nil, []string{err.Error()}
	}
	if problems = checkBlocks(m.blocks, maxMessageBlocks); textSize(m.blocks) > maxMessageText {
		problems = append(problems, "msg_blocks_too_long")
	}
	return m, blockMentions(m.blocks), problems
}
