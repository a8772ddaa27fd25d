package card

import (
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

func (l Layout) status(v bridge.View, partial bool, asked Text) Text {
	switch v.Status {
	case bridge.Notified:
		return nil
	case bridge.Pending:
		return l.footer(v, partial, asked)
	case bridge.Answered:
		// The answer comes last, so that it is what a cut shortens.
		return Join("\n", Literal(l.outcome(v, !l.Duplicate), Bold), l.answer(v))
	default:
		return Literal(l.outcome(v, !l.Duplicate), Bold)
	}
}

func (l Layout) duration(d time.Duration) string {
	switch minutes := int(d / time.Minute); {
	case minutes == 0:
		return l.Say("format.seconds", int(d/time.Second))
	case minutes < 60:
		return l.Say("format.minutes", minutes)
	default:
		return l.Say("format.hours_minutes", minutes/60, minutes%60)
	}
}

func (l Layout) answer(v bridge.View) Text {
	var chosen []string
	for _, choice := range v.Answer.Selected {
		chosen = append(chosen, l.label(v.Question, choice))
	}
	var refusal string
	if v.Revoked {
		chosen = []string{l.Say("grant.revoked")}
	} else if v.Answer.ForSession {
		chosen = []string{l.Say("button.allow_for_session")}
	}
	switch {
	case len(chosen) > 0, !v.Denied():
	case v.Question.Permission:
		refusal = l.Say("outcome.denied_because")
	default:
		refusal = l.Say("outcome.counts_as_no")
	}
	answer := joinStrings("\n", strings.Join(chosen, ", "), l.answerFiles(v), strings.TrimSpace(v.Answer.Text))
	return Join("\n", Literal(refusal, 0), Literal(answer, Quote))
}

// outcome says in one line how a closed wait ended. With progress, it also says how far an answer has got.
func (l Layout) outcome(v bridge.View, progress bool) string {
	switch v.Status {
	case bridge.Answered:
		answered := l.verdict(v) + l.Say("outcome.answered", l.actor(v.ClosedBy))
		switch {
		case !progress:
			return answered
		case v.Collected:
			return answered + l.Say("outcome.received")
		case v.StoppedWaiting:
			return answered + l.Say("outcome.saved_unwaited")
		}
		return answered + l.Say("outcome.saved")
	case bridge.Expired:
		return l.Say("outcome.expired")
	case bridge.Canceled:
		return l.canceled(v)
	case bridge.Interrupted:
		return l.Say("outcome.interrupted")
	default:
		return l.Say("outcome.takes_no_answer")
	}
}

// verdict starts the outcome of an answered wait. Only what is known not to be a no gets a tick.
func (l Layout) verdict(v bridge.View) string {
	switch {
	case v.Withheld == bridge.DetailLink:
		return "📨 "
	case !v.Denied() && v.Answer.ChoseNo():
		return "❌ "
	case !v.Denied():
		return "✅ "
	case v.Question.Permission:
		return l.Say("outcome.denied")
	default:
		return l.Say("outcome.no")
	}
}

func (l Layout) actor(a bridge.Actor) string {
	switch by, via := channels.Shorten(a.By, nameLength), channels.Shorten(a.Via, nameLength); {
	case by != "" && via != "":
		return l.Say("outcome.by_via", by, via)
	case by != "":
		return l.Say("outcome.by", by)
	case via != "":
		return l.Say("outcome.via", via)
	}
	return ""
}

// canceled says how a wait closed with no answer from a channel.
func (l Layout) canceled(v bridge.View) string {
	switch {
	case v.Withdrawn:
		return l.Say("outcome.channel_removed")
	case v.ClosedBy.Via == bridge.ViaRevocation:
		return l.Say("outcome.key_revoked", channels.Shorten(v.ClosedBy.By, nameLength))
	case v.AtDesk == bridge.DeskAllowed:
		return l.Say("outcome.desk_allowed")
	case v.AtDesk == bridge.DeskDenied:
		return l.Say("outcome.desk_denied")
	case v.AtDesk == bridge.DeskAnswered:
		return l.Say("outcome.desk_answered")
	case v.AtDesk == bridge.DeskContinued:
		return l.Say("outcome.desk_continued")
	case v.AtDesk == bridge.DeskMessaged:
		return l.Say("outcome.desk_messaged")
	}
	return l.Say("outcome.canceled", l.actor(v.ClosedBy))
}
