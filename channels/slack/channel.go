package slack

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"github.com/gorilla/websocket"
	"github.com/slack-go/slack"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
)

// channel is one route: a bot, where it posts, and who may answer there.
type channel struct {
	channels.Spec
	// target is the id of a conversation, or of a person.
	target string
	allow  []string

	api *slack.Client
	// files is api for downloads, which alone follow redirects.
	files   *slack.Client
	dialer  *websocket.Dialer
	secrets channels.Secrets
	// endpoint stands for the bot token, api_url and the proxy.
	endpoint string

	*bot
	posts *channels.Pacer
}

func newChannel(spec channels.Spec, s settings) (*channel, error) {
	client, err := spec.HTTPClient()
	if err != nil {
		return nil, err
	}
	api, _ := channels.WebURL(s.APIURL) // settings.check has passed it
	return &channel{
		Spec:     spec,
		target:   s.Channel,
		allow:    s.Allow,
		api:      slack.New(s.BotToken, slack.OptionAppLevelToken(s.AppToken), slack.OptionAPIURL(s.APIURL), slack.OptionHTTPClient(client)),
		files:    slack.New(s.BotToken, slack.OptionAPIURL(s.APIURL), slack.OptionHTTPClient(following(*client, api))),
		dialer:   &websocket.Dialer{Proxy: client.Transport.(*http.Transport).Proxy},
		secrets:  channels.Secrets{s.BotToken, s.AppToken},
		posts:    s.pacer(postRate),
		bot:      newBot(s),
		endpoint: channels.Digest(s.BotToken + " " + s.APIURL + " " + spec.Proxy),
	}, nil
}

// Allows reports whether a user may answer.
func (c *channel) Allows(user string) bool { return slices.Contains(c.allow, user) }

// Sync posts or redraws v's card, and follows it with its pages, its files and any text that was cut.
func (c *channel) Sync(ctx context.Context, v bridge.View, last bridge.Receipt) (bridge.Receipt, error) {
	v = v.AtStep()
	p, err := c.show(ctx, v, readReceipt(last))
	if err == nil {
		if err := c.followUp(ctx, v, &p); err != nil {
			return p.receipt(), err
		}
	}
	if err == nil && p.Cut && !p.Attached {
		err = c.attach(ctx, v, p.head())
		p.Attached = err == nil
	}
	return p.receipt(), c.explain(err)
}

func (c *channel) show(ctx context.Context, v bridge.View, p shown) (shown, error) {
	switch {
	case !p.exists() && !v.Wanted():
		return p, nil
	case !p.exists():
		if err := c.posts.Take(); err != nil {
			return p, err
		}
		p, err := c.draw(ctx, v, c.place(v))
		if p.Under != "" && slices.Contains([]string{"thread_not_found", "cannot_reply_to_message"}, code(err)) {
			p.Under = ""
			return c.draw(ctx, v, p)
		}
		return p, err
	case p.Target != c.target && v.Open() && v.Reminder == 0:
		// The channel has been pointed elsewhere. The old card stays, and its buttons still work.
		moved, err := c.show(ctx, v, shown{})
		if err != nil {
			return p, err
		}
		return moved, nil
	case p.Digest == c.digest(v, p):
		// At most the ticks have changed. Their maker sees them already, and a redraw
		// would wipe any that they make while it is on its way.
		return p, nil
	}
	if err := c.edits.Take(); err != nil {
		return p, err
	}
	p, err := c.draw(ctx, v, p)
	if code(err) == "message_not_found" {
		return c.show(ctx, v, shown{})
	}
	return p, err
}

// draw posts or replaces a card, in the richest form that Slack takes.
func (c *channel) draw(ctx context.Context, v bridge.View, p shown) (shown, error) {
	for f := p.Form; ; f++ {
		card := c.card(v, f, p)
		at, err := c.write(ctx, p, card, v.Quiet)
		switch {
		case err == nil:
			p.At, p.Form, p.Cut, p.partial = at, f, p.Cut || card.cut, card.partial
			p.Digest = c.digest(v, p)
			return p, nil
		case f >= textOnly || !refusesContent(err):
			return p, err
		}
		c.Logger.Warn("slack refused a card; sending a plainer one", "channel", c.Name, "wait", v.ID, "error", c.explain(err))
	}
}

// digest stands for all that v's card shows, but for its ticks.
func (c *channel) digest(v bridge.View, p shown) string {
	v.Picked = nil
	card := c.card(v, p.Form, p)
	blocks, _ := json.Marshal(card.blocks) // blocks hold only strings and numbers
	return channels.Digest(card.mention + card.text + string(blocks))
}

// write replaces a card, or posts one when p does not exist. It returns where the
// card is, which for a person's id is the conversation that Slack opened.
func (c *channel) write(ctx context.Context, p shown, card rendered, quiet bool) (address, error) {
	// Blocks are sent even when there are none, or an update might keep the old ones.
	options := []slack.MsgOption{literalText(card.text, card.mention), slack.MsgOptionBlocks(card.blocks...)}
	switch {
	case p.exists():
		options = append(options, slack.MsgOptionUpdate(p.At.TS))
	case p.Under != "" && quiet:
		options = append(options, slack.MsgOptionTS(p.Under))
	case p.Under != "":
		// Without a broadcast, only those who follow the thread would be told.
		options = append(options, slack.MsgOptionTS(p.Under), slack.MsgOptionBroadcast())
	}
	conversation, ts, _, err := c.api.SendMessageContext(ctx, p.At.Channel, options...)
	if err == nil && ts == "" {
		err = errNoResult
	}
	return address{conversation, ts}, err
}

// attach puts the whole question in its card's thread, as a file.
func (c *channel) attach(ctx context.Context, v bridge.View, at address) error {
	name, content := card.Layout{Language: c.Language}.File(v)
	_, err := c.api.UploadFileContext(ctx, slack.UploadFileParameters{
		Channel: at.Channel, ThreadTimestamp: at.TS,
		Filename: name, Title: name, FileSize: len(content), Reader: bytes.NewReader(content),
	})
	if err != nil {
		return fmt.Errorf("attach the full text: %w", err)
	}
	return nil
}
