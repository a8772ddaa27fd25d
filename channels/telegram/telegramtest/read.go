package telegramtest

import (
	"errors"
	"net/http"
	"net/url"
)

// Read returns the message that the parameters of sendMessage would make, or Telegram's refusal. It needs no server.
func Read(params url.Values) (Message, error) {
	var m Message
	if fault := m.readContent(&http.Request{Form: params}); fault != nil {
		return m, errors.New(fault.Description)
	}
	return m, nil
}
