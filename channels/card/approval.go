package card

import (
	"errors"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/internal/i18n"
)

// namesLength bounds a list of people.
const namesLength = 160

// rule says who may answer, and how many of them have said yes.
func (l Layout) rule(q bridge.Quorum) string {
	switch {
	case len(q.Approvers) == 0:
		return ""
	case q.Needed > 1:
		return l.Say("quorum.rule_with_tally", l.names(q.Approvers), l.tally(q))
	default:
		return l.Say("quorum.rule", l.names(q.Approvers))
	}
}

func (l Layout) tally(q bridge.Quorum) string {
	tally := l.Say("quorum.tally", len(q.Votes), q.Needed)
	if len(q.Votes) > 0 {
		tally += l.Say("quorum.voters", l.names(q.Voters()))
	}
	return tally
}

func (l Layout) names(people []string) string {
	return channels.Shorten(strings.Join(people, l.Say("format.list_separator")), namesLength)
}

// Counted is what to tell someone whose yes has left v open. It holds people's names, so escape it.
func (l Layout) Counted(v bridge.View) string {
	return l.Say("quorum.counted", l.tally(v.Quorum))
}

// NotYours is what to tell someone who has acted on a colleague's card. It holds people's names, so escape it.
func (l Layout) NotYours(a bridge.Audience) string {
	switch {
	case len(a.Approvers) > 0:
		return l.Say("refusal.forbidden") + l.Say("refusal.only_approvers", l.names(a.Approvers))
	case a.Owner != "":
		return l.Say("refusal.not_yours", a.Owner)
	}
	return l.Say("refusal.read_only")
}

// forbidden is what to tell someone whose answer to v the service has refused for good.
func (l Layout) forbidden(v bridge.View, refusal *bridge.ForbiddenError) string {
	if l.Language != i18n.Chinese {
		return l.Say("refusal.invalid", refusal.Reason)
	}
	// The service gives its reason in English, so this names each that can apply to v.
	text := l.Say("refusal.forbidden")
	if v.Ruled() {
		text += l.Say("refusal.only_approvers", l.names(v.Quorum.Approvers))
	}
	if !v.Ruled() || v.Question.Permission || v.Withheld == bridge.DetailLink {
		text += l.Say("refusal.partial_card")
	}
	return text
}

// cannotAllow says where to allow a permission whose card is partial.
func (l Layout) cannotAllow(v bridge.View, partial bool) string {
	switch {
	case !v.Question.Permission || !partial || !l.Replies:
		return ""
	case l.paged:
		return l.Say("pages.allow_follows")
	case l.Page.Answers:
		return l.Say("hint.cannot_allow", l.Say("hint.place_browser"))
	default:
		return l.Say("hint.cannot_allow", l.Say("hint.place_console"))
	}
}

// withheld ends the body of a wait that the channel may not show in full.
func (l Layout) withheld(v bridge.View) Text {
	if v.Withheld == bridge.DetailFull {
		return nil
	}
	say := l.Say
	where := Literal(say("withheld.open_console"), Italic)
	switch {
	case l.Page.URL == "":
	case l.Page.OnTap:
		where = Literal(say("withheld.tap"), Italic)
	default:
		where = Text{{Text: say("withheld.link"), URL: l.Page.URL}}
	}
	return Join(" ", Literal(say("withheld.note"), Italic), where)
}

// Refusal tells a person why their answer to v was refused for good. It holds people's
// names, so escape it. For any other error ok is false: the answer may not be stored,
// and has to be offered again.
func (l Layout) Refusal(v bridge.View, err error) (text string, ok bool) {
	if forbidden, ok := errors.AsType[*bridge.ForbiddenError](err); ok {
		return l.forbidden(v, forbidden), true
	}
	if closed, late := errors.AsType[*bridge.ClosedError](err); late {
		text = l.Say("refusal.too_late")
		if closed.Kept {
			text += l.Say("refusal.kept_in_history")
		}
		if v.Status == bridge.Answered {
			// The card's own line has a tick, which would read as a receipt for what was refused.
			earlier := channels.Shorten(l.answer(v).Plain(), 2*nameLength)
			return joinStrings("\n", text+l.Say("refusal.earlier_stands", l.actor(v.ClosedBy)), earlier), true
		}
		return text + l.Say("format.sentence_gap") + l.outcome(v, true), true
	}
	if invalid, ok := errors.AsType[*bridge.InvalidError](err); ok {
		return l.Say("refusal.invalid", invalid), true
	}
	return "", false
}
