package slack

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"github.com/yuin/goldmark-emoji/definition"

	"github.com/askbridge/askbridge/channels/markup"
)

// blocks returns blocks, each on a line of its own.
func (r *reader) blocks(blocks gjson.Result) (all []markup.Span) {
	afterList := false
	for _, b := range blocks.Array() {
		block, isList := r.block(b), b.Get("type").Str == "rich_text_list"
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

func (r *reader) block(b gjson.Result) []markup.Span {
	var quoted markup.Style
	if b.Get("border").Int() > 0 {
		quoted = markup.Quote
	}
	switch elements := b.Get("elements"); b.Get("type").Str {
	case "rich_text":
		return r.blocks(elements)
	case "rich_text_section":
		return r.inline(elements, markup.Span{})
	case "rich_text_quote":
		return r.inline(elements, markup.Span{Style: markup.Quote})
	case "rich_text_preformatted":
		return r.inline(elements, markup.Span{Style: markup.Pre | quoted, Language: b.Get("language").Str})
	case "rich_text_list":
		return []markup.Span{{Text: r.list(b), Style: quoted}}
	case "table":
		return []markup.Span{{Text: markup.Table(b.Get("rows"), r.text)}}
	}
	return r.inline(b, markup.Span{})
}

func (r *reader) text(b gjson.Result) string { return marks().Write(r.block(b)) }

func (r *reader) list(b gjson.Result) string {
	var lines []string
	indent := strings.Repeat("    ", int(min(max(b.Get("indent").Int(), 0), 8)))
	for i, item := range b.Get("elements").Array() {
		marker := "-"
		if b.Get("style").Str == "ordered" {
			marker = strconv.Itoa(int(b.Get("offset").Int())+i+1) + "."
		}
		lines = append(lines, markup.Item(indent+marker, r.text(item)))
	}
	return strings.Join(lines, "\n")
}

// inline returns the elements of one paragraph, or a single element, within the formatting of outer.
func (r *reader) inline(elements gjson.Result, outer markup.Span) (all []markup.Span) {
	styles := map[string]markup.Style{"bold": markup.Bold, "italic": markup.Italic, "underline": markup.Italic, "strike": markup.Strike, "code": markup.Code}
	for _, e := range elements.Array() {
		span := outer
		for flag, set := range e.Get("style").ForEach {
			if set.Bool() {
				span.Style |= styles[flag.Str]
			}
		}
		if span.Text, span.URL = r.element(e); span.Text != "" {
			all = append(all, span)
		}
	}
	return all
}

// element returns what an element says, and where it links.
func (r *reader) element(e gjson.Result) (text, url string) {
	get := func(field string) string { return e.Get(field).Str }
	switch text = get("text"); {
	case get("type") == "emoji":
		text = emoji(get("name"), get("unicode"), int(e.Get("skin_tone").Int()))
	case get("user_id") != "":
		text = r.mention(get("user_id"))
	case e.Get("truncated").Bool():
		// The link's text is only a shortened form of its address.
		text = get("url")
	case get("url") != "":
		return link(text, get("url"))
	case get("type") == "channel":
		text = "#" + cmp.Or(r.label("#"+get("channel_id")), get("channel_id"))
	case get("type") == "usergroup":
		text = "@" + cmp.Or(r.label("!subteam^"+get("usergroup_id")), get("usergroup_id"))
	case get("type") == "broadcast":
		text = "@" + get("range")
	case get("type") == "color":
		text = get("value")
	case get("type") == "date":
		text = time.Unix(e.Get("timestamp").Int(), 0).UTC().Format(time.RFC3339)
	case e.Get("text").Type != gjson.String && get("type") != "":
		r.Add("left_out.message_part", get("type"))
	}
	return text, ""
}

// link drops an address that the text already gives. Slack makes a link of anything like one, even a file name such as main.py.
func link(label, target string) (text, url string) {
	if _, afterScheme, _ := strings.Cut(target, ":"); label == "" || label == target || label == strings.TrimPrefix(afterScheme, "//") {
		return cmp.Or(label, target), ""
	}
	return label, target
}

// emoji returns an emoji's characters, or its name if it is a workspace's own. points are in hexadecimal, and may be missing.
func emoji(name, points string, skinTone int) string {
	// Slack numbers the tones from 2, which is the lightest.
	const lightest, emojiStyle = '\U0001f3fb', '\ufe0f'
	var runes []rune
	for point := range strings.SplitSeq(points, "-") {
		if n, err := strconv.ParseInt(point, 16, 32); err == nil {
			runes = append(runes, rune(n))
		}
	}
	if runes == nil {
		known, ok := definition.Github().Get(name)
		if !ok || !known.IsUnicode() {
			return ":" + name + ":"
		}
		runes = known.Unicode
	}
	if tone := lightest + rune(skinTone-2); skinTone >= 2 && skinTone <= 6 && !slices.Contains(runes, tone) {
		// The tone follows the first character, in place of any selector.
		return string([]rune{runes[0], tone}) + strings.TrimPrefix(string(runes[1:]), string(emojiStyle))
	}
	return string(runes)
}
