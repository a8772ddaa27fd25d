// Package card owns what a card shows: its layout, its status, Markdown as styled spans, and
// fitting it all to a service's limit. It works from a [bridge.View], and knows no wire format.
package card

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/internal/i18n"
)

const (
	// titleLength is about what a lock screen shows. Project and branch share at
	// most placeLength of it, which leaves the rest to the question.
	titleLength = 60
	placeLength = 26
	// nameLength bounds the names of agents, hosts and people.
	nameLength = 48
	star       = "★"
)

// Layout says what a channel's cards can hold. The zero Layout makes English cards
// of any length, with no buttons.
type Layout struct {
	i18n.Language

	// Limit bounds Measure of a card's whole text. Zero is no limit.
	Limit int
	// Measure returns the size of text once the channel has rendered and escaped it,
	// counting at least one for each character. Nil counts the UTF-16 units of Plain.
	Measure func(Text) int
	// CutNote follows a body that was cut, and says where the rest is.
	CutNote string

	// PageLimit bounds Measure of each of [Card.Pages]. With zero there are none.
	PageLimit int
	// FilesNote says where the channel puts an agent's files. It is empty where it does not send them.
	FilesNote string
	// Sent is how much of what follows the wait's own card has been sent.
	Sent Progress

	// LabelLimit is the most UTF-16 units on a button. If a label is longer, all are
	// numbered and listed in the body. Zero means no buttons, so they always are.
	LabelLimit int
	// Hint ends an open card, and says how to answer it. With Replies, there is a default.
	Hint string
	// Replies is set where a person can answer by typing a reply to the card.
	Replies bool
	// Shared is set where colleagues talk: a group, or a shared channel.
	Shared bool
	// Page is where the whole wait can be read.
	Page channels.Page
	// Duplicate is set for a card that no receipt names, as after a crash. It is edited only
	// once, so it leaves out whether the agent has the answer, which would go stale.
	Duplicate bool

	// paged is set while a card that has pages is laid out.
	paged bool
}

// Card is a wait as a person sees it.
type Card struct {
	// Title is the start of Body as one line of at most 60 characters: project,
	// branch and question. It is for a push's title or a list of waits.
	Title string
	// Body is the question, who asks, the context and any list of options. It stays the same
	// for the wait's whole life, unless it is a form's or a file cannot be sent.
	Body Text
	// Cut reports that Body leaves something out, which only [Layout.File] has.
	Cut bool
	// Pages has the whole of a permission that is too long for Body, as messages to follow the card.
	Pages []Text
	// Partial reports, for [bridge.Receipt], that Body was cut, that a page has yet to be sent,
	// that something was withheld or that masking may hide code.
	Partial bool
	// Status says what happens at the deadline, or how the wait ended. A notification has none.
	Status Text
	// Buttons has the label for each of the question's Choices, in their order, while
	// the wait is open. A recommended one is starred; none is ever chosen beforehand.
	// A choice with an empty label gets no button: that is Allow, on a partial card.
	Buttons []string
	// Grant is the label of the button that allows a permission for the session, if the card has one.
	Grant string
	// Numbered reports that the card shows each choice with its number.
	Numbered bool
}

// Text returns the card's whole text, which is within the layout's limit.
func (c Card) Text() Text { return Join("\n\n", c.Body, c.Status) }

// Card lays out v.
func (l Layout) Card(v bridge.View) Card {
	b := l.body(v, l.context(v))
	c := Card{Title: b.title(), Numbered: len(b.options) > 0}
	c.Body, c.Cut = l.fitBody(b, v.Status != bridge.Notified)
	if c.Cut {
		c.Pages = l.pages(v, b)
	}
	if len(c.Pages) > 0 {
		l.CutNote, l.paged = l.Say("pages.note", len(c.Pages)), true
		c.Body, c.Cut = l.cutBody(b, pagedRoom), false
	}
	c.Partial = c.Cut || !v.Whole() || len(l.Sent.Unsent(c.Pages)) > 0
	granting := l.addGrantNote(&c, v)
	c.Status = l.fitStatus(c.Body, l.status(v, c.Partial, Join(" ", b.question, b.context)))
	if v.Open() && l.LabelLimit > 0 && !v.LeftOut {
		c.Buttons = l.buttons(v.Question, c.Partial)
	}
	if granting && v.Open() {
		c.Grant = l.Say("button.allow_for_session")
	}
	return c
}

// File returns all that v asks, uncut and as the agent wrote it, to attach to a card that was cut.
func (l Layout) File(v bridge.View) (name string, content []byte) {
	q, name := wholeForm(v), "question.txt"
	if v.Status == bridge.Notified {
		name = "message.txt"
	}
	var options []string
	for i, option := range q.Options {
		options = append(options, fmt.Sprintf("%d. %s%s", i+1, option, l.recommendation(q, option)))
	}
	if q.RepeatsContext() {
		q.Text = ""
	}
	from := joinStrings(" · ", v.Asker.Project, v.Asker.Branch, q.Thread.Title, q.Header, agentName(v), v.Asker.Host)
	return name, []byte(joinStrings("\n\n", from, q.Text, q.Context, strings.Join(options, "\n")) + "\n")
}

