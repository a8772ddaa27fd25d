package slack

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/slack-go/slack"
)

// The types below are the parts of Slack's payloads that we read. slack-go's own fail
// on any field that changes shape, which would drop an answer for something we never use.

// interaction is a tap, or a dialog's submission.
type interaction struct {
	Type slack.InteractionType `json:"type"`
	User struct {
		ID   string `json:"id"`
		Name string `json:"name"`
	} `json:"user"`
	Channel struct {
		ID string `json:"id"`
	} `json:"channel"`
	Container struct {
		TS        string `json:"message_ts"`
		Thread    string `json:"thread_ts"`
		Ephemeral bool   `json:"is_ephemeral"`
	} `json:"container"`
	Trigger string   `json:"trigger_id"`
	Actions []action `json:"actions"`
	State   inputs   `json:"state"`
	View    view     `json:"view"`
}

type action struct {
	ID    string `json:"action_id"`
	Block string `json:"block_id"`
	TS    string `json:"action_ts"`
	input
}

type view struct {
	ID       string `json:"id"`
	Metadata string `json:"private_metadata"`
	State    inputs `json:"state"`
}

// inputs holds what is on a person's screen, by block and then by action.
type inputs struct {
	Values map[string]map[string]input `json:"values"`
}

type input struct {
	Value  string `json:"value"`
	Ticked []struct {
		Value string `json:"value"`
	} `json:"selected_options"`
}

// message is something said in a conversation that the bot is in.
type message struct {
	Type       string `json:"type"`
	Subtype    string `json:"subtype"`
	Channel    string `json:"channel"`
	TS         string `json:"ts"`
	Thread     string `json:"thread_ts"`
	User       string `json:"user"`
	Bot        string `json:"bot_id"`
	ParentUser string `json:"parent_user_id"`
	Text       string `json:"text"`
	Files      []file `json:"files"`

	Blocks      json.RawMessage `json:"blocks"`
	Attachments json.RawMessage `json:"attachments"`

	// A message_changed holds the message as it is and as it was.
	Changed  *message `json:"message"`
	Previous *message `json:"previous_message"`
}

// command is a slash command.
type command struct {
	Channel  string `json:"channel_id"`
	User     string `json:"user_id"`
	UserName string `json:"user_name"`
	Text     string `json:"text"`
	Trigger  string `json:"trigger_id"`
}

type file struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Type     string `json:"mimetype"`
	Size     int    `json:"size"`
	External bool   `json:"is_external"`
	URL      string `json:"url_private"`
}

// listed returns a message as conversations.replies gives it, which is with no channel.
func listed(channel string, m slack.Msg) message {
	read := message{
		Type: m.Type, Subtype: m.SubType, Channel: channel, TS: m.Timestamp, Thread: m.ThreadTimestamp,
		User: m.User, Bot: m.BotID, ParentUser: m.ParentUserId, Text: m.Text,
	}
	// Both were decoded from JSON, so they cannot fail.
	read.Blocks, _ = json.Marshal(m.Blocks)
	read.Attachments, _ = json.Marshal(m.Attachments)
	for _, f := range m.Files {
		read.Files = append(read.Files, file{f.ID, f.Name, f.Mimetype, f.Size, f.IsExternal, f.URLPrivate})
	}
	return read
}

func (m message) source() string  { return address{m.Channel, m.TS}.ref() }
func (m message) thread() address { return address{m.Channel, m.Thread} }
func (m message) direct() bool    { return strings.HasPrefix(m.Channel, "D") }
func (m message) inThread() bool  { return m.Thread != "" && m.Thread != m.TS }

// written returns when m was sent. A TS is that in seconds, to six places.
func (m message) written() time.Time {
	micros, _ := strconv.ParseInt(strings.Replace(m.TS, ".", "", 1), 10, 64) // zero is before everything
	return time.UnixMicro(micros)
}

// edit returns the message that m says a person has edited. Slack also changes one to add a link's preview.
func (m message) edit() (edited message, ok bool) {
	if m.Changed == nil || m.Previous == nil || m.Changed.Text == m.Previous.Text {
		return message{}, false
	}
	edited = *m.Changed
	edited.Channel = m.Channel
	return edited, true
}

// human reports whether a person typed m. Edits, deletions and notices have other subtypes.
func (m message) human() bool {
	return m.Bot == "" && m.User != "" &&
		slices.Contains([]string{"", slack.MsgSubTypeFileShare, slack.MsgSubTypeThreadBroadcast, slack.MsgSubTypeMeMessage}, m.Subtype)
}
