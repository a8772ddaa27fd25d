// Package interactive translates the conventions of interactive-mcp to askbridge's.
package interactive

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/fit"
	"github.com/askbridge/askbridge/internal/jsonarg"
)

// Command is the name that interactive-mcp is run by.
const Command = "interactive-mcp"

// The names of the tools.
const (
	RequestInput = "request_user_input"
	Complete     = "message_complete_notification"
	StartChat    = "start_intensive_chat"
	AskChat      = "ask_intensive_chat"
	StopChat     = "stop_intensive_chat"
)

const defaultTimeout = time.Minute

// ParseTimeout reads the value of --timeout, in which 0 is never. It returns nil for none.
func ParseTimeout(text string) (*time.Duration, error) {
	if text == "" {
		return nil, nil
	}
	seconds, err := strconv.ParseFloat(text, 64)
	if valid := err == nil && seconds >= 0; !valid {
		return nil, errors.New("must be a number of seconds, or 0 for never")
	}
	return new(time.Duration(math.Ceil(min(seconds, bridge.MaxTimeout.Seconds()))) * time.Second), nil
}

// ParseDisabled returns the tools that the value of --disable-tools names.
func ParseDisabled(list string) (tools []string) {
	for name := range strings.SplitSeq(list, ",") {
		if name = strings.TrimSpace(name); name == "intensive_chat" {
			tools = append(tools, StartChat, AskChat, StopChat)
		} else if name != "" {
			tools = append(tools, name)
		}
	}
	return tools
}

// Arguments are those of any of the five tools.
type Arguments struct {
	ProjectName  string   `json:"projectName"`
	Message      string   `json:"message"`
	SessionTitle string   `json:"sessionTitle"`
	SessionID    string   `json:"sessionId"`
	Question     string   `json:"question"`
	Options      []string `json:"predefinedOptions"`
}

// Decode reads a call's arguments. An error is worded as interactive-mcp's SDK words it.
func Decode(tool string, data []byte, required []string) (Arguments, error) {
	var a Arguments
	object, err := jsonarg.Object(data)
	if err == nil {
		err = object.DecodeKnownArguments(&a)
	}
	if err != nil {
		return a, invalid(tool, err)
	}
	for _, field := range required {
		if value := object[field]; value == nil || string(value) == "null" {
			return a, invalid(tool, &bridge.InvalidError{Field: field, Rule: "is required, and must be a string"})
		}
	}
	switch {
	case tool == RequestInput && strings.TrimSpace(a.Message) == "":
		return a, invalid(tool, &bridge.InvalidError{Field: "message", Rule: "must not be blank"})
	case tool == AskChat && strings.TrimSpace(a.Question) == "":
		return a, invalid(tool, &bridge.InvalidError{Field: "question", Rule: "must not be blank"})
	case tool == RequestInput && a.Question != "" && a.Question != a.Message:
		return a, invalid(tool, &bridge.InvalidError{Field: "question", Rule: "would not be shown; put it in message"})
	case tool == AskChat && a.Message != "" && a.Message != a.Question:
		return a, invalid(tool, &bridge.InvalidError{Field: "message", Rule: "would not be shown; put it in question"})
	}
	a.ProjectName = bridge.Label(strings.TrimSpace(a.ProjectName), bridge.MaxLabel)
	a.SessionTitle = bridge.Label(strings.TrimSpace(a.SessionTitle), bridge.MaxLabel)
	return a, nil
}

// invalid words the refusal of a tool's arguments.
func invalid(tool string, err error) error {
	return fmt.Errorf("Invalid arguments for tool %s: %w", tool, err) //nolint:staticcheck // the replaced tool's words
}

// Input returns the request of request_user_input. timeout is nil when --timeout was not given.
func (a Arguments) Input(timeout *time.Duration) bridge.Request {
	r := request(bridge.Question{Text: a.Message, Options: a.Options}, timeout)
	r.Asker.Project = a.ProjectName
	return r
}

// InChat returns the request of ask_intensive_chat.
func (a Arguments) InChat(chat bridge.Thread, timeout *time.Duration) bridge.Request {
	return request(bridge.Question{Text: a.Question, Options: a.Options, Thread: chat}, timeout)
}

func request(q bridge.Question, timeout *time.Duration) bridge.Request {
	return bridge.Request{Question: fit.Question(q), Timeout: timeout, DefaultTimeout: new(defaultTimeout)}
}

// Notification returns the message of message_complete_notification, which is never refused.
func (a Arguments) Notification() string {
	return fit.Question(bridge.Question{Text: cmp.Or(strings.TrimSpace(a.Message), "Done.")}).Text
}

// NamesChat reports whether SessionID has the form of a chat's id.
func (a Arguments) NamesChat() bool {
	_, err := strconv.ParseUint(a.SessionID, 16, 64)
	return err == nil && len(a.SessionID) == 16
}
