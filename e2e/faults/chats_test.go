package faults

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/bark/barktest"
	"github.com/askbridge/askbridge/channels/slack/slacktest"
	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/channels/webhook/webhooktest"
)

// deskUsers plus a desk's number is its person's id in a chat.
const deskUsers = 5000

// gapNotice is in the message that lists the cards which may have lost a tap.
const gapNotice = "a tap may have been lost"

// chats is the four fake services, each behind a front.
type chats struct {
	telegram *telegramtest.Server
	slack    *slacktest.Server
	bark     *barktest.Server
	webhook  *webhooktest.Receiver
	fronts   map[service]*front

	ledger *ledger
	// edits, pushes and hooks say how much read has seen.
	edits         map[cardID]int
	pushes, hooks int
}

func startChats(t *testing.T, l *ledger) *chats {
	c := &chats{
		telegram: telegramtest.Start(t), slack: slacktest.NewServer(t),
		bark: barktest.Start(t, barktest.Options{}), webhook: webhooktest.Start(t, "standard", webhooktest.Secret),
		fronts: map[service]*front{}, ledger: l, edits: map[cardID]int{},
	}
	for s, url := range map[service]string{telegram: c.telegram.URL, slack: c.slack.URL(), bark: c.bark.URL, webhook: c.webhook.URL} {
		c.fronts[s] = startFront(t, l, s, url)
	}
	return c
}

// channelName names a desk's channel, or with desk 0 the shared one.
func channelName(s service, desk int) string {
	if desk == 0 {
		return string(s)
	}
	return fmt.Sprint(s, "-", desk)
}

func telegramUser(desk int) int64 { return deskUsers + int64(desk) }
func slackUser(desk int) string   { return fmt.Sprint("U", deskUsers+desk) }

// open returns the config of a shared webhook, and of the desks. Rates are the defaults.
func (c *chats) open(desks int) string {
	var config strings.Builder
	fmt.Fprintf(&config, "[channels.%s]\ntype = 'webhook'\nurl = '%s'\nsecret = '%s'\n", webhook, c.fronts[webhook].URL, webhooktest.Secret)
	for desk := 1; desk <= desks; desk++ {
		c.telegram.Say(telegramUser(desk), "/start")
		config.WriteString(ownerConfig(desk))
		for s, keys := range map[service]string{
			telegram: fmt.Sprintf("token = '%s'\nchat_id = %d\napi_url", telegramtest.Token, telegramUser(desk)),
			slack:    fmt.Sprintf("bot_token = '%s'\napp_token = '%s'\nchannel = '%s'\napi_url", slacktest.BotToken, slacktest.AppToken, slackUser(desk)),
			bark:     fmt.Sprintf("device_key = '%s'\nurl", barktest.DeviceKey),
			webhook:  fmt.Sprintf("secret = '%s'\nurl", webhooktest.Secret),
		} {
			url := c.fronts[s].URL
			if s == webhook {
				url += fmt.Sprint("?desk=", desk)
			}
			fmt.Fprintf(&config, "[channels.%s]\ntype = '%s'\nperson = '%s'\nprojects = ['%s']\n%s = '%s'\n",
				channelName(s, desk), s, owner(desk), question{desk: desk}.project(), keys, url)
		}
	}
	return config.String()
}

// offer is a way to answer a wait that has reached a person. One of its last three fields is set.
type offer struct {
	service   service
	wait, tag string

	telegram telegramtest.Message
	slack    slacktest.Message
	link     string
}

// read enters what the services have come to show in the ledger, and returns the offers among it.
func (c *chats) read() (offers []offer) {
	see := func(o offer, ref, text string, buttons bool) {
		f := readFace(text, buttons)
		o.tag = tagPattern.FindString(text)
		if o.tag == "" || strings.Contains(text, gapNotice) {
			return // The bot's remarks, and its word that a channel is down or was not heard, are no cards.
		}
		c.ledger.write(func(h *history) {
			was := h.cards[cardID{o.service, ref}]
			h.cards[cardID{o.service, ref}] = card{tag: o.tag, wait: cmp.Or(was.wait, o.wait), faces: append(was.faces, f)}
		})
		if f.buttons {
			offers = append(offers, o)
		}
	}
	for _, m := range c.telegram.Messages() {
		if ref := fmt.Sprintf("%d:%d:%d", telegramtest.BotID, m.Chat, m.ID); c.changed(cardID{telegram, ref}, m.Edits) && m.ReplyTo == 0 {
			c.sightAll(int(m.Chat-deskUsers), m.Text, telegram)
			wait := waitIDPattern.FindString(fmt.Sprint(m.Keyboard))
			see(offer{service: telegram, wait: wait, telegram: m}, ref, m.Text, len(m.Keyboard) > 0)
		}
	}
	for _, m := range c.slack.Messages() {
		if ref := m.Channel + "/" + m.TS; c.changed(cardID{slack, ref}, m.Edits) {
			user, _ := strconv.Atoi(strings.TrimPrefix(m.Channel, "D"))
			c.sightAll(user-deskUsers, m.Body(), slack)
			see(offer{service: slack, wait: string(waitIDPattern.Find(m.Blocks)), slack: m}, ref, m.Body(), len(m.Buttons()) > 0)
		}
	}
	for _, p := range c.bark.All()[c.pushes:] {
		c.pushes++
		see(offer{service: bark, wait: p.ID, link: p.URL}, p.ID, p.Title+"\n"+p.Body, strings.Contains(p.Body, "Tap to answer"))
	}
	for _, r := range c.webhook.All()[c.hooks:] {
		c.hooks++
		desk, _ := strconv.Atoi(r.Query.Get("desk")) // The shared webhook has none.
		c.ledger.sight(sighting{desk, tagPattern.FindString(r.Body), webhook})
		text := func(field string) string { s, _ := r.Data[field].(string); return s }
		ending, isWait := strings.CutPrefix(r.Event, "wait.")
		if !isWait {
			continue
		}
		got := hook{id: r.Header.Get("Webhook-Id"), wait: text("id")}
		if ending == "created" {
			offers = append(offers, offer{service: webhook, wait: got.wait, tag: tagOf(text("question"), text("sessionId")), link: text("replyUrl")})
		} else {
			got.outcome = outcome{bridge.Status(ending), text("answer")}
		}
		c.ledger.write(func(h *history) { h.hooks = append(h.hooks, got) })
	}
	return offers
}

// sightAll notes each question that a message names.
func (c *chats) sightAll(desk int, text string, on service) {
	for _, tag := range tagPattern.FindAllString(text, -1) {
		c.ledger.sight(sighting{desk, tag, on})
	}
}

func (c *chats) changed(id cardID, edits int) bool {
	seen, known := c.edits[id]
	c.edits[id] = edits
	return !known || seen != edits
}

func tagOf(text, session string) string {
	return cmp.Or(tagPattern.FindString(text), tagPattern.FindString(session))
}

var endingPattern = regexp.MustCompile(`(?s)(Expired|Canceled|Interrupted)|Answered.*? · (saved|received by the agent)(?:, but the agent stopped waiting)?\s+(?:> )?(\S+)`)

// readFace reads a card as a person does.
func readFace(text string, buttons bool) face {
	switch match := endingPattern.FindStringSubmatch(text); {
	case match == nil:
		return face{buttons: buttons}
	case match[1] != "":
		return face{outcome: outcome{status: bridge.Status(strings.ToLower(match[1]))}, buttons: buttons}
	default:
		return face{outcome: outcome{bridge.Answered, match[3]}, received: match[2] != "saved", buttons: buttons}
	}
}
