package slacktest

import (
	"fmt"
	"reflect"
	"slices"
)

const (
	maxMessageBlocks = 50
	maxViewBlocks    = 100
)

// checker gathers the ways in which Block Kit's limits are broken.
type checker struct{ problems []string }

func checkBlocks(blocks []node, limit int) []string {
	var c checker
	c.count("/blocks", len(blocks), 0, limit)
	ids := map[string]bool{}
	for i, block := range blocks {
		at := fmt.Sprint("/blocks/", i)
		c.id(at+"/block_id", block.BlockID, ids)
		c.block(at, block)
	}
	return c.problems
}

func (c *checker) block(at string, b node) {
	switch b.Type {
	case "divider":
	case "header":
		c.plain(at+"/text", b.Text, 150)
	case "markdown":
		c.length(at+"/text", b.Text.source(), 1, 12_000)
	case "section":
		if len(b.Fields) == 0 || b.Text != nil {
			c.text(at+"/text", b.Text, 3000)
		}
		c.count(at+"/fields", len(b.Fields), 0, 10)
		for _, field := range b.Fields {
			c.text(at+"/fields", &field, 2000)
		}
		if b.Accessory != nil {
			c.element(at+"/accessory", *b.Accessory)
		}
	case "context":
		c.count(at+"/elements", len(b.Elements), 1, 10)
		for _, e := range b.Elements {
			c.text(at+"/elements", &e, 3000)
		}
	case "actions":
		c.count(at+"/elements", len(b.Elements), 1, 25)
		ids := map[string]bool{}
		for i, e := range b.Elements {
			at := fmt.Sprint(at, "/elements/", i)
			c.id(at+"/action_id", e.ActionID, ids)
			c.element(at, e)
		}
	case "input":
		c.plain(at+"/label", b.Label, 2000)
		if c.require(at+"/element", b.Element != nil, "is required") {
			c.element(at+"/element", *b.Element)
		}
	case "rich_text":
		walk([]node{b}, func(n node) { c.rich(at, n) })
	default:
		c.require(at+"/type", false, "unsupported type: "+b.Type)
	}
}

func (c *checker) rich(at string, n node) {
	switch n.Type {
	case "rich_text", "rich_text_section", "rich_text_list", "rich_text_quote", "rich_text_preformatted":
		c.require(at+"/elements", len(n.Elements) > 0, "must provide at least 1 item")
	case "text":
		c.require(at+"/text", n.source() != "", "must be more than 0 characters")
	case "link":
		c.length(at+"/url", n.URL, 1, 3000)
	}
}

func (c *checker) element(at string, e node) {
	if e.Placeholder != nil {
		c.plain(at+"/placeholder", e.Placeholder, 150)
	}
	switch e.Type {
	case "button":
		c.plain(at+"/text", e.Text, 75)
		c.length(at+"/value", e.Value, 0, 2000)
		c.length(at+"/url", e.URL, 0, 3000)
		c.require(at+"/style", e.Style == nil || e.Style == "primary" || e.Style == "danger", "must be a valid enum value")
	case "checkboxes", "radio_buttons":
		c.options(at, e, 10)
	case "static_select", "multi_static_select":
		c.options(at, e, 100)
	case "overflow":
		c.options(at, e, 5)
	case "plain_text_input":
		c.length(at+"/initial_value", e.InitialValue, 0, maxInput)
		c.count(at+"/max_length", e.MaxLength, 0, maxInput)
	default:
		c.require(at+"/type", false, "unsupported type: "+e.Type)
	}
}

func (c *checker) options(at string, e node, limit int) {
	c.count(at+"/options", len(e.Options), 1, limit)
	for _, option := range e.Options {
		c.text(at+"/options/text", option.Text, 75)
		c.length(at+"/options/value", option.Value, 1, 75)
		if option.Description != nil {
			c.text(at+"/options/description", option.Description, 75)
		}
	}
	for _, initial := range e.InitialOptions {
		offered := slices.ContainsFunc(e.Options, func(option node) bool { return reflect.DeepEqual(option, initial) })
		c.require(at+"/initial_options", offered, "must exactly match one of the options")
	}
}

func (c *checker) plain(at string, t *node, limit int) {
	c.text(at, t, limit)
	c.require(at+"/type", t == nil || t.Type == "plain_text", "must be plain_text")
}

func (c *checker) text(at string, t *node, limit int) {
	if c.require(at, t != nil && (t.Type == "plain_text" || t.Type == "mrkdwn"), "must be a text object") {
		c.length(at+"/text", t.source(), 1, limit)
	}
}

func (c *checker) id(at, id string, seen map[string]bool) {
	c.length(at, id, 0, 255)
	c.require(at, id == "" || !seen[id], "already exists")
	seen[id] = true
}

func (c *checker) length(at, s string, least, most int) {
	c.require(at, units(s) >= least, fmt.Sprintf("must be more than %d characters", least-1))
	c.require(at, units(s) <= most, fmt.Sprintf("must be less than %d characters", most+1))
}

func (c *checker) count(at string, n, least, most int) {
	c.require(at, least <= n && n <= most, fmt.Sprintf("must have %d to %d items", least, most))
}

func (c *checker) require(at string, ok bool, rule string) bool {
	if !ok {
		c.problems = append(c.problems, fmt.Sprintf("%s [json-pointer:%s]", rule, at))
	}
	return ok
}
