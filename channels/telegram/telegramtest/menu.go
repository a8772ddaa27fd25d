package telegramtest

import (
	"encoding/json"
	"net/http"
	"regexp"
	"unicode/utf8"
)

var commandName = regexp.MustCompile(`^[a-z0-9_]{1,32}$`)

func (s *Server) setMyCommands(r *http.Request) (any, *Fault) {
	var commands []struct{ Command, Description string }
	if json.Unmarshal([]byte(r.FormValue("commands")), &commands) != nil {
		return nil, refuse("can't parse commands JSON object")
	}
	var names []string
	for _, c := range commands {
		if !commandName.MatchString(c.Command) {
			return nil, refuse("BOT_COMMAND_INVALID")
		}
		if n := utf8.RuneCountInString(c.Description); n < 1 || n > 256 {
			return nil, refuse("BOT_COMMAND_DESCRIPTION_INVALID")
		}
		names = append(names, c.Command)
	}
	s.menu = names
	return true, nil
}

// WaitMenu blocks until the bot has a menu, and returns the names of its commands.
func (s *Server) WaitMenu() (names []string) {
	s.t.Helper()
	s.await("the bot's menu", func() bool {
		names = s.menu
		return names != nil
	})
	return names
}
