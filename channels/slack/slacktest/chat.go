package slacktest

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const (
	maxPostText   = 40_000
	maxUpdateText = 4000
	// maxMessageText is the lowest total at which Slack has been seen to refuse blocks.
	maxMessageText = 11_340
)

// conversation resolves a channel argument. Only a post may name a person.
func (s *Server) conversation(id string, post bool) (string, object) {
	switch {
	case s.removed[id], s.removed[DirectChannel(id)]:
		return "", refuse("channel_not_found")
	case id == BotUser:
		return "", refuse("cannot_dm_bot")
	case id == UninvitedChannel:
		return "", refuse("not_in_channel")
	case id == ArchivedChannel:
		return "", refuse("is_archived")
	case post && strings.HasPrefix(id, "U"):
		return DirectChannel(id), nil
	case id == Channel || id == PrivateChannel || strings.HasPrefix(id, "D"):
		return id, nil
	}
	return "", refuse("channel_not_found")
}

// kind returns a conversation's channel_type, and the scope that reads it.
func kind(channel string) (channelType, scope string) {
	switch {
	case strings.HasPrefix(channel, "D"):
		return "im", "im:history"
	case channel == PrivateChannel:
		return "group", "groups:history"
	}
	return "channel", "channels:history"
}

// compose checks what a post or an update would show.
func (s *Server) compose(args url.Values, update bool) (Message, object) {
	channel, refusal := s.conversation(args.Get("channel"), !update)
	if refusal != nil {
		return Message{}, refusal
	}
	m := Message{Channel: channel, User: BotUser, Thread: args.Get("thread_ts"), Text: args.Get("text")}
	if m.Blocks = json.RawMessage(args.Get("blocks")); len(m.Blocks) > 0 && json.Unmarshal(m.Blocks, &m.blocks) != nil {
		return m, refuse("invalid_blocks_format")
	}
	switch problems := checkBlocks(m.blocks, maxMessageBlocks); {
	case len(problems) > 0:
		return m, refuse("invalid_blocks", problems...)
	case m.Text == "" && len(m.blocks) == 0:
		return m, refuse("no_text")
	case update && len(m.Text) > maxUpdateText:
		return m, refuse("msg_too_long")
	case textSize(m.blocks) > maxMessageText:
		return m, refuse("msg_blocks_too_long")
	}
	if runes := []rune(m.Text); len(runes) > maxPostText {
		m.Text = string(runes[:maxPostText])
	}
	// Unlike a post, an update looks for bare names unless it is told not to.
	parse := args.Get("parse")
	bare := parse == "full" || update && parse != "none" || args.Has("link_names")
	s.pings = slices.Concat(s.pings, mentions(m.Text, bare), blockMentions(m.blocks))
	return m, nil
}

func (s *Server) postMessage(args url.Values) object {
	m, refusal := s.compose(args, false)
	if refusal != nil {
		return refusal
	}
	m = s.add(m)
	return object{"channel": m.Channel, "ts": m.TS, "message": s.wire(m)}
}

func (s *Server) postEphemeral(args url.Values) object {
	m, refusal := s.compose(args, false)
	if refusal != nil {
		return refusal
	}
	m.OnlyFor, m.TS = args.Get("user"), s.newTS()
	if channelType, _ := kind(m.Channel); m.OnlyFor == "" || channelType == "im" && m.Channel != DirectChannel(m.OnlyFor) {
		return refuse("user_not_in_channel")
	}
	s.messages = append(s.messages, m)
	return object{"message_ts": m.TS}
}

func (s *Server) updateMessage(args url.Values) object {
	next, refusal := s.compose(args, true)
	if refusal != nil {
		return refusal
	}
	m := s.find(next.Channel, args.Get("ts"))
	switch {
	case m == nil:
		return refuse("message_not_found")
	case m.User != BotUser:
		return refuse("cant_update_message")
	}
	previous := s.wire(*m)
	m.Text = next.Text
	m.Edits++
	// Slack's docs differ on text without blocks. Keeping them is the reading that leaves stale buttons.
	if args.Has("blocks") {
		m.Blocks, m.blocks = next.Blocks, next.blocks
	}
	s.publishChange(*m, previous)
	return object{"channel": m.Channel, "ts": m.TS, "text": m.Text}
}

// add stores a new message and sends its event, as Slack does for the bot's own too.
func (s *Server) add(m Message) Message {
	m.TS = s.newTS()
	s.messages = append(s.messages, m)
	s.publish(m.Channel, m.TS, 0, s.wire(m))
	return m
}

// publish sends a message event, and returns its envelope's id. With no socket, or
// without the scope, the event is lost and the id is empty.
func (s *Server) publish(channel, ts string, attempt int, event object) string {
	channelType, scope := kind(channel)
	if s.need(scope) != nil {
		return ""
	}
	maps.Copy(event, object{"channel": channel, "channel_type": channelType, "ts": ts, "event_ts": ts})
	return s.send(object{"type": "events_api", "retry_attempt": attempt, "payload": object{
		"type": "event_callback", "team_id": "T01", "event_id": "Ev" + ts, "event": event,
	}})
}

// repliesPage is smaller than Slack's, so that a short thread exercises the cursor.
const repliesPage = 3

func (s *Server) replies(args url.Values) object {
	channel, refusal := s.readable(args)
	if refusal != nil {
		return refusal
	}
	parent := s.find(channel, args.Get("ts"))
	if parent == nil {
		return refuse("thread_not_found")
	}
	var thread []object
	for _, m := range s.messages {
		if m.Channel == channel && m.OnlyFor == "" && cmp.Or(m.Thread, m.TS) == parent.TS {
			thread = append(thread, s.wire(m))
		}
	}
	return paged(thread, args)
}

// history lists the messages outside threads that are newer than "oldest", newest first.
func (s *Server) history(args url.Values) object {
	channel, refusal := s.readable(args)
	if refusal != nil {
		return refusal
	}
	var all []object
	for _, m := range slices.Backward(s.messages) {
		if m.Channel == channel && m.OnlyFor == "" && m.Thread == "" && m.TS > args.Get("oldest") {
			all = append(all, s.wire(m))
		}
	}
	return paged(all, args)
}

// readable returns the conversation that a call names, if the bot may read it.
func (s *Server) readable(args url.Values) (channel string, refusal object) {
	if channel, refusal = s.conversation(args.Get("channel"), false); refusal != nil {
		return "", refusal
	}
	_, scope := kind(channel)
	return channel, s.need(scope)
}

func paged(messages []object, args url.Values) object {
	from, _ := strconv.Atoi(args.Get("cursor"))
	if messages = messages[min(from, len(messages)):]; len(messages) <= repliesPage {
		return object{"messages": messages}
	}
	return object{
		"messages": messages[:repliesPage], "has_more": true,
		"response_metadata": object{"next_cursor": strconv.Itoa(from + repliesPage)},
	}
}
