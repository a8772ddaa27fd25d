package reply

import (
	"errors"
	"net/http"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/rest"
)

// notice is a short title and a sentence that explains it.
type notice struct{ title, detail string }

// rule says who may answer and who has said yes, or is empty when there is no rule.
func (p *page) rule() string {
	q := p.wait.Quorum
	names := func(people []string) string { return strings.Join(people, p.say("format.list_separator")) }
	if len(q.Approvers) == 0 {
		return ""
	}
	rule := p.say("page.rule", names(q.Approvers))
	switch {
	case len(q.Votes) > 0:
		rule += p.say("page.approvals", len(q.Votes), q.Needed, names(q.Voters()))
	case q.Needed > 1:
		rule += p.say("page.no_approvals", q.Needed)
	}
	return rule
}

// outcome says how a closed wait ended.
func (p *page) outcome() notice {
	nothing := p.say("page.nothing_approved")
	switch w := p.wait; {
	case w.Status == bridge.Expired:
		return notice{p.say("page.expired"), nothing}
	case w.AtDesk == bridge.DeskAllowed:
		return notice{title: p.say("page.desk_allowed")}
	case w.AtDesk == bridge.DeskDenied:
		return notice{title: p.say("page.desk_denied")}
	case w.AtDesk == bridge.DeskMessaged:
		return notice{title: p.say("page.desk_messaged")}
	case w.AtDesk != "":
		return notice{title: p.say("page.desk_continued")}
	case w.Status == bridge.Canceled:
		return notice{p.say("page.canceled"), nothing}
	case w.Status == bridge.Interrupted:
		return notice{p.say("page.interrupted"), nothing}
	case w.Status == bridge.Notified:
		return notice{title: p.say("page.takes_no_answer")}
	case p.following && w.Collected() && len(p.others) > 0:
		return notice{title: p.say("page.received")}
	case p.following && w.Collected():
		return notice{p.say("page.received"), p.say("page.can_close")}
	case p.following && w.StoppedWaiting():
		return notice{p.say("page.saved"), p.say("page.stopped_waiting")}
	case p.following:
		return notice{p.say("page.saved"), p.say("page.saved_detail")}
	case w.Collected():
		return notice{p.say("page.already_answered"), p.say("page.received_detail")}
	default:
		return notice{p.say("page.already_answered"), p.say("page.not_collected")}
	}
}

// explain says why a request failed, and what to do about it.
func (p *page) explain(err error) *notice {
	undelivered := p.say("page.not_delivered")
	switch refusal := rest.Translate(err); {
	case errors.Is(err, bridge.ErrNotFound):
		return &notice{p.say("page.bad_link"), p.say("page.bad_link_detail")}
	case refusal.HTTPStatus >= http.StatusInternalServerError:
		// The cause may name the store's address, which is not for whoever has a link.
		return p.explainOutage()
	case p.link.ReadOnly:
		return &notice{title: undelivered}
	case refusal.HTTPStatus == http.StatusRequestEntityTooLarge:
		return &notice{undelivered, p.say("page.too_large")}
	case len(p.refused) > 0 && refusal.Field == "attachments":
		return &notice{undelivered, p.say("page.attach_another")}
	case p.unanswered(refusal.Field) > 0:
		return &notice{undelivered, p.say("form.unanswered", p.unanswered(refusal.Field))}
	case refusal.Field == "message" && strings.TrimSpace(p.typed()) == "":
		return &notice{undelivered, p.say("page.empty_answer")}
	default:
		return &notice{undelivered, p.say("page.invalid_answer", err)}
	}
}

func (p *page) explainOutage() *notice {
	detail := p.say("page.store_down")
	switch {
	case p.unsent == nil:
		return &notice{p.say("page.unavailable"), detail}
	case p.found():
		// A write that failed may have landed all the same. Sending it again is safe.
		return &notice{p.say("page.not_confirmed"), detail}
	default:
		return &notice{p.say("page.not_delivered"), detail}
	}
}
