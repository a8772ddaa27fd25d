package telegram

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/askbridge/askbridge/channels/markup"
	"github.com/askbridge/askbridge/internal/i18n"
)

// node is any part of a rich message: a block, an item, a cell or formatted text.
type node struct {
	entity
	Text        *node  `json:"text"`
	Expression  string `json:"expression"`
	Alternative string `json:"alternative_text"`
	Email       string `json:"email_address"`
	Phone       string `json:"phone_number"`

	Blocks   []node    `json:"blocks"`
	Items    []node    `json:"items"`
	Cells    [][]node  `json:"cells"`
	Summary  *node     `json:"summary"`
	Caption  *node     `json:"caption"`
	Credit   *node     `json:"credit"`
	Location *location `json:"location"`
	Size     int       `json:"size"`
	Number   *int      `json:"value"`
	Checkbox bool      `json:"has_checkbox"`
	Checked  bool      `json:"is_checked"`

	// Formatted text may also be a string, or an array of formatted text.
	literal string
	parts   []node
}

func (n *node) UnmarshalJSON(data []byte) error {
	type fields node
	switch data[0] {
	case '"':
		return json.Unmarshal(data, &n.literal)
	case '[':
		return json.Unmarshal(data, &n.parts)
	}
	if json.Unmarshal(data, (*fields)(n)) != nil {
		// A part of a newer shape is left out, and the person told, but the rest is read.
		*n = node{entity: entity{Type: "unreadable"}}
	}
	return nil
}

// richReader reads one rich message, and notes what it cannot pass on.
type richReader struct {
	language i18n.Language
	leftOut  []string
}

// blocks returns blocks with a blank line between each two.
func (r *richReader) blocks(blocks []node) (all []markup.Span) {
	for _, b := range blocks {
		var block []markup.Span
		if b.Type == "paragraph" {
			block = r.inline(b.Text, markup.Span{})
		} else if text := markup.Paragraphs(r.block(b), r.text(b.Caption), r.credit(b.Credit)); text != "" {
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
func (r *richReader) block(b node) string {
	// Most kinds have at most one of these.
	inner := markup.Paragraphs(r.text(b.Summary), r.text(b.Text), marks().Write(r.blocks(b.Blocks)))
	switch {
	case b.Type == "heading":
		return strings.Repeat("#", min(max(b.Size, 1), 6)) + " " + inner
	case b.Type == "pre":
		return markup.Fenced(inner, b.Language)
	case strings.HasSuffix(b.Type, "quote"):
		return markup.Quoted(inner)
	case b.Type == "divider":
		return "---"
	case b.Expression != "":
		return "$$" + b.Expression + "$$"
	case b.Location != nil:
		return b.Location.String()
	case b.Items != nil:
		return r.list(b.Items)
	case b.Cells != nil:
		return r.table(b.Cells)
	case b.Text == nil && b.Blocks == nil && b.Type != "anchor":
		r.leaveOut(b)
	}
	return inner
}

func (r *richReader) list(items []node) string {
	var lines []string
	for _, item := range items {
		marker, text := "-", marks().Write(r.blocks(item.Blocks))
		if item.Number != nil {
			marker = strconv.Itoa(*item.Number) + "."
		}
		if item.Checkbox {
			text = markup.Checkbox(item.Checked) + text
		}
		lines = append(lines, markup.Item(marker, text))
	}
	return strings.Join(lines, "\n")
}

func (r *richReader) table(cells [][]node) string {
	rows := make([][]string, len(cells))
	for i, row := range cells {
		for _, cell := range row {
			rows[i] = append(rows[i], r.text(cell.Text))
		}
	}
	return markup.Table(rows)
}

func (r *richReader) credit(n *node) string {
	if n == nil {
		return ""
	}
	return "— " + r.text(n)
}

func (r *richReader) text(n *node) string { return marks().Write(r.inline(n, markup.Span{})) }

// inline returns formatted text that lies within the formatting of outer.
func (r *richReader) inline(n *node, outer markup.Span) (all []markup.Span) {
	if n == nil {
		return nil
	}
	span := styled(outer, n.entity)
	add := func(text string) {
		if text != "" {
			all = append(all, markup.Span{Text: text, Style: span.Style, URL: span.URL})
		}
	}
	switch n.Type {
	case "unreadable":
		r.leaveOut(*n)
	case "mathematical_expression":
		add("$" + n.Expression + "$")
	case "superscript":
		add("^")
	case "subscript":
		add("_")
	}
	add(n.literal + n.Alternative)
	for _, part := range n.parts {
		all = append(all, r.inline(&part, span)...)
	}
	all = append(all, r.inline(n.Text, span)...)
	if target := n.Email + n.Phone; target != "" && n.Text != nil && n.Text.literal != target {
		add(" (" + target + ")")
	}
	if n.Credit != nil {
		add(" " + r.credit(n.Credit))
	}
	add(moment(n.UnixTime))
	return all
}

func (r *richReader) leaveOut(n node) {
	if n.Type == "photo" {
		r.leftOut = append(r.leftOut, r.language.Say("left_out.rich_photo"))
		return
	}
	r.leftOut = append(r.leftOut, r.language.Say("left_out.rich_part", n.Type))
}
