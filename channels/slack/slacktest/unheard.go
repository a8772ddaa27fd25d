package slacktest

// The methods below act as a person whom the app may never hear, as while it is being
// killed. They wait for neither a socket nor an acknowledgement, so any goroutine may call them.

// Press is [Server.Tap]. With no socket open, the tap is lost.
func (s *Server) Press(user string, m Message, label string) {
	defer s.lock()()
	for _, button := range elements(m.blocks, "button") {
		if button.Text.label() == label {
			s.act(user, m, object{"type": "button", "block_id": button.BlockID, "action_id": button.ActionID, "value": button.Value})
			return
		}
	}
	s.t.Errorf("slacktest: %q is not among %q", label, m.Buttons())
}

// Type is [Server.Reply]. With no socket open, the reply is only in the thread.
func (s *Server) Type(user string, to Message, text string) {
	defer s.lock()()
	s.add(typed(user, to.Channel, to.TS, text))
}
