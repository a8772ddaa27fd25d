package slack

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/askbridge/askbridge/channels/markup"
)

// marks are what Slack's composer reads as bold and italics.
func marks() markup.Marks { return markup.Marks{Bold: "*", Italic: "_"} }

// reader reads one message, and notes what it cannot pass on.
type reader struct {
	markup.LeftOut
	// source is the message in Slack's markup.
	source string
	name   func(user string) string
	// addressee is the bot's own user while a mention of it that starts the message has yet to be passed over.
	addressee string
	// nameless is set once a name has not come, so that a slow Slack delays the answer only once.
	nameless bool
}

// markdown returns a message as Markdown, and names for the person each part that it leaves out. Files are in neither.
func (c *channel) markdown(ctx context.Context, text string, blocks, attachments json.RawMessage) (markdown string, leftOut []string) {
	r := reader{LeftOut: markup.LeftOut{Language: c.Language}, source: text, name: func(user string) string { return c.name(ctx, user) }}
	addressed := c.addressed(ctx, text)
	r.addressee = addressed
	var words []markup.Span
	if gjson.GetBytes(blocks, `#(type=="rich_text")`).Exists() {
		words = r.blocks(gjson.ParseBytes(blocks))
	} else {
		words = r.markup(text) // It has the same words, if less exactly.
	}
	if addressed != "" && len(words) > 0 {
		words[0].Text = strings.TrimLeft(words[0].Text, " ,:")
	}
	parts := []string{marks().Message(words)}
	for _, a := range gjson.ParseBytes(attachments).Array() {
		parts = append(parts, r.attachment(a))
	}
	return markup.Paragraphs(parts...), r.Parts
}

// addressed returns the bot's own user if text starts by naming it, which is no part of what the text says.
func (c *channel) addressed(ctx context.Context, text string) (bot string) {
	if !strings.HasPrefix(text, "<@") {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	// If Slack will not say who the bot is, the mention is passed on like any other.
	if bot, _ = c.self(ctx); !strings.HasPrefix(text, "<@"+bot+">") {
		return ""
	}
	return bot
}

// name returns a person's display name. It is "" when Slack is slow or will not say, since a
// name is not worth an answer's delay.
func (c *channel) name(ctx context.Context, userID string) string {
	if name, ok := c.names.Load(userID); ok {
		return name.(string)
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	user, err := c.api.GetUserInfoContext(ctx, userID)
	if err != nil || user.ID == "" {
		return ""
	}
	name := cmp.Or(user.Profile.DisplayName, user.RealName, user.Name)
	c.names.Store(userID, name)
	return name
}

// attachment reads what Slack shows below a message: a forwarded message, a pasted table or a link's preview.
func (r *reader) attachment(a gjson.Result) string {
	forwarded := a.Get("is_share").Bool() || a.Get("is_msg_unfurl").Bool()
	if !forwarded && (a.Get("from_url").Str != "" || a.Get("is_app_unfurl").Bool()) {
		// Slack added this, and the link is in the text.
		return ""
	}
	text := markup.Paragraphs(marks().Write(r.markup(a.Get("text").Str)), marks().Write(r.blocks(a.Get("blocks"))))
	for _, file := range a.Get("files").Array() {
		r.Add("left_out.forwarded_file", file.Get("name").Str)
	}
	switch {
	case text == "" && a.Get("files.#").Int()+a.Get("blocks.#").Int() == 0:
		r.Add("left_out.attachment")
	case text != "" && forwarded:
		return markup.Forwarded(a.Get("author_name").Str, text)
	}
	return text
}

// mention returns a person as @name.
func (r *reader) mention(user string) string {
	if user == r.addressee {
		r.addressee = ""
		return ""
	}
	name := r.label("@" + user)
	if name == "" && !r.nameless {
		name = r.name(user)
		r.nameless = name == ""
	}
	if name == "" {
		r.Add("left_out.user_name", user)
	}
	return "@" + cmp.Or(name, user)
}

// label returns the name that the message's markup gives to a target such as "#C01", or "".
func (r *reader) label(target string) string {
	_, rest, _ := strings.Cut(r.source, "<"+target+"|")
	label, _, _ := strings.Cut(rest, ">")
	return strings.TrimPrefix(unescape(label), "@")
}
