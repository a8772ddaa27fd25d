package telegram

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"github.com/askbridge/askbridge/channels/markup"
	"github.com/askbridge/askbridge/internal/i18n"
)

// marks are what Telegram's apps read as bold and italics.
func marks() markup.Marks { return markup.Marks{Bold: "**", Italic: "__"} }

// unusable returns the catalogue's id for a field of a message that no answer can hold, or "".
func unusable(field string) string {
	return map[string]string{
		"live_photo": "left_out.live_photo",
		"paid_media": "left_out.paid_media",
		// A sticker is filed under an emoji, but may show anything, so it is not read as one.
		"sticker":          "left_out.sticker",
		"poll":             "left_out.poll",
		"dice":             "left_out.dice",
		"game":             "left_out.game",
		"story":            "left_out.story",
		"invoice":          "left_out.invoice",
		"giveaway":         "left_out.giveaway",
		"giveaway_winners": "left_out.giveaway",
	}[field]
}

// fromPerson tells what a person sent from Telegram's own notes, such as that someone joined.
// Those reply to nothing, so a reply of a kind that is not known here counts too.
func (m *message) fromPerson() bool { return m.known() || m.repliedTo() != nil }

func (m *message) known() bool {
	for field := range m.raw.ForEach {
		if unusable(field.Str) != "" {
			return true
		}
	}
	return len(m.files()) > 0 || slices.ContainsFunc([]string{"text", "rich_message", "location", "contact", "checklist"}, m.has)
}

// markdown returns the message as Markdown, and names for the person each part that it leaves out.
// A file is in neither: see [message.files].
func (m *message) markdown(language i18n.Language) (markdown string, leftOut []string) {
	r, get := reader{markup.LeftOut{Language: language}}, m.raw.Get
	words := spans(get("text"), get("entities"))
	switch {
	case m.has("rich_message"):
		words = r.blocks(get("rich_message.blocks"))
	case m.has("caption"):
		words = spans(get("caption"), get("caption_entities"))
	}
	markdown = markup.Paragraphs(marks().Message(words), place(m.raw), contact(get("contact")), checklist(get("checklist")))
	if from := get("forward_origin"); from.Exists() && markdown != "" {
		author := cmp.Or(name(from.Get("sender_user")), from.Get("sender_user_name").Str, from.Get("sender_chat.title").Str, from.Get("chat").Get("title").Str)
		markdown = markup.Forwarded(author, markdown)
	}
	// Only a quotation that the person selected is theirs. Beside nothing but a sticker, say, it alone would pass for an answer.
	if get("quote.is_manual").Bool() && (markdown != "" || len(m.files()) > 0) {
		markdown = markup.Paragraphs(markup.Quoted(marks().Write(spans(get("quote.text"), get("quote.entities")))), markdown)
	}

	for field := range m.raw.ForEach {
		if id := unusable(field.Str); id != "" {
			r.Add(id)
		}
	}
	if get("location.live_period").Int() > 0 {
		r.Add("left_out.live_location")
	}
	if !m.known() {
		r.Add("left_out.unknown_kind")
	}
	return markdown, r.Parts
}

// spans cuts a text at the ends of its entities. Those that Telegram finds by itself, such as
// an address or a #tag, add nothing to the text.
func spans(text, entities gjson.Result) (all []markup.Span) {
	units, list := utf16.Encode([]rune(text.Str)), entities.Array()
	bounds := func(e gjson.Result) (from, to int) {
		from = int(e.Get("offset").Int())
		return from, from + int(e.Get("length").Int())
	}
	for start := 0; start < len(units); {
		span, end := markup.Span{}, len(units)
		for _, e := range list {
			if from, to := bounds(e); from > start {
				end = min(end, from)
			} else if to > start {
				span, end = styled(span, e), min(end, to)
			}
		}
		span.Text = string(utf16.Decode(units[start:end]))
		for _, e := range list {
			if _, to := bounds(e); to == end {
				span.Text += timeSuffix(e)
			}
		}
		all, start = append(all, span), end
	}
	return all
}

// styled returns span with the formatting of an entity added. A rich message uses the same names.
func styled(span markup.Span, e gjson.Result) markup.Span {
	switch e.Get("type").Str {
	case "bold", "marked":
		span.Style |= markup.Bold
	case "italic", "underline":
		span.Style |= markup.Italic
	case "strikethrough":
		span.Style |= markup.Strike
	case "spoiler":
		span.Style |= markup.Spoiler
	case "code":
		span.Style |= markup.Code
	case "pre":
		span.Style, span.Language = span.Style|markup.Pre, e.Get("language").Str
	case "blockquote", "expandable_blockquote":
		span.Style |= markup.Quote
	}
	span.URL = cmp.Or(e.Get("url").Str, span.URL)
	return span
}

// timeSuffix spells out the time that stands behind words such as "tomorrow", if one does.
func timeSuffix(e gjson.Result) string {
	if unix := e.Get("unix_time").Int(); unix != 0 {
		return " (" + time.Unix(unix, 0).UTC().Format(time.RFC3339) + ")"
	}
	return ""
}

// name returns what to call a user or a contact, or "" if there is none.
func name(u gjson.Result) string {
	return cmp.Or(strings.TrimSpace(u.Get("first_name").Str+" "+u.Get("last_name").Str), u.Get("username").Str, u.Get("id").Raw)
}

// place describes the location in a message or a block, if it has one.
func place(holder gjson.Result) (text string) {
	if at := holder.Get("location"); at.Exists() {
		text = fmt.Sprintf("Location: %g, %g", at.Get("latitude").Float(), at.Get("longitude").Float())
	}
	if venue := holder.Get("venue"); venue.Exists() {
		text += fmt.Sprintf(" (%s, %s)", venue.Get("title"), venue.Get("address"))
	}
	return text
}

func contact(c gjson.Result) (text string) {
	if c.Exists() {
		text = "Contact: " + name(c) + ", " + c.Get("phone_number").Str
	}
	if vcard := c.Get("vcard").Str; vcard != "" {
		text += "\n" + markup.Fenced(vcard, "vcard")
	}
	return text
}

func checklist(c gjson.Result) string {
	text := marks().Write(spans(c.Get("title"), c.Get("title_entities")))
	for _, task := range c.Get("tasks").Array() {
		words := marks().Write(spans(task.Get("text"), task.Get("text_entities")))
		text += "\n" + markup.Item("-", markup.Checkbox(task.Get("completion_date").Int() != 0)+words)
	}
	return text
}
