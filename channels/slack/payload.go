package slack

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/askbridge/askbridge/channels"
	"github.com/slack-go/slack"
)

// message is something written in a conversation that the bot is in. slack-go's own types fail on
// any field that changes shape, which would drop an answer for something that we never use.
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

	Edited struct {
		TS string `json:"ts"`
	} `json:"edited"`
	// A message_changed holds the message as it is and as it was.
	Changed  *message `json:"message"`
	Previous *message `json:"previous_message"`
	// Deleted is the TS of the message that a message_deleted is about.
	Deleted string `json:"deleted_ts"`
}

type file struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Subtype  string `json:"subtype"`
	Size     int    `json:"size"`
	External bool   `json:"is_external"`
	URL      string `json:"url_private"`
}

func (m message) source() string  { return address{m.Channel, m.TS}.ref() }
func (m message) thread() address { return address{m.Channel, m.Thread} }
func (m message) direct() bool    { return strings.HasPrefix(m.Channel, "D") }
func (m message) inThread() bool  { return m.Thread != "" && m.Thread != m.TS }

// version names m as it now reads, in an event and in a listing alike. An edit's time may be only to the second.
func (m message) version() string {
	if m.Edited.TS == "" {
		return m.source()
	}
	return m.source() + "/" + channels.ShortDigest(m.Edited.TS+m.Text)
}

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
