package card

import (
	"slices"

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
