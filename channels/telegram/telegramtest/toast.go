package telegramtest

// Toast returns what the person has been told of the tap, if the bot has acknowledged it.
// Unlike [Tap.Answer] it does not wait, since a bot that is being killed may never reply.
func (t *Tap) Toast() (text string, shown bool) {
	t.server.mu.Lock()
	defer t.server.mu.Unlock()
	return t.answer, t.answered
}
