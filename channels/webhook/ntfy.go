package webhook

import (
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
)

const (
	// ntfy makes an attachment of a message of 4,096 bytes, and refuses a request of twice that.
	ntfyMessageBytes = 4000
	ntfyActions      = 3
	// ntfy cuts the text of a push to a phone, and keeps its buttons, when all of it comes to more
	// than ntfyPushBytes. ntfyPushWrapper is the part that holds ids, names and 100 bytes of the text.
	ntfyPushBytes, ntfyPushWrapper = 4000, 900
	// ntfyLines is a cautious guess at how many lines a phone shows above the buttons.
	ntfyLines = 15
	// ntfyLabel is about what fits when three buttons share a phone's width.
	ntfyLabel = 20
	// ntfyQuiet is the highest priority that makes no sound.
	ntfyQuiet = 2
)

var ntfyTopic = channels.Pattern(`^[-_A-Za-z0-9]{1,64}$`)

type ntfyMessage struct {
	Topic string `json:"topic"`
	// SequenceID makes a message replace the last one for its wait.
	SequenceID string       `json:"sequence_id"`
	Title      string       `json:"title"`
	Message    string       `json:"message"`
	Priority   int          `json:"priority,omitempty"`
	Click      string       `json:"click,omitempty"`
	Actions    []ntfyAction `json:"actions,omitempty"`
}

type ntfyAction struct {
	Action  string            `json:"action"`
	Label   string            `json:"label"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers,omitempty"`
	Body    string            `json:"body,omitempty"`
	// Clear dismisses the notification once the request has succeeded.
	Clear bool `json:"clear,omitempty"`
}

func ntfyFormat(spec channels.Spec, keys settings, target *url.URL) (format, error) {
	// JSON is published to the server's root, with the topic inside it.
	root := *target
	var topic string
	if root.Path, topic = splitTopic(target); !ntfyTopic().MatchString(topic) {
		return format{}, errors.New("url must end in the ntfy topic, as in https://ntfy.sh/TOPIC; a topic has up to 64 letters, digits, - and _")
	}
	replies, err := replyTopic(keys, target)
	if err != nil {
		return format{}, err
	}
	sign, err := standardSigner(keys.Secret)

	// A change to the message is filtered with the event whose message it keeps true.
	names := standardNames()
	for _, t := range []bridge.EventType{
		bridge.EventApproved, bridge.EventCovered, bridge.EventHandedOver,
		bridge.EventExtended, bridge.EventFrozen, bridge.EventUnfrozen, bridge.EventGone, bridge.EventStopped, bridge.EventBack,
	} {
		names[t] = names[bridge.EventCreated]
	}
	for _, t := range []bridge.EventType{bridge.EventCollected, bridge.EventUncollected} {
		names[t] = names[bridge.EventResponded]
	}
	f := format{
		url: root.String(), names: names, sign: sign, replaces: true,
		// A server's defaults allow 60 requests at once, and then one every five seconds.
		perMinute: 12, burst: 50,
		hint: spec.PublicURLHint("messages carry no link, and no buttons unless reply_topic is on, which lets whoever reads the topic answer"),
		body: func(e event) []byte { return marshal(ntfyCard(spec, topic, replies, e)) },
	}
	if replies != nil {
		_, name := splitTopic(replies)
		f.replies, f.hint = root.JoinPath(name), ""
		if channels.OnThisMachine(replies) {
			f.hint = "buttons lead to this machine's loopback address, which no phone can reach; set reply_url to the reply topic as the phone sees it"
		}
	}
	return f, err
}

// ntfyCard shows the wait as it is now, so that a late event never offers dead buttons.
// Those publish to replies, or with none post to the reply link.
func ntfyCard(spec channels.Spec, topic string, replies *url.URL, e event) ntfyMessage {
	v, layout := e.wait, card.PushLayout(spec, e.wait)
	m := ntfyMessage{Topic: topic, SequenceID: v.ID, Click: layout.Page.URL}
	if news := e.Type == bridge.EventNotified || e.Type == eventReminder || e.Type == bridge.EventCreated && v.Open() && !v.Quiet; !news {
		m.Priority = ntfyQuiet
	}
	layout.Limit, layout.Measure = ntfyMessageBytes, func(t card.Text) int { return len(marshal(t.Plain())) }
	tap := func(i int) ntfyAction {
		if replies != nil {
			// Without the header, ntfy would also hand the tap to Google's push service.
			return ntfyAction{URL: replies.String(), Headers: map[string]string{"Firebase": "no"}, Body: v.ChoiceToken(i)}
		}
		answer := object{"message": "", "options": v.Question.Choices()[i : i+1]}
		return ntfyAction{URL: m.Click, Headers: map[string]string{"Content-Type": "application/json"}, Body: string(marshal(answer))}
	}
	if v.Open() && !v.Ruled() && (layout.Page.Answers || replies != nil) {
		layout, m.Actions = ntfyButtons(layout, v, topic, tap)
	}
	card := layout.Card(v)
	m.Title, m.Message = card.Title, card.UnderTitle(v.Open())
	if v.Status == bridge.Notified && !card.Partial && len(v.Question.Attachments) == 0 {
		m.Click = ""
	}
	return m
}

// ntfyButtons returns an open wait's buttons, and the layout that goes with them. A tap
// answers only where every choice has a button and the whole question can be read.
// tap returns the request of a choice's button.
func ntfyButtons(plain card.Layout, v bridge.View, topic string, tap func(choice int) ntfyAction) (card.Layout, []ntfyAction) {
	var page []ntfyAction
	link := plain.Page.URL
	if link != "" {
		page, plain.Hint = []ntfyAction{{Action: "view", Label: plain.Say("button.reply"), URL: link}}, ""
	}
	layout := plain
	layout.LabelLimit, layout.Hint = ntfyLabel, ""
	card := layout.Card(v)

	var actions []ntfyAction
	for i := range v.Question.Choices() {
		action := tap(i)
		action.Action, action.Label, action.Clear = "http", card.Buttons[i], true
		actions = append(actions, action)
	}
	// A tap on the message opens the page too, so its button gives way to the text.
	if withPage := slices.Concat(actions, page); len(actions) == 0 || len(withPage) <= ntfyActions && fitsPush(card, topic, link, withPage) {
		actions = withPage
	}
	tall := v.Question.Permission && strings.Count(card.Body.Plain(), "\n") >= ntfyLines
	if len(actions) == 0 || card.Partial || tall || v.Question.Multiple || len(actions) > ntfyActions || !fitsPush(card, topic, link, actions) {
		return plain, page
	}
	return layout, actions
}

// fitsPush reports whether an open card reaches a phone uncut. A push holds each field twice,
// once for Android and once for iOS, with the actions as JSON inside a JSON string.
func fitsPush(card card.Card, topic, link string, actions []ntfyAction) bool {
	encoded, _ := json.Marshal(actions) // Strings cannot fail.
	fields, _ := json.Marshal([]string{card.Title, card.UnderTitle(true), link, string(encoded)})
	return 2*len(fields)+len(card.Title)+3*len(topic)+ntfyPushWrapper <= ntfyPushBytes
}
