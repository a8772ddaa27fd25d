package slack

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/slack-go/slack"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
	"github.com/askbridge/askbridge/channels/chat"
)

// form is a way to draw a card. When Slack refuses one, the next is tried.
type form int

const (
	rich form = iota
	// short is one section of plain text, and the buttons.
	short
	// textOnly has no blocks, and is answered in its thread.
	textOnly
)

// Block Kit's limits.
const (
	maxLabel = 75
	// Slack takes more, but cuts a button's label on the screen, and folds a longer row into a menu.
	buttonWidth   = 30
	maxButtons    = 5
	maxCheckboxes = 10
	maxSection    = 3000
	// maxText bounds a message's own text in an update, in bytes.
	maxText = 4000
)

// Slack has been seen to refuse a message of 11,341 characters. A rich card's text
// and the labels of all its choices stay well below that together.
const (
	richBudget  = 6000
	labelBudget = 3000
)

// What a tap asks for. An action's id is one of these, with ":" and a number where a block has several.
const (
	actChoose   = "choose"
	actTick     = "tick"
	actDone     = "done"
	actGrant    = "grant"
	actReply    = "reply"
	actBrowse   = "browse"
	actHandOver = "hand"
)

// rendered is a wait as a Slack message.
type rendered struct {
	// text is what a notification shows, or the whole card when there are no blocks.
	text string
	// mention follows the text of a card with no blocks. It is in Slack's markup.
	mention      string
	blocks       []slack.Block
	cut, partial bool
}

// card draws v for the place that p names.
func (c *channel) card(v bridge.View, f form, p shown) rendered {
	layout := c.layout(v.Question, f)
	// Only people are allowed, so the page answers just in a direct message to one who may.
	layout.Page, layout.Duplicate = c.Page(v, !c.Allows(p.Target)), p.duplicate
	if layout.Sent = p.Sent; v.Reminder > 0 {
		layout.Sent = readReceipt(v.Receipts[0]).Sent
	}
	mention := c.mention(v)
	if f == textOnly {
		layout.Limit -= len(mention + "\n")
		laid := layout.Card(v)
		return rendered{text: laid.Text().Plain(), mention: mention, cut: laid.Cut, partial: laid.Partial}
	}
	laid := layout.Card(v)
	id := cardID{Route: channels.ShortDigest(c.Name), Wait: v.ID, Step: v.Step}
	blocks := []slack.Block{richText(id.block(v.Rev, 0), laid.Text())}
	if f == short {
		blocks[0] = slack.NewSectionBlock(plainText(laid.Text().Plain()), nil, nil, slack.SectionBlockOptionBlockID(id.block(v.Rev, 0)))
	}
	if mention != "" {
		blocks = append(blocks, slack.NewContextBlock(id.block(v.Rev, len(blocks)), slack.NewTextBlockObject(slack.MarkdownType, mention, false, true)))
	}
	if v.Open() {
		rows := buttonRows(v.Question, laid.Buttons)
		if laid.Grant != "" {
			rows[0] = append(rows[0], slack.NewButtonBlockElement(actGrant, "", plainText(laid.Grant)))
		}
		if v.Question.Multiple {
			rows = checkboxRows(laid.Buttons, v.Picked)
		}
		for _, row := range append(rows, c.controls(v, layout.Page.URL)) {
			blocks = append(blocks, slack.NewActionBlock(id.block(v.Rev, len(blocks)), row...))
		}
	}
	return rendered{text: laid.Title, blocks: blocks, cut: laid.Cut, partial: laid.Partial}
}

func (c *channel) layout(q bridge.Question, f form) card.Layout {
	l := card.Layout{
		Language:  c.Language,
		Shared:    c.shared(),
		Replies:   true,
		FilesNote: c.Language.Say("slack.files"),
		CutNote:   c.Language.Say("slack.cut"),
	}
	perLabel, visible := labelBudget/max(len(q.Choices()), 1), maxLabel
	// A checkbox's label wraps, so all of it shows.
	if !q.Multiple {
		visible = card.LabelLimit(q, buttonWidth)
	}
	switch f {
	case rich:
		l.Limit, l.Measure, l.LabelLimit = richBudget, measureRich, min(perLabel, visible)
		l.PageLimit = richBudget
	case short:
		l.Limit, l.LabelLimit = maxSection, min(perLabel/2, visible)
	default:
		l.Limit, l.Measure = maxText, measureEscaped
		l.Hint = c.Language.Say("slack.hint_type_option")
	}
	if q.IsYesNo() && f == textOnly {
		l.Hint = c.Language.Say("slack.hint_yes_or_no")
	}
	return l
}

