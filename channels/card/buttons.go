package card

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// Width returns the room that s takes on a screen, in Latin letters. A Chinese character or an emoji takes two.
func Width(s string) (n int) {
	for _, r := range s {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n++
		}
		n++
	}
	return n
}

// LabelLimit returns the [Layout.LabelLimit] for buttons with room for so many Latin letters. An app
// cuts a label that is too wide, and two could then look alike. This limit has them numbered and listed.
func LabelLimit(q bridge.Question, room int) int {
	if slices.ContainsFunc(q.Options, func(label string) bool { return Width(label) > room && channels.UTF16Len(label) <= room }) {
		return room / 2
	}
	return room
}

// numbered reports whether the body lists the options because the buttons cannot show them in full.
// Allow and Deny are never listed: typing either word would deny.
func (l Layout) numbered(q bridge.Question) bool {
	return !q.Permission && slices.ContainsFunc(q.Choices(), func(choice string) bool {
		return channels.UTF16Len(channels.Clean(l.starred(q, choice))) > l.LabelLimit || strings.Contains(choice, "\n")
	})
}

func (l Layout) buttons(q bridge.Question, partial bool) (labels []string) {
	numbered := l.numbered(q)
	for i, choice := range q.Choices() {
		label := l.starred(q, choice)
		if numbered {
			label = fmt.Sprintf("%d. %s", i+1, label)
		}
		if q.Permission && partial && choice == bridge.Yes {
			label = ""
		}
		labels = append(labels, channels.Shorten(label, l.LabelLimit))
	}
	return labels
}

// Tone is the meaning that a button's colour conveys.
type Tone int

// The tones of a button.
const (
	Neutral Tone = iota
	Approving
	Refusing
)

// ToneOf returns the tone of the button for a question's nth choice. Only a permission has any:
// the yes to "Drop the table?" is no safer than its no.
func ToneOf(q bridge.Question, n int) Tone {
	switch {
	case !q.Permission:
		return Neutral
	case q.Choices()[n] == bridge.Yes:
		return Approving
	default:
		return Refusing
	}
}

// label returns a choice as it is shown. Only Yes and No are ours to translate.
func (l Layout) label(q bridge.Question, choice string) string {
	switch {
	case !q.YesNo:
		return choice
	case q.Permission && choice == bridge.Yes:
		return l.Say("button.allow")
	case q.Permission:
		return l.Say("button.deny")
	case choice == bridge.Yes:
		return l.Say("button.yes")
	default:
		return l.Say("button.no")
	}
}

func (l Layout) starred(q bridge.Question, choice string) string {
	if slices.Contains(q.Recommended, choice) {
		return star + " " + l.label(q, choice)
	}
	return l.label(q, choice)
}

func (l Layout) recommendation(q bridge.Question, choice string) string {
	if slices.Contains(q.Recommended, choice) {
		return " " + l.starLegend()
	}
	return ""
}

func (l Layout) starLegend() string { return star + l.Say("card.recommended") }
