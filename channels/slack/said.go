package slack

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/channels/markup"
	"github.com/askbridge/askbridge/internal/i18n"
)

// marks are what Slack's composer reads as bold and italics.
func marks() markup.Marks { return markup.Marks{Bold: "*", Italic: "_"} }

// attachment is what Slack shows below a message: a forwarded message, a pasted table or a link's preview.
type attachment struct {
	Share       bool      `json:"is_share"`
	MessageLink bool      `json:"is_msg_unfurl"`
	PreviewOf   string    `json:"from_url"`
	AppPreview  bool      `json:"is_app_unfurl"`
	Author      string    `json:"author_name"`
	Text        string    `json:"text"`
	Blocks      []element `json:"blocks"`
	Files       []struct {
		Name string `json:"name"`
	} `json:"files"`
}

// said returns a message as Markdown, and names for the person each part that it leaves out. Files are in neither.
func (c *channel) said(ctx context.Context, text string, blocks, attachments json.RawMessage) (markdown string, leftOut []string) {
	r := reader{language: c.language, source: text, name: func(user string) string { return c.name(ctx, user) }}
	if strings.HasPrefix(text, "<@") {
		ctx, cancel := context.WithTimeout(ctx, glance)
		defer cancel()
		r.bot, _ = c.self(ctx) // if Slack will not say, the mention is passed on like any other
	}
	markdown = r.message(blocks, attachments)
	return markdown, r.leftOut
}

// name returns a person's display name. It is "" when Slack is slow or will not say, since a
// name is not worth an answer's delay.
func (c *channel) name(ctx context.Context, userID string) string {
	if name, ok := c.names.Load(userID); ok {
		return name.(string)
	}
	ctx, cancel := context.WithTimeout(ctx, glance)
	defer cancel()
	user, err := c.api.GetUserInfoContext(ctx, userID)
	if err != nil || user.ID == "" {
		return ""
	}
	name := cmp.Or(user.Profile.DisplayName, user.RealName, user.Name)
	c.names.Store(userID, name)
	return name
}

// reader reads one message, and notes what it cannot pass on.
type reader struct {
	language i18n.Language
	// source is the message in Slack's markup.
	source string
	name   func(user string) string
	// bot is our own user, if the message starts with a mention.
	bot string
	// greeted is set once that first mention has been passed over.
	greeted bool
	leftOut []string
	// nameless is set once a name has not come, so that a slow Slack delays the answer only once.
	nameless bool
}

func (r *reader) message(rawBlocks, rawAttachments json.RawMessage) string {
	var blocks []element
	if json.Unmarshal(rawBlocks, &blocks) != nil || !slices.ContainsFunc(blocks, func(b element) bool { return b.Type == "rich_text" }) {
		// The markup has the same words, if less exactly.
		blocks = []element{{Type: "rich_text_section", Elements: parseMarkup(r.source)}}
	}
	words := r.blocks(blocks)
	if r.addressed() && len(words) > 0 {
		words[0].Text = strings.TrimLeft(words[0].Text, " ,:")
	}
	parts := []string{marks().Message(words)}

	var attachments []attachment
	if len(rawAttachments) > 0 && json.Unmarshal(rawAttachments, &attachments) != nil {
		r.leaveOut("left_out.attachment")
	}
	for _, a := range attachments {
		parts = append(parts, r.attachment(a))
	}
	return markup.Paragraphs(parts...)
}

func (r *reader) attachment(a attachment) string {
	forwarded := a.Share || a.MessageLink
	if !forwarded && (a.PreviewOf != "" || a.AppPreview) {
		// Slack added this, and the link is in the text.
		return ""
	}
	text := markup.Paragraphs(marks().Write(r.inline(parseMarkup(a.Text), 0)), marks().Write(r.blocks(a.Blocks)))
	for _, f := range a.Files {
		r.leaveOut("left_out.forwarded_file", f.Name)
	}
	switch {
	case text == "" && len(a.Files) == 0 && len(a.Blocks) == 0:
		r.leaveOut("left_out.attachment")
	case text != "" && forwarded:
		return markup.Forwarded(a.Author, text)
	}
	return text
}

func (r *reader) leaveOut(id string, args ...any) {
	if part := r.language.Say(id, args...); !slices.Contains(r.leftOut, part) {
		r.leftOut = append(r.leftOut, part)
	}
}

// addressed reports whether the message starts by naming the bot, which is no part of what it says.
func (r *reader) addressed() bool { return strings.HasPrefix(r.source, "<@"+r.bot+">") }

// mention returns a person as @name.
func (r *reader) mention(user string) string {
	if user == r.bot && r.addressed() && !r.greeted {
		r.greeted = true
		return ""
	}
	name := r.label("@" + user)
	if name == "" && !r.nameless {
		name = r.name(user)
		r.nameless = name == ""
	}
	if name == "" {
		r.leaveOut("left_out.user_name", user)
	}
	return "@" + cmp.Or(name, user)
}

// label returns the name that the message's markup gives to a target such as "#C01", or "".
func (r *reader) label(target string) string {
	_, rest, _ := strings.Cut(r.source, "<"+target+"|")
	label, _, _ := strings.Cut(rest, ">")
	return strings.TrimPrefix(unescape(label), "@")
}
