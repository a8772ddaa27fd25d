package channels

import (
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

func (l Layout) status(w bridge.Wait, partial bool) Text {
	switch w.Status {
	case bridge.Notified:
		return nil
	case bridge.Pending:
		var legend string
		if len(w.Question.Recommended) > 0 && !l.numbered(w.Question) {
			legend = l.starLegend()
		}
		return Literal(joinStrings("\n", l.presence(w), l.Language.rule(w.Quorum), l.deadline(w), legend, l.yesOrNo(w, partial), l.Hint), 0)
	case bridge.Answered:
		// The answer comes last, so that it is what a cut shortens.
		return Join("\n", Literal(l.Language.outcome(w, !l.Twin), Bold), l.answer(w))
	default:
		return Literal(l.Language.outcome(w, !l.Twin), Bold)
	}
}

func (l Layout) presence(w bridge.Wait) string {
	if w.StoppedWaiting() {
		return l.Language.Say("status.stopped_waiting")
	}
	if !w.Gone() {
		return ""
	}
	return l.Language.Say("status.agent_gone", timestamp(w.Presence.GraceEnds))
}

func (l Layout) deadline(w bridge.Wait) string {
	switch {
	case w.Frozen > 0:
		return l.Language.Say("status.frozen", l.duration(w.Frozen))
	case w.Deadline.IsZero():
		return l.Language.Say("status.no_deadline")
	case w.Overtime.Length > 0:
		// No time is named, or the card would be redrawn twice in every round.
		return l.Language.Say("status.open_while_asking")
	default:
		return l.Language.Say("status.expires", timestamp(w.Deadline))
	}
}

// timestamp is absolute and names its zone, because a card is not redrawn as time passes.
func timestamp(t time.Time) string { return t.Local().Format("2006-01-02 15:04 MST") }

func (l Layout) duration(d time.Duration) string {
	switch minutes := int(d / time.Minute); {
	case minutes == 0:
		return l.Language.Say("format.seconds", int(d/time.Second))
	case minutes < 60:
		return l.Language.Say("format.minutes", minutes)
	default:
		return l.Language.Say("format.hours_minutes", minutes/60, minutes%60)
	}
}

func (l Layout) answer(w bridge.Wait) Text {
	var chosen []string
	for _, choice := range w.Answer.Selected {
		chosen = append(chosen, l.label(w.Question, choice))
	}
	var images, refusal string
	switch n := len(w.Answer.Images); {
	case n == 1:
		images = l.Language.Say("outcome.one_image")
	case n > 1:
		images = l.Language.Say("outcome.images", n)
	}
	switch {
	case len(chosen) > 0, !w.Denied():
	case w.Question.Permission:
		refusal = l.Language.Say("outcome.denied_because")
	default:
		refusal = l.Language.Say("outcome.counts_as_no")
	}
	answer := joinStrings("\n", strings.Join(chosen, ", "), images, strings.TrimSpace(w.Answer.Text))
	return Join("\n", Literal(refusal, 0), Literal(answer, Quote))
}

// outcome says in one line how a closed wait ended. With progress, it also says how far an answer has got.
func (l Language) outcome(w bridge.Wait, progress bool) string {
	switch w.Status {
	case bridge.Answered:
		answered := l.verdict(w) + l.Say("outcome.answered", l.actor(w.ClosedBy))
		switch {
		case !progress:
			return answered
		case w.Collected():
			return answered + l.Say("outcome.received")
		case w.StoppedWaiting():
			return answered + l.Say("outcome.saved_unwaited")
		}
		return answered + l.Say("outcome.saved")
	case bridge.Expired:
		return l.Say("outcome.expired")
	case bridge.Canceled:
		if w.Withdrawn {
			return l.Say("outcome.channel_removed")
		}
		return l.canceled(w)
	case bridge.Interrupted:
		return l.Say("outcome.interrupted")
	default:
		return l.Say("outcome.takes_no_answer")
	}
}

// verdict starts the outcome of an answered wait. Only what is known not to be a no gets a tick.
func (l Language) verdict(w bridge.Wait) string {
	switch {
	case w.Withheld == bridge.DetailLink:
		return "📨 "
	case !w.Denied():
		return "✅ "
	case w.Question.Permission:
		return l.Say("outcome.denied")
	default:
		return l.Say("outcome.no")
	}
}

func (l Language) actor(a bridge.Actor) string {
	switch by, via := Shorten(a.By, nameLength), Shorten(a.Via, nameLength); {
	case by != "" && via != "":
		return l.Say("outcome.by_via", by, via)
	case by != "":
		return l.Say("outcome.by", by)
	case via != "":
		return l.Say("outcome.via", via)
	}
	return ""
}
