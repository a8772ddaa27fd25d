package bark

import (
	"encoding/json"
	"strconv"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/card"
)

const (
	// maxPayload is what APNs takes, in bytes. The server does not trim.
	maxPayload = 4096
	// reserve covers the server's wrapper, and the fields that stay outside a ciphertext.
	reserve = 320
	// maxTitle is a card's title with every character escaped.
	maxTitle = 60 * len(`\u003c`)
	minBody  = 200
)

// push holds the fields that the phone acts on. Only strings reach it as they were meant.
type push struct {
	// DeviceKey is for the server alone, and is never encrypted.
	DeviceKey string `json:"device_key,omitempty"`
	// ID makes a push replace the last one for its wait.
	ID     string `json:"id"`
	Title  string `json:"title"`
	Body   string `json:"body"`
	URL    string `json:"url,omitempty"`
	Icon   string `json:"icon,omitempty"`
	Group  string `json:"group,omitempty"`
	Level  string `json:"level"`
	Volume string `json:"volume,omitempty"`
	Sound  string `json:"sound,omitempty"`
	Call   string `json:"call,omitempty"`
}

// push lays out v. A replacement is a whole new push, so only its sound differs from the first.
func (c *channel) push(v bridge.View, first bool) push {
	layout := card.PushLayout(c.spec, v)
	loud := push{
		ID: v.ID, URL: layout.Page.URL,
		Icon: c.settings.Icon, Group: c.settings.Group, Level: c.settings.Level, Sound: c.settings.Sound,
	}
	if loud.Level == "critical" {
		loud.Volume = strconv.Itoa(c.settings.Volume)
	}
	if c.settings.Call && v.Open() {
		loud.Call = "1"
	}
	layout.Limit, layout.Measure = c.room(loud), func(t card.Text) int { return size(t.Plain()) }
	card := layout.Card(v)

	p := loud
	if !first || v.Quiet {
		p.Level, p.Volume, p.Sound, p.Call = "passive", "", "", ""
	}
	if v.Status == bridge.Notified && !card.Partial && len(v.Question.Attachments) == 0 {
		p.URL = ""
	}
	p.Title, p.Body = card.Title, card.UnderTitle(v.Open())
	return p
}

// room returns the bytes that the other fields of p leave for a card.
func (c *channel) room(p push) int {
	room := maxPayload - reserve
	if c.cipher != nil {
		room = plaintextWithin(room)
	}
	// The server copies the group into a second field.
	return max(room-len(marshal(p))-size(p.Group)-maxTitle, minBody)
}

// size returns the bytes that s takes up in a push.
func size(s string) int { return len(marshal(s)) }

func marshal(v any) []byte {
	data, _ := json.Marshal(v) // strings cannot fail
	return data
}
