package slack

import (
	"strings"

	"github.com/slack-go/slack"

	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
)

// spanCost is charged for each span, so that much markup around little text
// does not pass Slack's unpublished limit on a message.
const spanCost = 16

// richText renders t as a rich_text block. Unlike mrkdwn, which has no escape for
// * or _, it shows text exactly, and no text in it can become a mention.
func richText(id string, t card.Text) slack.Block {
	block := slack.NewRichTextBlock(id)
	for len(t) > 0 {
		n := 1
		for n < len(t) && container(t[n]) == container(t[0]) {
			n++
		}
		switch elements := inline(t[:n]); {
		case len(elements) == 0:
		case container(t[0]) == slack.RTEPreformatted:
			block.Elements = append(block.Elements, &slack.RichTextPreformatted{Type: slack.RTEPreformatted, Elements: elements})
		case container(t[0]) == slack.RTEQuote:
			block.Elements = append(block.Elements, &slack.RichTextQuote{Type: slack.RTEQuote, Elements: elements})
		default:
			block.Elements = append(block.Elements, slack.NewRichTextSection(elements...))
		}
		t = t[n:]
	}
	return block
}

func container(span card.Span) slack.RichTextElementType {
	switch {
	case span.Style.Has(card.Pre):
		return slack.RTEPreformatted
	case span.Style.Has(card.Quote):
		return slack.RTEQuote
	}
	return slack.RTESection
}

// inline renders the spans of one container. Slack breaks the line around each
// container, so the breaks at either end are dropped.
func inline(run card.Text) (elements []slack.RichTextSectionElement) {
	for i, span := range run {
		if i == 0 {
			span.Text = strings.TrimLeft(span.Text, "\n")
		}
		if i == len(run)-1 {
			span.Text = strings.TrimRight(span.Text, "\n")
		}
		switch {
		case span.Text == "":
		case span.URL != "":
			elements = append(elements, slack.NewRichTextSectionLinkElement(span.URL, span.Text, style(span.Style)))
		default:
			elements = append(elements, slack.NewRichTextSectionTextElement(span.Text, style(span.Style)))
		}
	}
	return elements
}

func style(s card.Style) *slack.RichTextSectionTextStyle {
	if s.Has(card.Pre) || !s.Has(card.Bold|card.Italic|card.Strike|card.Code) {
		return nil
	}
	return &slack.RichTextSectionTextStyle{
		Bold: s.Has(card.Bold), Italic: s.Has(card.Italic), Strike: s.Has(card.Strike), Code: s.Has(card.Code),
	}
}

func measureRich(t card.Text) (size int) {
	for _, span := range t {
		size += spanCost + channels.UTF16Len(span.Text) + channels.UTF16Len(span.URL)
	}
	return size
}

func measureEscaped(t card.Text) int { return len(channels.Escape(t.Plain())) }

// plainText returns a text object in which Slack reads no markup and no :emoji: names.
func plainText(s string) *slack.TextBlockObject {
	return slack.NewTextBlockObject(slack.PlainTextType, s, false, false)
}

// literalText sets a message's own text so that it pings nobody, formats nothing, and has
// Slack fetch no link. A line of mentions follows it, if there are any.
func literalText(text, mentions string) slack.MsgOption {
	if text = channels.Escape(text); mentions != "" {
		text += "\n" + mentions
	}
	return slack.MsgOptionCompose(
		slack.MsgOptionText(text, false),
		slack.MsgOptionParse(false),
		slack.MsgOptionDisableMarkdown(),
		slack.MsgOptionDisableLinkUnfurl(),
		slack.MsgOptionDisableMediaUnfurl(),
	)
}