func buttonRows(q bridge.Question, labels []string) [][]slack.BlockElement {
	styles := map[card.Tone]slack.Style{card.Approving: slack.StylePrimary, card.Refusing: slack.StyleDanger}
	var buttons []slack.BlockElement
	for i, label := range labels {
		if n := strconv.Itoa(i); label != "" {
			buttons = append(buttons, slack.NewButtonBlockElement(actChoose+":"+n, n, plainText(label)).WithStyle(styles[card.ToneOf(q, i)]))
		}
	}
	return slices.Collect(slices.Chunk(buttons, maxButtons))
}

// checkboxRows returns groups of checkboxes. A group's action names the position of its first option.
func checkboxRows(labels []string, picked []int) (rows [][]slack.BlockElement) {
	for first := 0; first < len(labels); first += maxCheckboxes {
		group := slack.NewCheckboxGroupsBlockElement(actTick + ":" + strconv.Itoa(first))
		for i := first; i < min(first+maxCheckboxes, len(labels)); i++ {
			option := slack.NewOptionBlockObject(strconv.Itoa(i), plainText(labels[i]), nil)
			group.Options = append(group.Options, option)
			if slices.Contains(picked, i) {
				group.InitialOptions = append(group.InitialOptions, option)
			}
		}
		rows = append(rows, []slack.BlockElement{group})
	}
	return rows
}

// controls returns the row that ends an open card.
func (c *channel) controls(v bridge.View, link string) (row []slack.BlockElement) {
	button := func(action, id string) *slack.ButtonBlockElement {
		return slack.NewButtonBlockElement(action, "", plainText(c.Language.Say(id)))
	}
	if v.Question.Multiple {
		row = append(row, button(actDone, "button.done").WithStyle(slack.StylePrimary))
	}
	row = append(row, button(actReply, "button.reply"))
	row = append(row, c.formControls(v)...)
	if v.CanHandOver {
		row = append(row, button(actHandOver, "button.hand_over"))
	}
	if link != "" {
		row = append(row, button(actBrowse, "button.open_in_browser").WithURL(link))
	}
	return row
}

// maxMentions keeps a long allow list from crowding the question off its card.
const maxMentions = 50

// shared reports whether the route posts where colleagues talk, and not in a direct message.
func (c *channel) shared() bool {
	return strings.HasPrefix(c.target, "C") || strings.HasPrefix(c.target, "G")
}

// mention returns markup that names those whose answer v is waiting for, or "". In a
// shared channel, Slack alerts a phone only for a message that mentions its owner.
func (c *channel) mention(v bridge.View) string {
	if !c.shared() || !v.Open() || v.Quiet {
		return ""
	}
	awaited := func(user string) bool { return awaits(v, c.Names[user]) }
	if !v.Ruled() && !slices.ContainsFunc(c.allow, awaited) {
		// The owner has no account here, and may be any of those who are allowed by their id alone.
		awaited = func(user string) bool { return c.Names[user] == "" }
	}
	var mentions []string
	for _, user := range c.allow {
		if mention := "<@" + user + ">"; awaited(user) && !slices.Contains(mentions, mention) && len(mentions) < maxMentions {
			mentions = append(mentions, mention)
		}
	}
	return strings.Join(mentions, " ")
}

// awaits reports whether v is waiting for a person's answer. Someone who is none of the people has the empty name.
func awaits(v bridge.View, name string) bool {
	if v.Ruled() {
		return slices.Contains(v.Quorum.Approvers, name) && !slices.Contains(v.Quorum.Voters(), name)
	}
	return v.Owner == "" || v.Owner == name || slices.ContainsFunc(v.Shares, func(s bridge.Share) bool { return s.Person == name })
}

// cardID names a wait on one route. Every block of a card carries it, so a tap needs
// nothing that a process remembers, and works on a duplicate card too.
type cardID struct {
	// Route is a digest, because a channel's name may be of any length.
	Route string `json:"route"`
	Wait  string `json:"wait"`
	// Step is the step that a form's card shows.
	Step int `json:"step,omitempty"`
}

// block returns the id of a card's nth block. Slack wants new ids at each update.
func (id cardID) block(rev, n int) string {
	return fmt.Sprintf("%d.%d:%s:%s", rev, n, id.Route, chat.Subject(id.Wait, id.Step))
}

// parseBlockID returns the zero cardID for a block that is not a card's.
func parseBlockID(block string) cardID {
	parts := strings.SplitN(block, ":", 3)
	if len(parts) < 3 {
		return cardID{}
	}
	wait, step := chat.ParseSubject(parts[2])
	return cardID{Route: parts[1], Wait: wait, Step: step}
}
