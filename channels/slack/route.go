package slack

import (
	"cmp"
	"context"
	"strconv"

	"github.com/slack-go/slack"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
	"github.com/askbridge/askbridge/channels/chat"
)

// route returns c as the conversation takes it. The methods below make c a [chat.Adapter].
func (c *channel) route() chat.Route { return chat.Route{Spec: c.Spec, Adapter: c} }

func (c *channel) Card(v bridge.View) card.Card {
	v = v.AtStep()
	// A response may repeat the card, so it is laid out in the form that Slack took.
	layout := c.layout(v.Question, readReceipt(v.Receipts[0]).Form)
	layout.Page, layout.Sent = c.Page(v, !c.Allows(c.target)), readReceipt(v.Receipts[0]).Sent
	layout.Hint = "" // The hint speaks of a thread, which a private note lacks.
	return layout.Card(v)
}

func (*channel) Ref(a chat.Address) string { return address{a.Chat, a.ID}.ref() }

func (c *channel) Posted(d bridge.Delivery) (cards []chat.Address) {
	for _, p := range cardsOf(d) {
		cards = append(cards, chat.Address{Chat: p.At.Channel, Thread: p.Under, ID: p.At.TS})
	}
	return cards
}

func (c *channel) Settle(ctx context.Context, v bridge.View, duplicate chat.Address) {
	call, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	_, err := c.draw(call, v, shown{At: address{duplicate.Chat, duplicate.ID}, duplicate: true})
	c.warn(ctx, "settle a duplicate card", err)
}

func (c *channel) DisplayName(ctx context.Context, p chat.Person) string {
	return cmp.Or(c.name(ctx, p.ID), p.Name, p.ID)
}

// Tell says something that only the person sees. Such a note cannot be replaced.
func (c *channel) Tell(ctx context.Context, response chat.Response) {
	if response.Replace {
		return
	}
	options := []slack.MsgOption{literalText(response.Text.Plain(), "")}
	if len(response.Buttons) > 0 {
		options = []slack.MsgOption{literalText(channels.Shorten(response.Text.Plain(), maxLabel), ""), slack.MsgOptionBlocks(c.responseBlocks(response)...)}
	}
	if response.At.Thread != "" {
		options = append(options, slack.MsgOptionTS(response.At.Thread))
	}
	call, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	_, err := c.api.PostEphemeralContext(call, response.At.Chat, response.To.ID, options...)
	c.warn(ctx, "tell a person privately", err)
}

// Post says something that everyone in the conversation sees.
func (c *channel) Post(ctx context.Context, response chat.Response) (chat.Address, error) {
	p, pacer := shown{At: address{Channel: response.At.Chat}, Under: response.At.Thread}, c.posts
	if response.Replace {
		p.At.TS, pacer = response.At.ID, c.edits
	}
	if err := pacer.Take(); err != nil {
		return chat.Address{}, err
	}
	at, err := c.write(ctx, p, rendered{text: channels.Shorten(response.Text.Plain(), maxLabel), blocks: c.responseBlocks(response)}, true)
	if code(err) == "message_not_found" {
		return chat.Address{}, &bridge.PermanentError{Err: err}
	}
	return chat.Address{Chat: at.Channel, Thread: p.Under, ID: at.TS}, c.explain(err)
}

// responseBlocks gives each row of buttons a block, since it is the block that names their wait or agent.
func (c *channel) responseBlocks(response chat.Response) []slack.Block {
	blocks := []slack.Block{richText("response", response.Text)}
	for _, row := range response.Rows() {
		var buttons []slack.BlockElement
		for _, b := range row {
			buttons = append(buttons, responseButton(b))
		}
		_, about := row[0].Name()
		blocks = append(blocks, slack.NewActionBlock(cardID{Route: channels.ShortDigest(c.Name), Wait: about, Step: row[0].Step}.block(0, len(blocks)), buttons...))
	}
	return blocks
}

func responseButton(b chat.Button) slack.BlockElement {
	action, value := actChoose+":"+strconv.Itoa(b.Option), strconv.Itoa(b.Option)
	if verb, _ := b.Name(); verb != "" {
		action, value = verb, b.Message
	} else if b.Verb == chat.Assign {
		action, value = actAssign, b.Message
	} else if b.Verb == chat.HandTo {
		action = actHandTo + ":" + value
	}
	return slack.NewButtonBlockElement(action, value, plainText(channels.Shorten(b.Label, maxLabel)))
}
