package slack

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/yuin/goldmark-emoji/definition"

	"github.com/askbridge/askbridge/channels/markup"
)

// element is a block of a person's message, or any part of one.
type element struct {
	Type     string      `json:"type"`
	Elements []element   `json:"elements"`
	Rows     [][]element `json:"rows"`
	// Text is a string, except in the blocks that apps write.
	Text any `json:"text"`
	// Style is "bullet" or "ordered" for a list, and a set of flags for text.
	Style    any    `json:"style"`
	Indent   int    `json:"indent"`
	Offset   int    `json:"offset"`
	Border   int    `json:"border"`
	Language string `json:"language"`

	URL string `json:"url"`
	// Truncated is set when a link's text is only a shortened form of its address.
	Truncated bool   `json:"truncated"`
	User      string `json:"user_id"`
	Channel   string `json:"channel_id"`
	Group     string `json:"usergroup_id"`
	Range     string `json:"range"`
	Value     any    `json:"value"`
	Timestamp int64  `json:"timestamp"`

	Name     string `json:"name"`
	Unicode  string `json:"unicode"`
	SkinTone int    `json:"skin_tone"`
}

// blocks returns blocks, each on a line of its own.
func (r *reader) blocks(blocks []element) (all []markup.Span) {
	afterList := false
	for _, b := range blocks {
		block, isList := r.block(b), b.Type == "rich_text_list"
		if len(block) == 0 {
			continue
		}
		if len(all) > 0 && (!strings.HasSuffix(all[len(all)-1].Text, "\n") || all[len(all)-1].Style&markup.Pre != 0) {
			all = append(all, markup.Span{Text: "\n"})
		}
		// Without a blank line, Markdown would read this as more of the last item.
		if afterList && !isList && !strings.HasPrefix(block[0].Text, "\n") {
			all = append(all, markup.Span{Text: "\n"})
		}
		all, afterList = append(all, block...), isList
	}
	return all
}

func (r *reader) block(b element) []markup.Span {
	var quoted markup.Style
	if b.Border > 0 {
		quoted = markup.Quote
	}
	switch b.Type {
	case "rich_text":
		return r.blocks(b.Elements)
	case "rich_text_section":
		return r.inline(b.Elements, 0)
	case "rich_text_quote":
		return r.inline(b.Elements, markup.Quote)
	case "rich_text_preformatted":
		code := r.inline(b.Elements, markup.Pre|quoted)
		for i := range code {
			code[i].Language = b.Language
		}
		return code
	case "rich_text_list":
		return []markup.Span{{Text: r.list(b), Style: quoted}}
	case "table":
		return []markup.Span{{Text: r.table(b)}}
	}
	return r.inline([]element{b}, 0)
}

func (r *reader) list(b element) string {
	var lines []string
	for i, item := range b.Elements {
		marker := "-"
		if b.Style == "ordered" {
			marker = strconv.Itoa(b.Offset+i+1) + "."
		}
		indent := strings.Repeat("    ", min(max(b.Indent, 0), 8))
		lines = append(lines, markup.Item(indent+marker, marks().Write(r.block(item))))
	}
	return strings.Join(lines, "\n")
}

func (r *reader) table(b element) string {
	rows := make([][]string, len(b.Rows))
	for i, row := range b.Rows {
		for _, cell := range row {
			rows[i] = append(rows[i], marks().Write(r.block(cell)))
		}
	}
	return markup.Table(rows)
}

// inline returns the elements of one paragraph, which has the style outer.
func (r *reader) inline(elements []element, outer markup.Style) (all []markup.Span) {
	for _, e := range elements {
		span := r.span(e)
		if span.Style = outer | e.style(); span.Text != "" {
			all = append(all, span)
		}
	}
	return all
}

func (r *reader) span(e element) markup.Span {
	text, isText := e.Text.(string)
	switch {
	case e.Type == "emoji":
		text = e.emoji()
	case e.User != "":
		text = r.mention(e.User)
	case e.URL != "":
		_, afterScheme, _ := strings.Cut(e.URL, ":")
		if text == "" || e.Truncated {
			return markup.Span{Text: e.URL}
		}
		// Slack makes a link of anything like an address, even a file name such as main.py.
		if text != e.URL && text != strings.TrimPrefix(afterScheme, "//") {
			return markup.Span{Text: text, URL: e.URL}
		}
	case e.Type == "channel":
		text = "#" + cmp.Or(r.label("#"+e.Channel), e.Channel)
	case e.Type == "usergroup":
		text = "@" + cmp.Or(r.label("!subteam^"+e.Group), e.Group)
	case e.Type == "broadcast":
		text = "@" + e.Range
	case e.Type == "color":
		text, _ = e.Value.(string)
	case e.Type == "date":
		text = time.Unix(e.Timestamp, 0).UTC().Format(time.RFC3339)
	case !isText && e.Type != "":
		r.leaveOut("left_out.message_part", e.Type)
	}
	return markup.Span{Text: text}
}

func (e element) style() (style markup.Style) {
	flags, _ := e.Style.(map[string]any)
	for flag, s := range map[string]markup.Style{
		"bold": markup.Bold, "italic": markup.Italic, "underline": markup.Italic, "strike": markup.Strike, "code": markup.Code,
	} {
		if flags[flag] == true {
			style |= s
		}
	}
	return style
}

// emoji returns an emoji's characters, or its name if it is a workspace's own.
func (e element) emoji() string {
	// Slack numbers the tones from 2, which is the lightest.
	const lightest, emojiStyle = '\U0001f3fb', '\ufe0f'
	var runes []rune
	for point := range strings.SplitSeq(e.Unicode, "-") {
		if n, err := strconv.ParseInt(point, 16, 32); err == nil {
			runes = append(runes, rune(n))
		}
	}
	if runes == nil {
		known, ok := definition.Github().Get(e.Name)
		if !ok || !known.IsUnicode() {
			return ":" + e.Name + ":"
		}
		runes = known.Unicode
	}
	if tone := lightest + rune(e.SkinTone-2); e.SkinTone >= 2 && e.SkinTone <= 6 && !slices.Contains(runes, tone) {
		// The tone follows the first character, in place of any selector.
		return string([]rune{runes[0], tone}) + strings.TrimPrefix(string(runes[1:]), string(emojiStyle))
	}
	return string(runes)
}
