package card

import (
	"cmp"
	"sort"

	"github.com/askbridge/askbridge/channels"
)

const (
	// statusShare is the fraction of the limit, as its divisor, that a body leaves
	// free. The body then need not change when the wait settles.
	statusShare = 5
	// leastContext is how much context stays while a long question is being cut.
	leastContext = 200
)

// fitBody returns b within the layout's limit, and whether it had to be cut.
func (l Layout) fitBody(b body, hasStatus bool) (_ Text, cut bool) {
	room := l.Limit
	if hasStatus {
		room -= l.Limit / statusShare
	}
	if whole := Join("\n\n", b.text(), b.withheld); l.Limit == 0 || l.fits(whole, room) {
		return whole, false
	}
	return l.cutBody(b, room), true
}

// fitStatus returns as much of status as fits after body.
func (l Layout) fitStatus(body, status Text) Text {
	fits := func(status Text) bool { return l.fits(Join("\n\n", body, status), l.Limit) }
	if l.Limit == 0 || fits(status) {
		return status
	}
	if n := longest(l.Limit, func(n int) bool { return fits(status.Cut(n)) }); n >= 0 {
		return status.Cut(n)
	}
	return nil
}

// cutBody gives up what a person can best do without: first the end of the context,
// then the ends of the question and of long options, and at last whatever does not fit.
func (l Layout) cutBody(b body, room int) Text {
	note := Join("\n", Literal("✂ "+cmp.Or(l.CutNote, l.Say("cut.console")), Italic), b.withheld)
	for _, step := range []struct {
		least int
		cut   func(n int) Text
	}{
		{leastContext, func(n int) Text { return Join("\n\n", b.cut(room, n).text(), note) }},
		{titleLength, func(n int) Text { return Join("\n\n", b.cut(n, min(n, leastContext)).text(), note) }},
		{0, func(n int) Text { return Join("\n\n", b.cut(titleLength, 0).text().Cut(n), note) }},
		{0, b.text().Cut},
	} {
		if n := longest(room, func(n int) bool { return l.fits(step.cut(n), room) }); n >= step.least {
			return step.cut(n)
		}
	}
	return nil
}

// cut shortens the question and each option to n characters, and the context to its own length.
func (b body) cut(n, context int) body {
	options := make([]Text, len(b.options))
	for i, option := range b.options {
		options[i] = option.Cut(n)
	}
	b.question, b.context, b.options = b.question.Cut(n), b.context.Cut(context), options
	return b
}

func (l Layout) fits(t Text, room int) bool {
	// Text with more characters than room cannot fit, so a megabyte is never rendered.
	t = t.Cut(room)
	if l.Measure == nil {
		return channels.UTF16Len(t.Plain()) <= room
	}
	return l.Measure(t) <= room
}

// longest returns the largest n up to most that fits, or -1. A binary search returns
// only what it has tried, so n fits even if the measure does not rise evenly.
func longest(most int, fits func(n int) bool) int {
	return sort.Search(most+1, func(n int) bool { return !fits(n) }) - 1
}
