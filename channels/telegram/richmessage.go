package telegram

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/askbridge/askbridge/channels/markup"
)

// reader reads the blocks of a rich message, and notes what it cannot pass on.
type reader struct{ markup.LeftOut }

// blocks returns blocks with a blank line between each two.
func (r *reader) blocks(blocks gjson.Result) (all []markup.Span) {
	for _, b := range blocks.Array() {
		var block []markup.Span
		if b.Get("type").Str == "paragraph" {
			block = r.inline(b.Get("text"), markup.Span{})
		} else if text := markup.Paragraphs(r.block(b), r.text(b.Get("caption")), r.credit(b)); text != "" {
			block = []markup.Span{{Text: text}}
		}
		if len(all) > 0 && len(block) > 0 {
			all = append(all, markup.Span{Text: "\n\n"})
		}
		all = append(all, block...)
	}
	return all
}

// block returns a block as Markdown, without its caption.
func (r *reader) block(b gjson.Result) string {
	// Most kinds have at most one of these.
	inner := markup.Paragraphs(r.text(b.Get("summary")), r.text(b.Get("text")), marks().Write(r.blocks(b.Get("blocks"))))
	switch kind := b.Get("type").Str; {
	case kind == "heading":
		return strings.Repeat("#", int(min(max(b.Get("size").Int(), 1), 6))) + " " + inner
	case kind == "pre":
		return markup.Fenced(inner, b.Get("language").Str)
	case strings.HasSuffix(kind, "quote"):
		return markup.Quoted(inner)
	case kind == "divider":
		return "---"
	case kind == "photo":
		r.Add("left_out.rich_photo")
	case b.Get("expression").Exists():
		return "$$" + b.Get("expression").Str + "$$"
	case b.Get("location").Exists():
		return place(b)
	case b.Get("items").Exists():
		return r.list(b.Get("items"))
	case b.Get("cells").Exists():
		return markup.Table(b.Get("cells"), func(cell gjson.Result) string { return r.text(cell.Get("text")) })
	case !b.Get("text").Exists() && !b.Get("blocks").Exists() && kind != "anchor":
		r.Add("left_out.rich_part", cmp.Or(kind, "unreadable"))
	}
	return inner
}

func (r *reader) list(items gjson.Result) string {
	var lines []string
	for _, item := range items.Array() {
		marker, text := "-", marks().Write(r.blocks(item.Get("blocks")))
		if number := item.Get("value"); number.Exists() {
			marker = number.String() + "."
		}
		if item.Get("has_checkbox").Bool() {
			text = markup.Checkbox(item.Get("is_checked").Bool()) + text
		}
		lines = append(lines, markup.Item(marker, text))
	}
	return strings.Join(lines, "\n")
}

func (r *reader) credit(holder gjson.Result) string {
	if credit := r.text(holder.Get("credit")); credit != "" {
		return "— " + credit
	}
	return ""
}

func (r *reader) text(n gjson.Result) string { return marks().Write(r.inline(n, markup.Span{})) }

// inline returns formatted text that lies within the formatting of span. That is a string, an array or an object.
func (r *reader) inline(n gjson.Result, span markup.Span) (all []markup.Span) {
	add := func(text string) {
		if text != "" {
			all = append(all, markup.Span{Text: text, Style: span.Style, URL: span.URL})
		}
	}
	switch {
	case n.IsArray():
		for _, part := range n.Array() {
			all = append(all, r.inline(part, span)...)
		}
		return all
	case !n.IsObject():
		add(n.String())
		return all
	}
	switch span = styled(span, n); n.Get("type").Str {
	case "mathematical_expression":
		add("$" + n.Get("expression").Str + "$")
	case "superscript":
		add("^")
	case "subscript":
		add("_")
	}
	add(n.Get("alternative_text").Str)
	text := n.Get("text")
	all = append(all, r.inline(text, span)...)
	if target := n.Get("email_address").Str + n.Get("phone_number").Str; target != "" && text.Str != target {
		add(" (" + target + ")")
	}
	if credit := r.credit(n); credit != "" {
		add(" " + credit)
	}
	add(timeSuffix(n))
	return all
}
