package channels

import (
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// namesLength bounds a list of people.
const namesLength = 160

// Ruled reports whether only named people may answer w. A link names nobody, so it cannot.
func Ruled(w bridge.Wait) bool { return len(w.Quorum.Approvers) > 0 }

// rule says who may answer, and how many of them have said yes.
func (l Language) rule(q bridge.Quorum) string {
	switch {
	case len(q.Approvers) == 0:
		return ""
	case q.Needed > 1:
		return l.Say("quorum.rule_with_tally", l.names(q.Approvers), l.tally(q))
	default:
		return l.Say("quorum.rule", l.names(q.Approvers))
	}
}

func (l Language) tally(q bridge.Quorum) string {
	tally := l.Say("quorum.tally", len(q.Votes), q.Needed)
	if len(q.Votes) > 0 {
		tally += l.Say("quorum.voters", l.names(q.Voters()))
	}
	return tally
}

func (l Language) names(people []string) string {
	return Shorten(strings.Join(people, l.Say("format.list_separator")), namesLength)
}

// Counted is what to tell someone whose yes has left w open. It holds people's names, so escape it.
func (l Language) Counted(w bridge.Wait) string {
	return l.Say("quorum.counted", l.tally(w.Quorum))
}

// forbidden is what to tell someone whose answer to w the service has refused for good.
func (l Language) forbidden(w bridge.Wait, refusal *bridge.ForbiddenError) string {
	if l != Chinese {
		return l.Say("refusal.invalid", refusal.Reason)
	}
	// The service gives its reason in English, so this names each that can apply to w.
	text := l.Say("refusal.forbidden")
	if Ruled(w) {
		text += l.Say("refusal.only_approvers", l.names(w.Quorum.Approvers))
	}
	if !Ruled(w) || w.Question.Permission || w.Withheld == bridge.DetailLink {
		text += l.Say("refusal.partial_card")
	}
	return text
}

// yesOrNo says what a typed reply means on a card that asks yes or no, and where to allow one that cannot.
func (l Layout) yesOrNo(w bridge.Wait, partial bool) string {
	if !w.Question.IsYesNo() || !l.Replies {
		return ""
	}
	say := l.Language.Say
	other := say("hint.other_text_is_no")
	switch {
	case l.Shared:
		other = say("hint.other_text_leaves_open")
	case w.Question.Permission:
		other = say("hint.other_text_denies")
	}
	if !w.Question.Permission || !partial {
		return say("hint.yes_or_no") + other
	}
	where := say("hint.place_console")
	if l.Page.Answers {
		where = say("hint.place_browser")
	}
	return say("hint.cannot_allow", where) + other
}

// withheld ends the body of a wait that the channel may not show in full.
func (l Layout) withheld(w bridge.Wait) Text {
	if w.Withheld == bridge.DetailFull {
		return nil
	}
	say := l.Language.Say
	where := Literal(say("withheld.open_console"), Italic)
	switch {
	case l.Page.URL == "":
	case l.Page.OnTap:
		where = Literal(say("withheld.tap"), Italic)
	default:
		where = Text{{Text: say("withheld.link"), URL: l.Page.URL}}
	}
	return Join(" ", Literal(l.Language.KeptOff(), Italic), where)
}

// KeptOff says that a channel's detail setting has left something out.
func (l Language) KeptOff() string {
	return l.Say("withheld.note")
}