// body holds the parts of a card's body, which are cut one by one.
type body struct {
	place, question, from, context Text
	options                        []Text
	// withheld names the files and what is kept back. It outlasts every cut, since it may hold the only way to the rest.
	withheld Text
	// runsOn is set when the question and the context are one message.
	runsOn bool
}

func (l Layout) body(v bridge.View, context Text) body {
	q := v.Question
	b := body{place: Literal(place(v.Asker), Bold), question: Literal(strings.TrimSpace(q.Text), 0), context: context}
	if v.Reminder > 0 {
		b.place = Join(" · ", Literal(l.Say("card.reminder"), Bold), b.place)
	}
	if v.Status == bridge.Notified {
		b.question = Message(q.Text)
	}
	b.withheld = Join("\n", l.Files(v), l.withheld(v))
	header := l.header(v)
	switch {
	case v.Withheld == bridge.DetailLink && v.Status == bridge.Notified:
		b.question = Literal(l.Say("card.has_message"), 0)
	case v.Withheld == bridge.DetailLink, v.Withheld != bridge.DetailFull && len(b.question) == 0:
		b.question = Literal(l.Say("card.has_question"), 0)
	case v.Status == bridge.Notified && strings.TrimSpace(header) != "":
		b.question, b.context, header = Literal(strings.TrimSpace(header), 0), b.question, ""
	case q.RepeatsContext() && len(context) > 0:
		b.question, b.context = lead(q, context)
		b.runsOn = !q.Permission
	case len(b.question) == 0 && len(context) > 0:
		b.question, b.context = context, nil
	case len(b.question) == 0:
		// Some Markdown, such as an empty code block, shows nothing.
		b.question = Literal(strings.TrimSpace(q.Context), 0)
	}
	b.from = Literal(joinStrings(" · ", l.Owner(v), threadTitle(q.Thread), header, agentName(v), channels.Shorten(v.Asker.Host, nameLength)), Italic)
	if l.numbered(q) {
		for i, choice := range q.Choices() {
			b.options = append(b.options, Literal(fmt.Sprintf("%d. %s%s", i+1, l.label(q, choice), l.recommendation(q, choice)), 0))
		}
	}
	return b
}

// lead splits a context into the line that its card starts with, and the rest. A permission that has
// no such line starts with its own text. Any other question then starts with the whole context.
func lead(q bridge.Question, context Text) (first, rest Text) {
	first, rest = context.FirstLine()
	line := first.Plain()
	// A line of a longer code block or quote stays with the others.
	apart := len(rest) == 0 || len(first) > 0 && !first[len(first)-1].Style.Has(rest[0].Style&(Pre|Quote))
	switch {
	case q.Permission && apart && line == q.Text && !strings.Contains(line, "\t"):
		return Literal(line, Code), rest.trimStart()
	case q.Permission:
		return Literal(q.Text, Code), context
	case apart:
		return first, rest.trimStart()
	default:
		return context, nil
	}
}

// Message returns a notification's Markdown, or its source if that shows nothing.
func Message(source string) Text {
	if text := Markdown(source); len(text) > 0 {
		return text
	}
	return Literal(strings.TrimSpace(source), 0)
}

func (b body) text() Text {
	sep := " "
	if len(b.question) > 0 && b.question[0].Style.Has(Pre|Quote) {
		sep = "\n"
	}
	return Join("\n\n", Join("\n", Join(sep, b.place, b.question), b.from), b.context, Join("\n", b.options...))
}

func (b body) title() string {
	start := b.question
	if plain := start.Cut(titleLength).Plain(); b.runsOn && Width(plain) < titleLength/4 {
		// A first line such as "Summary" says too little.
		start = Join(" ", start, b.context)
	}
	// Runs of blanks collapse, so more than a title's length is read.
	return channels.Shorten(Join(" ", b.place, start.Cut(10*titleLength)).Plain(), titleLength)
}

// agentName returns the name that the asker chose, and the one that tells it from other agents.
func agentName(v bridge.View) string {
	chosen, listed := channels.Shorten(v.Asker.Name(), nameLength), channels.Shorten(v.Agent.Name, nameLength)
	if listed != "" && (v.Asker.Agent == "" || chosen == listed) {
		return listed
	}
	return joinStrings(" · ", chosen, listed)
}

// threadTitle is on every card of a thread, since not every channel can group them.
func threadTitle(t bridge.Thread) string {
	if title := channels.Shorten(t.Title, titleLength); title != "" {
		return "🧵 " + title
	}
	return ""
}

// place returns "project · branch:". Either may use the room that the other leaves.
func place(a bridge.Asker) string {
	project, branch := strings.TrimSpace(a.Project), strings.TrimSpace(a.Branch)
	project = elide(project, max(placeLength/2, placeLength-utf8.RuneCountInString(branch)))
	branch = elide(branch, placeLength-utf8.RuneCountInString(project))
	if s := joinStrings(" · ", project, branch); s != "" {
		return s + ":"
	}
	return ""
}

// elide shortens a name to n characters. It keeps more of the end, which is where
// the branches and worktrees of one repository differ.
func elide(name string, n int) string {
	runes := []rune(name)
	if len(runes) <= n {
		return name
	}
	head := n / 3
	return string(runes[:head]) + ellipsis + string(runes[len(runes)-(n-head-1):])
}

// joinStrings puts sep between the parts that are not blank.
func joinStrings(sep string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return strings.TrimSpace(s) == "" }), sep)
}
