package slacktest

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
)

// node is any object of Block Kit: a view, a block, an element, an option or a text.
type node struct {
	Type     string `json:"type"`
	BlockID  string `json:"block_id"`
	ActionID string `json:"action_id"`
	Value    string `json:"value"`
	URL      string `json:"url"`
	Verbatim bool   `json:"verbatim"`
	Optional bool   `json:"optional"`
	// Style is a string on a button or a list, and an object on text.
	Style any `json:"style"`

	Text        *node `json:"text"`
	Label       *node `json:"label"`
	Description *node `json:"description"`
	Placeholder *node `json:"placeholder"`
	Element     *node `json:"element"`
	Accessory   *node `json:"accessory"`

	Elements       []node `json:"elements"`
	Fields         []node `json:"fields"`
	Options        []node `json:"options"`
	InitialOptions []node `json:"initial_options"`
	InitialValue   string `json:"initial_value"`
	MaxLength      int    `json:"max_length"`

	// literal is set where the JSON has a string and not an object, as "text" may.
	literal string
}

func (n *node) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &n.literal)
	}
	type fields node
	return json.Unmarshal(data, (*fields)(n))
}

// source returns the string of a text object, as sent.
func (n *node) source() string {
	if n == nil {
		return ""
	}
	return cmp.Or(n.literal, n.Text.source())
}

// label returns the string of a text object, as shown.
func (n *node) label() string { return unescape(n.source()) }

func (n node) children() []node {
	var all []node
	for _, child := range []*node{n.Text, n.Label, n.Description, n.Placeholder, n.Element, n.Accessory} {
		if child != nil {
			all = append(all, *child)
		}
	}
	return slices.Concat(all, n.Elements, n.Fields, n.Options)
}

func walk(nodes []node, visit func(node)) {
	for _, n := range nodes {
		visit(n)
		walk(n.children(), visit)
	}
}

// elements returns the elements of a type, each with the id of its block.
func elements(blocks []node, elementType string) (found []node) {
	for _, block := range blocks {
		walk(block.children(), func(n node) {
			if n.Type == elementType {
				n.BlockID = block.BlockID
				found = append(found, n)
			}
		})
	}
	return found
}

// readable returns the text of blocks, a line or more for each.
func readable(blocks []node) string {
	var b strings.Builder
	walk(slices.DeleteFunc(slices.Clone(blocks), func(n node) bool { return n.Type == "actions" }), func(n node) {
		switch n.Type {
		case "plain_text", "mrkdwn", "markdown":
			b.WriteString("\n" + n.label())
		case "rich_text_section", "rich_text_quote", "rich_text_preformatted":
			b.WriteString("\n")
		case "text", "link":
			b.WriteString(cmp.Or(n.source(), n.URL))
		}
	})
	return strings.TrimSpace(b.String())
}

func textSize(blocks []node) (size int) {
	walk(blocks, func(n node) { size += units(n.literal) })
	return size
}

// units counts UTF-16 code units, the strictest reading of Slack's "characters".
func units(s string) int { return len(utf16.Encode([]rune(s))) }

func escape(s string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(s)
}

func unescape(s string) string {
	return strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">").Replace(s)
}

var (
	explicitMention = regexp.MustCompile(`<(?:@|!(?:channel|here|everyone|group|subteam))[^>]*>`)
	bareMention     = regexp.MustCompile(`\B@\w+`)
)

// Pings returns every mention that the bot has sent which would notify someone.
func (s *Server) Pings() []string {
	defer s.lock()()
	return slices.Clone(s.pings)
}

func mentions(text string, bare bool) []string {
	found := explicitMention.FindAllString(text, -1)
	if bare {
		found = append(found, bareMention.FindAllString(text, -1)...)
	}
	return found
}

func blockMentions(blocks []node) (found []string) {
	walk(blocks, func(n node) {
		switch n.Type {
		case "mrkdwn", "markdown":
			found = append(found, mentions(n.source(), !n.Verbatim)...)
		case "broadcast", "user", "usergroup":
			found = append(found, "rich_text "+n.Type)
		case "link":
			found = append(found, mentions("<"+n.URL+">", false)...)
		}
	})
	return found
}
