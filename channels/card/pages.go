package card

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

const (
	// maxPages bounds the messages that one permission may fill. A longer one cannot be allowed in a chat.
	maxPages = 25
	// pageFrame is the room that a page leaves for its first and last lines.
	pageFrame = 300
	// pagedRoom keeps the body of a card that has pages to about a phone's screen.
	pagedRoom = 700
)

// pages returns the whole of a permission that is too long for its card, as messages to follow it.
// They are messages and no file, since a phone may have no app that opens a diff.
func (l Layout) pages(v bridge.View, b body) []Text {
	if l.PageLimit == 0 || !v.Question.Permission || !v.Whole() {
		return nil
	}
	var pages []Text
	// Who asks is left out, since an agent may be renamed and the pages must not change.
	for rest := Join("\n\n", b.question, b.context); len(rest) > 0; {
		if len(pages) == maxPages {
			return nil
		}
		var page Text
		page, rest = l.nextPage(rest)
		pages = append(pages, page)
	}
	title := channels.Shorten(b.question.Cut(titleLength).Plain(), titleLength)
	for i, page := range pages {
		// A page ends in a line of ours, or a chat would trim the blanks from its last line of code.
		end := l.Say("pages.continued")
		if i == len(pages)-1 {
			end = l.Say("pages.end")
		}
		pages[i] = Join("\n", Literal(fmt.Sprintf("%d/%d · %s", i+1, len(pages), title), Italic), page, Literal(end, Italic))
	}
	return pages
}

// nextPage splits off as many whole lines as fit. A line that must be split has an ellipsis on both sides of the break.
func (l Layout) nextPage(t Text) (page, rest Text) {
	room := l.PageLimit - pageFrame
	if l.fits(t, room) {
		return t, nil
	}
	n := max(longest(room, func(n int) bool { return l.fits(t.Cut(n), room) }), 1)
	page, rest = t.split(n)
	var characters strings.Builder
	for _, span := range page {
		characters.WriteString(span.Text)
	}
	if lineEnd := strings.LastIndexByte(characters.String(), '\n'); lineEnd > characters.Len()/2 {
		page, rest = t.split(utf8.RuneCountInString(characters.String()[:lineEnd]))
		_, rest = rest.split(1)
		return page, rest
	}
	if len(rest) > 0 {
		page[len(page)-1].Text += ellipsis
		rest[0].Text = ellipsis + rest[0].Text
	}
	return page, rest
}

// split returns the first n characters of t and the others, which share no span with t.
func (t Text) split(n int) (head, rest Text) {
	for i, span := range t {
		before, after := span, span
		before.Text = bridge.Head(span.Text, n)
		if after.Text = span.Text[len(before.Text):]; before.Text != "" {
			head = append(head, before)
		}
		if after.Text != "" {
			return head, slices.Concat(Text{after}, t[i+1:])
		}
		n -= utf8.RuneCountInString(span.Text)
	}
	return head, nil
}

// Progress is how much of what follows a card has been sent. A receipt keeps it, so that nothing is sent twice.
type Progress struct {
	// Pages counts those that have been sent, of the ones that Digest stands for. They change with a channel's settings.
	Pages  int    `json:"pages,omitempty"`
	Digest string `json:"digest,omitempty"`
	// Files has each attachment that has been dealt with, by its id: "" if it was sent, and else why not.
	Files map[string]string `json:"files,omitempty"`
	// Failures counts the tries at the next attachment.
	Failures int `json:"failures,omitempty"`
}

// Begun reports whether anything has been sent or given up.
func (p Progress) Begun() bool { return p.Pages > 0 || len(p.Files) > 0 }

// Unsent returns those of a card's pages that have yet to be sent.
func (p Progress) Unsent(pages []Text) []Text {
	if p.Digest != digest(pages) {
		return pages
	}
	return pages[p.Pages:]
}

// PageSent records that the first of the unsent pages has been.
func (p *Progress) PageSent(pages []Text) {
	p.Pages, p.Digest = len(pages)-len(p.Unsent(pages))+1, digest(pages)
}

func digest(pages []Text) string { return channels.ShortDigest(Join("\n", pages...).Plain()) }
