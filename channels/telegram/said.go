package telegram

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/askbridge/askbridge/channels/markup"
	"github.com/askbridge/askbridge/internal/i18n"
)

// marks are what Telegram's apps read as bold and italics.
func marks() markup.Marks { return markup.Marks{Bold: "**", Italic: "__"} }

// contents are the fields of a message that hold what a person sent, but for its photo or document.
type contents struct {
	Text            string   `json:"text"`
	Entities        []entity `json:"entities"`
	Caption         string   `json:"caption"`
	CaptionEntities []entity `json:"caption_entities"`
	Rich            *node    `json:"rich_message"`

	Origin *origin `json:"forward_origin"`
	Quote  *struct {
		Text     string   `json:"text"`
		Entities []entity `json:"entities"`
		// Manual is set if the person selected the part. Telegram quotes others by itself.
		Manual bool `json:"is_manual"`
	} `json:"quote"`

	Location *location `json:"location"`
	Venue    *struct {
		Title   string `json:"title"`
		Address string `json:"address"`
	} `json:"venue"`
	Contact *struct {
		user
		Phone string `json:"phone_number"`
		VCard string `json:"vcard"`
	} `json:"contact"`
	Checklist *checklist `json:"checklist"`

	unusable
}

// unusable lists what a person can send that no answer can hold.
type unusable struct {
	Voice     *struct{} `json:"voice"`
	Audio     *struct{} `json:"audio"`
	Video     *struct{} `json:"video"`
	VideoNote *struct{} `json:"video_note"`
	Animation *struct{} `json:"animation"`
	LivePhoto *struct{} `json:"live_photo"`
	PaidMedia *struct{} `json:"paid_media"`
	// A sticker is filed under an emoji, but may show anything, so it is not read as one.
	Sticker  *struct{} `json:"sticker"`
	Poll     *struct{} `json:"poll"`
	Dice     *struct{} `json:"dice"`
	Game     *struct{} `json:"game"`
	Story    *struct{} `json:"story"`
	Invoice  *struct{} `json:"invoice"`
	Giveaway *struct{} `json:"giveaway"`
	Winners  *struct{} `json:"giveaway_winners"`
}

// origin is who first sent a forwarded message.
type origin struct {
	User       *user  `json:"sender_user"`
	HiddenUser string `json:"sender_user_name"`
	Group      titled `json:"sender_chat"`
	Channel    titled `json:"chat"`
}

type titled struct {
	Title string `json:"title"`
}

type location struct {
	Latitude   float64 `json:"latitude"`
	Longitude  float64 `json:"longitude"`
	LivePeriod int     `json:"live_period"`
}

type checklist struct {
	Title    string   `json:"title"`
	Entities []entity `json:"title_entities"`
	Tasks    []struct {
		Text     string   `json:"text"`
		Entities []entity `json:"text_entities"`
		DoneAt   int64    `json:"completion_date"`
	} `json:"tasks"`
}

// fromPerson tells what a person sent from Telegram's own notes, such as that someone joined.
// Those reply to nothing, so a reply of a kind that is not known here counts too.
func (m *message) fromPerson() bool { return m.known() || m.repliedTo() != nil }

func (m *message) known() bool {
	return m.Text != "" || m.Rich != nil || len(m.Photo) > 0 || m.Document != nil ||
		m.Location != nil || m.Contact != nil || m.Checklist != nil || m.unusable != unusable{}
}

// said returns the message as Markdown, and names for the person each part that it leaves out.
// An image is in neither: see [message.image].
func (m *message) said(language i18n.Language) (markdown string, leftOut []string) {
	r := richReader{language: language}
	words := spans(m.Text, m.Entities)
	switch {
	case m.Rich != nil:
		words = r.blocks(m.Rich.Blocks)
	case m.Caption != "":
		words = spans(m.Caption, m.CaptionEntities)
	}
	markdown = markup.Paragraphs(marks().Message(words), m.place(), m.contact(), m.Checklist.markdown())
	if m.Origin != nil && markdown != "" {
		markdown = markup.Forwarded(m.Origin.name(), markdown)
	}
	// Beside nothing but a voice message, say, the quoted part alone would pass for an answer.
	if _, hasImage := m.image(); m.Quote != nil && m.Quote.Manual && (markdown != "" || hasImage) {
		markdown = markup.Paragraphs(markup.Quoted(marks().Write(spans(m.Quote.Text, m.Quote.Entities))), markdown)
	}
	return markdown, append(r.leftOut, m.leftOut(language)...)
}

