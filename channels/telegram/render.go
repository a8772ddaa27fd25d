package telegram

import (
	"strings"
	"unicode/utf16"

	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
)

const (
	maxText = 4096
	// maxEntities is about how many entities of a message take effect.
	maxEntities = 100
)

// mentions matches at least all that Telegram would turn into a ping.
var mentions = channels.Pattern(`\B@\w+`)

// entity formats a stretch of a message, measured in UTF-16 units. Entities travel
// beside the text, so nothing in the text needs escaping or can be read as markup.
type entity struct {
	Type     string `json:"type"`
	Offset   int    `json:"offset"`
	Length   int    `json:"length"`
	URL      string `json:"url,omitempty"`
	Language string `json:"language,omitempty"`
}

// measure is the size of text as plain renders it. That is never less than its rich
// size, so a card fits either way.
func measure(t card.Text) int { return channels.UTF16Len(plain(t)) }

// plain renders t with no entities. An invisible word joiner keeps each @name from pinging.
func plain(t card.Text) string {
	return mentions().ReplaceAllStringFunc(t.Plain(), func(mention string) string { return "@\u2060" + mention[1:] })
}

// rich renders t with entities. Each @name is shown as code, where it pings nobody.
func rich(t card.Text) (string, []entity) {
	t = spellOutLinks(t)
	var b strings.Builder
	for _, span := range t {
		b.WriteString(span.Text)
	}
	// Telegram looks at the whole text, where a mention may cross spans.
	text := b.String()
	mentioned := make([]bool, len(text))
	for _, match := range mentions().FindAllStringIndex(text, -1) {
		for i := match[0]; i < match[1]; i++ {
			mentioned[i] = true
		}
	}

	var entities []entity
	// latest holds the position in entities of the last one of each kind.
	latest := map[entity]int{}
	start, offset := 0, 0
	for _, span := range t {
		for i, r := range span.Text {
			size := utf16.RuneLen(r)
			for _, kind := range kinds(span, mentioned[start+i]) {
				at, seen := latest[kind]
				if !seen || entities[at].Offset+entities[at].Length != offset {
					at, latest[kind] = len(entities), len(entities)
					kind.Offset = offset
					entities = append(entities, kind)
				}
				entities[at].Length += size
			}
			offset += size
		}
		start += len(span.Text)
	}
	if len(entities) > maxEntities {
		// Telegram would drop some, and those could be the ones that stop a ping.
		return plain(t), nil
	}
	return text, entities
}

// kinds returns the entities over one character, with no position. Code combines only with a quote.
func kinds(span card.Span, mentioned bool) (all []entity) {
	if span.Style.Has(card.Quote) {
		all = append(all, entity{Type: "blockquote"})
	}
	switch {
	case span.Style.Has(card.Pre):
		return append(all, entity{Type: "pre", Language: span.Syntax})
	case span.URL != "":
		all = append(all, entity{Type: "text_link", URL: span.URL})
	case mentioned || span.Style.Has(card.Code):
		return append(all, entity{Type: "code"})
	}
	if span.Style.Has(card.Bold) {
		all = append(all, entity{Type: "bold"})
	}
	if span.Style.Has(card.Italic) {
		all = append(all, entity{Type: "italic"})
	}
	if span.Style.Has(card.Strike) {
		all = append(all, entity{Type: "strikethrough"})
	}
	return all
}

// spellOutLinks writes each address that Telegram would refuse as text after its label.
func spellOutLinks(t card.Text) (out card.Text) {
	for i, span := range t {
		if span.URL != "" && !linkable(span.URL) {
			if i == len(t)-1 || t[i+1].URL != span.URL {
				span.Text = card.Text{{Text: span.Text, URL: span.URL}}.Plain()
			}
			span.URL = ""
		}
		out = append(out, span)
	}
	return out
}

// markTabs makes each tab visible. Telegram would turn it into a space, and so alter a command unseen.
func markTabs(t card.Text) (out card.Text) {
	for _, span := range t {
		span.Text = strings.ReplaceAll(span.Text, "\t", "⇥")
		out = append(out, span)
	}
	return out
}

// linkable reports whether Telegram takes an address as a link. One host with no dot fails a whole message.
func linkable(address string) bool {
	u, ok := channels.WebURL(address)
	return ok && strings.ContainsAny(u.Hostname(), ".:")
}

// content returns the parameters that give a message its text and buttons.
func content(t card.Text, k keyboard, formatted bool) params {
	t = markTabs(t)
	// With a preview, Telegram would fetch any address that an agent writes.
	p := params{"disable_web_page_preview": true}
	if len(k.Rows) > 0 {
		p["reply_markup"] = k
	}
	if formatted {
		p["text"], p["entities"] = rich(t)
	} else {
		p["text"] = plain(t)
	}
	return p
}

// at adds where a new message goes: to a chat and topic, in reply to a.Message if that is set.
func (p params) at(a address) params {
	p["chat_id"] = a.Chat
	if a.Topic != 0 {
		p["message_thread_id"] = a.Topic
	}
	if a.Message != 0 {
		p["reply_to_message_id"], p["allow_sending_without_reply"] = a.Message, true
	}
	return p
}

// replacing adds the message that an edit is for.
func (p params) replacing(a address) params {
	p["chat_id"], p["message_id"] = a.Chat, a.Message
	return p
}
