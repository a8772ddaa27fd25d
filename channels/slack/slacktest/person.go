package slacktest

import (
	"slices"
	"strings"
	"time"
)

// tickGroup names a group of checkboxes on one person's screen. Ticks belong to
// the screen and not the message, and go when the block's id changes.
type tickGroup struct{ user, ts, block, action string }

func wireUser(user string) object {
	return object{"id": user, "username": strings.ToLower(user), "name": strings.ToLower(user)}
}

// Tap presses the button that has the label, or else the first whose label holds
// it. m is the message as the person sees it, which may be out of date.
func (s *Server) Tap(user string, m Message, label string) Ack {
	s.t.Helper()
	button := elements(m.blocks, "button")[s.locate(m.Buttons(), label)]
	return s.exchange(func() string {
		return s.act(user, m, object{
			"type": "button", "block_id": button.BlockID, "action_id": button.ActionID, "value": button.Value,
		})
	})
}

// Tick toggles a checkbox, which it finds as Tap finds a button.
func (s *Server) Tick(user string, m Message, label string) Ack {
	s.t.Helper()
	labels, _ := m.Checkboxes()
	at, groups := s.locate(labels, label), elements(m.blocks, "checkboxes")
	for at >= len(groups[0].Options) {
		at, groups = at-len(groups[0].Options), groups[1:]
	}
	group, value := groups[0], groups[0].Options[at].Value
	return s.exchange(func() string {
		ticked := s.ticked(user, m, group)
		if i := slices.Index(ticked, value); i >= 0 {
			ticked = slices.Delete(ticked, i, i+1)
		} else {
			ticked = append(ticked, value)
		}
		s.ticks[tickGroup{user, m.TS, group.BlockID, group.ActionID}] = ticked
		action := wireTicks(ticked)
		action["block_id"], action["action_id"] = group.BlockID, group.ActionID
		return s.act(user, m, action)
	})
}

func (s *Server) locate(labels []string, label string) int {
	s.t.Helper()
	i := slices.Index(labels, label)
	if i < 0 {
		i = slices.IndexFunc(labels, func(l string) bool { return strings.Contains(l, label) })
	}
	if i < 0 {
		s.t.Fatalf("slacktest: %q is not among %q", label, labels)
	}
	return i
}

func (s *Server) ticked(user string, m Message, group node) []string {
	values, touched := s.ticks[tickGroup{user, m.TS, group.BlockID, group.ActionID}]
	if !touched {
		for _, option := range group.InitialOptions {
			values = append(values, option.Value)
		}
	}
	return values
}

func wireTicks(values []string) object {
	selected := []object{}
	for _, value := range values {
		selected = append(selected, object{"value": value})
	}
	return object{"type": "checkboxes", "selected_options": selected}
}

// act sends a block_actions payload.
func (s *Server) act(user string, m Message, action object) string {
	action["action_ts"] = s.newTS()
	triggerID := s.newID("trigger")
	s.triggers[triggerID] = &trigger{user: user, expires: time.Now().Add(ackWithin)}
	state := map[string]object{}
	for _, group := range elements(m.blocks, "checkboxes") {
		if state[group.BlockID] == nil {
			state[group.BlockID] = object{}
		}
		state[group.BlockID][group.ActionID] = wireTicks(s.ticked(user, m, group))
	}
	container := object{"type": "message", "channel_id": m.Channel, "message_ts": m.TS, "is_ephemeral": m.OnlyFor != ""}
	if m.Thread != "" {
		container["thread_ts"] = m.Thread
	}
	payload := object{
		"type": "block_actions", "team": object{"id": "T01"}, "user": wireUser(user), "trigger_id": triggerID,
		"channel": object{"id": m.Channel}, "container": container, "actions": []object{action}, "state": object{"values": state},
	}
	// Slack keeps no copy of an ephemeral message.
	if m.OnlyFor == "" {
		payload["message"] = s.wire(m)
	}
	return s.send(object{"type": "interactive", "payload": payload})
}

// Reply types text in a message's thread. It is sent as [Typed] describes.
//
// With a socket open it waits for the acknowledgement. With none, the reply is
// only in the thread, for the app to catch up on.
func (s *Server) Reply(user string, to Message, text string, files ...File) Message {
	s.t.Helper()
	return s.Post(typed(user, to.Channel, to.TS, text, files...), "")
}

// Say types text in a conversation, outside any thread. It waits as Reply does.
func (s *Server) Say(user, channel, text string, files ...File) Message {
	s.t.Helper()
	return s.Post(typed(user, channel, "", text, files...), "")
}

// Post adds a message whose Text is already in Slack's markup, with a subtype such
// as "thread_broadcast", or none. Posting one of the bot's messages again makes a twin of it.
func (s *Server) Post(m Message, subtype string) Message {
	s.t.Helper()
	unlock := s.lock()
	m.TS, m.subtype, m.Files = s.newTS(), subtype, slices.Clone(m.Files)
	if !m.At.IsZero() {
		m.TS = timestamp(m.At.UnixMicro())
	}
	for i := range m.Files {
		m.Files[i].id, m.subtype = s.newID("F"), "file_share"
		s.files[m.Files[i].id] = &m.Files[i]
	}
	s.messages = append(s.messages, m)
	_, scope := kind(m.Channel)
	heard := s.receiver() != nil && s.need(scope) == nil
	unlock()
	if heard {
		s.exchange(func() string { return s.publish(m.Channel, m.TS, 0, s.wire(m)) })
	}
	return m
}

// Retry sends a message's event again, as Slack does when it misses an acknowledgement.
func (s *Server) Retry(m Message) Ack {
	s.t.Helper()
	return s.exchange(func() string { return s.publish(m.Channel, m.TS, 1, s.wire(m)) })
}

// Delete removes a message, as its writer or an administrator may.
func (s *Server) Delete(m Message) {
	defer s.lock()()
	s.messages = slices.DeleteFunc(s.messages, func(other Message) bool { return other.TS == m.TS })
	s.publish(m.Channel, s.newTS(), 0, object{"type": "message", "subtype": "message_deleted", "deleted_ts": m.TS, "previous_message": s.wire(m)})
}