func (m *message) leftOut(language i18n.Language) (parts []string) {
	_, isImage := m.image()
	// A GIF is described as a document too.
	if d := m.Document; d != nil && !isImage && m.Animation == nil {
		parts = append(parts, language.Say("left_out.file", cmp.Or(d.Name, d.Type)))
	}
	for _, kind := range []struct {
		sent bool
		id   string
	}{
		{m.Voice != nil, "left_out.voice"},
		{m.Audio != nil, "left_out.audio"},
		{m.Video != nil || m.VideoNote != nil, "left_out.video"},
		{m.Animation != nil && !isImage, "left_out.gif"},
		{m.LivePhoto != nil, "left_out.live_photo"},
		{m.PaidMedia != nil, "left_out.paid_media"},
		{m.Sticker != nil, "left_out.sticker"},
		{m.Poll != nil, "left_out.poll"},
		{m.Dice != nil, "left_out.dice"},
		{m.Game != nil, "left_out.game"},
		{m.Story != nil, "left_out.story"},
		{m.Invoice != nil, "left_out.invoice"},
		{m.Giveaway != nil || m.Winners != nil, "left_out.giveaway"},
		{m.Location != nil && m.Location.LivePeriod > 0, "left_out.live_location"},
		{!m.known(), "left_out.unknown_kind"},
	} {
		if kind.sent {
			parts = append(parts, language.Say(kind.id))
		}
	}
	return parts
}

// spans cuts a text at the ends of its entities. Those that Telegram finds by itself, such as
// an address or a #tag, add nothing to the text.
func spans(text string, entities []entity) (all []markup.Span) {
	units := utf16.Encode([]rune(text))
	for start := 0; start < len(units); {
		span, end := markup.Span{}, len(units)
		for _, e := range entities {
			if e.Offset > start {
				end = min(end, e.Offset)
			} else if stop := e.Offset + e.Length; stop > start {
				span, end = styled(span, e), min(end, stop)
			}
		}
		span.Text = string(utf16.Decode(units[start:end]))
		for _, e := range entities {
			if e.Offset+e.Length == end {
				span.Text += moment(e.UnixTime)
			}
		}
		all, start = append(all, span), end
	}
	return all
}

// styled returns span with the formatting of an entity added. A rich message uses the same names.
func styled(span markup.Span, e entity) markup.Span {
	switch e.Type {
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
		span.Style, span.Language = span.Style|markup.Pre, e.Language
	case "blockquote", "expandable_blockquote":
		span.Style |= markup.Quote
	}
	span.URL = cmp.Or(e.URL, span.URL)
	return span
}

// moment spells out the time that stands behind words such as "tomorrow", if one does.
func moment(unix int64) string {
	if unix == 0 {
		return ""
	}
	return " (" + time.Unix(unix, 0).UTC().Format(time.RFC3339) + ")"
}

func (o *origin) name() string {
	if o.User != nil {
		return o.User.name()
	}
	return cmp.Or(o.HiddenUser, o.Group.Title, o.Channel.Title)
}

func (l location) String() string { return fmt.Sprintf("Location: %g, %g", l.Latitude, l.Longitude) }

func (c *contents) place() string {
	switch {
	case c.Location == nil:
		return ""
	case c.Venue == nil:
		return c.Location.String()
	}
	return fmt.Sprintf("%s (%s, %s)", c.Location, c.Venue.Title, c.Venue.Address)
}

func (c *contents) contact() string {
	if c.Contact == nil {
		return ""
	}
	line := "Contact: " + c.Contact.name() + ", " + c.Contact.Phone
	if c.Contact.VCard == "" {
		return line
	}
	return line + "\n" + markup.Fenced(c.Contact.VCard, "vcard")
}

func (c *checklist) markdown() string {
	if c == nil {
		return ""
	}
	lines := []string{marks().Write(spans(c.Title, c.Entities))}
	for _, task := range c.Tasks {
		lines = append(lines, markup.Item("-", markup.Checkbox(task.DoneAt != 0)+marks().Write(spans(task.Text, task.Entities))))
	}
	return strings.Join(lines, "\n")
}
