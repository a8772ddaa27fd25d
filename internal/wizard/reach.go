package wizard

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"charm.land/huh/v2"

	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/configs"
)

const (
	defaultReplyListen = "127.0.0.1:3738"
	lanReach           = "only while the phone is on this network. They use plain HTTP, which others on it can read"
)

// askReach asks how a phone is to reach reply links, and fills in the answers that the flags would have given.
func (w *Wizard) askReach(ctx context.Context) error {
	listen := cmp.Or(w.replyListen(), defaultReplyListen)
	tunnels := findTunnels(ctx, listen)
	var options []huh.Option[string]
	for _, t := range tunnels {
		first, _, _ := strings.Cut(t.reach, ".")
		options = append(options, huh.NewOption(t.name+": "+first, t.name))
	}
	if lanURL(listen) != "" {
		options = append(options, huh.NewOption("This network only, over plain HTTP", "lan"))
	}
	if options == nil {
		return nil
	}
	chosen, err := pick(ctx, "Where should a tap on a push open the reply page?",
		append(options, huh.NewOption("Nowhere: open Telegram or Slack if one is set up, or else only notify", none))...)
	w.LAN = new(chosen == "lan")
	for _, t := range tunnels {
		if t.name != chosen || err != nil {
			continue
		}
		w.say("Run this in another terminal:\n\n  %s\n", t.command)
		if w.ReplyListen, w.PublicURL, w.reach = listen, t.url, t.reach; t.url == "" {
			w.PublicURL, err = enter(ctx, channels.Input{Label: "The address that it prints", Help: "Such as https://some-words.trycloudflare.com"}, configs.Key{Required: true})
		}
	}
	return err
}

// sayReach says what a tap on a push does, for a channel that has no other way to answer. It reports whether a tap can answer.
func (w *Wizard) sayReach(ctx context.Context, channel string) (answers bool, err error) {
	if w.cfg.URL == "" && (channels.Spec{PublicURL: w.cfg.PublicURL}).Reachable() {
		w.say("A tap opens the reply page at %s. Links will work %s.", w.cfg.PublicURL, cmp.Or(w.reach, reachOf(w.cfg.PublicURL)))
		return true, nil
	}
	all, err := w.server.Channels(ctx)
	if err != nil {
		return false, err
	}
	for _, c := range all {
		// Such a channel has a hint just when its pushes lead nowhere.
		if c.Name == channel && c.Hint != "" {
			w.say("Pushes only notify: the phone has no address to answer at. Answer in the console, or add Telegram or Slack for a tap to open.")
			w.offerAddresses(ctx)
			return false, nil
		}
	}
	if w.cfg.URL == "" {
		w.say("A tap opens the chat that has the question's card. That works anywhere, with no public address.")
	}
	return true, nil
}

// reachOf says where a public address works, as far as its name tells.
func reachOf(public string) string {
	if u, _ := url.Parse(public); strings.HasSuffix(u.Hostname(), ".ts.net") { // It was checked with the config.
		return "anywhere, while the phone is connected to your tailnet"
	}
	return "wherever the phone can reach that address"
}

// offerAddresses prints the commands that would give pushes a link.
func (w *Wizard) offerAddresses(ctx context.Context) {
	if w.cfg.URL != "" {
		return
	}
	listen := cmp.Or(w.replyListen(), defaultReplyListen)
	const offer = "\nWith %s, links will work %s:\n\n  %s"
	setup := "askbridge setup none --reply-listen " + listen
	tunnels := findTunnels(ctx, listen)
	for _, t := range tunnels {
		w.say(offer, t.name, t.reach, t.command+"\n  "+setup+" --public-url "+cmp.Or(t.url, "THE_ADDRESS_THAT_IT_PRINTS"))
	}
	if lanURL(listen) != "" {
		w.say(offer, "no tunnel", lanReach, setup+" --lan")
	}
	if tunnels == nil {
		w.say("\nFor links that work away from home, connect Tailscale or install cloudflared, and run this again.")
	}
	w.say("")
}
