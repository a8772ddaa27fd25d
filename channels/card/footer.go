package card

import (
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// NearDeadline is how long before a deadline a card offers more time.
const NearDeadline = 15 * time.Minute

// footer ends an open card. Most have one short line. Only what is out of the ordinary gets a line of its own.
func (l Layout) footer(v bridge.View, partial bool, asked Text) Text {
	var legend string
	if len(v.Question.Recommended) > 0 && !l.numbered(v.Question) {
		legend = l.starLegend()
	}
	line := joinStrings(" · ", l.deadline(v), legend, l.Hint)
	// The way to reply is worth saying only under a question that outweighs it.
	with := joinStrings(" · ", line, l.replyHint(v.Question))
	if l.Hint == "" && !v.LeftOut && Width(with) < Width(asked.Cut(len(with)).Plain()) {
		line = with
	}
	return Literal(joinStrings("\n", l.presence(v), l.shares(v), l.rule(v.Quorum), l.cannotAllow(v, partial), line), 0)
}

// replyHint says what a typed reply does, where there are buttons too.
func (l Layout) replyHint(q bridge.Question) string {
	switch {
	case !l.Replies, len(q.Choices()) == 0, q.IsYesNo() && l.Shared:
		return ""
	case q.IsYesNo():
		return l.Say("hint.reply_why_not")
	default:
		return l.Say("hint.or_reply")
	}
}

func (l Layout) presence(v bridge.View) string {
	if v.StoppedWaiting {
		return l.Say("status.stopped_waiting")
	}
	if v.GraceEnds.IsZero() {
		return ""
	}
	return l.Say("status.agent_gone", l.timestamp(v, v.GraceEnds))
}

func (l Layout) deadline(v bridge.View) string {
	switch {
	case v.Frozen > 0:
		return l.Say("status.frozen", l.duration(v.Frozen))
	case v.Deadline.IsZero(), v.InRounds:
		// A round's end is not named, or the card would be redrawn twice in every round.
		return ""
	default:
		return l.Say("status.expires", l.timestamp(v, v.Deadline))
	}
}

// timestamp is absolute and names its zone, because a card is not redrawn as time passes.
// It has a date unless it falls on the day that v was asked.
func (l Layout) timestamp(v bridge.View, t time.Time) string {
	if t = t.Local(); t.Format(time.DateOnly) == v.CreatedAt.Local().Format(time.DateOnly) {
		return t.Format("15:04 MST")
	}
	return t.Format(l.Say("format.date_layout"))
}

// OffersMoreTime reports whether v's card has a button to extend it. If it will only later, from is when.
func OffersMoreTime(v bridge.View, now time.Time) (offers bool, from time.Time) {
	if !v.Open() || v.Deadline.IsZero() || v.InRounds {
		return false, time.Time{}
	}
	if from = v.Deadline.Add(-NearDeadline); now.Before(from) {
		return false, from
	}
	return true, time.Time{}
}
