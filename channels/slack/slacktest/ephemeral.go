package slacktest

// WaitEphemeralMatch waits until a person has privately been told something that matches. match must not call the Server.
func (s *Server) WaitEphemeralMatch(user string, match func(Message) bool) Message {
	s.t.Helper()
	return s.awaitMessage(user+" to be told something", func(m Message) bool { return m.OnlyFor == user && match(m) })
}

// Command types a slash command, such as "/askbridge", and text after it. It waits for the acknowledgement.
func (s *Server) Command(user, channel, command, text string) Ack {
	s.t.Helper()
	return s.exchange(func() string {
		return s.send(object{"type": "slash_commands", "accepts_response_payload": true, "payload": object{
			"team_id": "T01", "channel_id": channel, "user_id": user, "user_name": wireUser(user)["name"],
			"command": command, "text": text, "trigger_id": s.newID("trigger"),
		}})
	})
}
