package reply

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/askbridge/askbridge/bridge"
)

// closedDock says how a wait ended, and with what answer.
func closedDock(p *page) g.Node {
	return h.Section(h.Class("dock"), h.ID("closed"), said(p.wait.Answer), g.If(p.following, h.Data("following", "")),
		leftOut(p),
		live("outcome", h.Role("status"), h.TabIndex("-1"), outcomeBadge(p)),
		quotedAnswer(p),
		live("receipt", receipt(p)),
		othersNext(p),
	)
}

// leftOut shows what the reader sent and the agent did not get, if anything.
func leftOut(p *page) g.Node {
	switch {
	case p.unsent != nil:
		return h.Div(h.Class("unsent"), warning(p.say("page.not_delivered"),
			h.P(g.Text(p.say("page.already_closed"))),
			chosen(p, p.unsent.Selected),
			g.If(p.typed() != "", typedBox(p, p.typed())),
		))
	case len(p.refused) > 0:
		return warning(p.say("page.sent_without_files"), refusals(p))
	default:
		return nil
	}
}

// typedBox holds text that was not delivered, for the person to copy.
func typedBox(p *page, text string) g.Node {
	return textarea(text, h.ReadOnly(), h.Dir("auto"), h.Rows("4"), h.Aria("label", p.say("page.what_you_typed")))
}

func outcomeBadge(p *page) g.Node {
	class, mark, outcome := "outcome", icon(dash), p.outcome()
	switch {
	case p.wait.Denied():
		class, mark = "outcome denied", icon(cross)
		outcome.title = p.denial() + " · " + outcome.title
	case p.wait.Answer.ChoseNo():
		class, mark = "outcome denied", icon(cross)
	case p.wait.Collected():
		class, mark = "outcome received", icon(tick)
	case p.wait.Status == bridge.Answered:
		class, mark = "outcome saved", icon(tick)
	}
	return h.Div(h.Class(class), mark, h.Div(h.H2(g.Text(outcome.title)), h.P(g.Text(outcome.detail))))
}

func (p *page) denial() string {
	if p.wait.Question.Permission {
		return p.say("page.denied")
	}
	return p.say("button.no")
}

func quotedAnswer(p *page) g.Node {
	if p.wait.Status != bridge.Answered {
		return nil
	}
	a := p.wait.Answer
	if a.ForSession {
		a.Selected = []string{p.say("button.allow_for_session")}
	}
	return h.BlockQuote(h.Class("answer"), h.TabIndex("0"),
		chosen(p, a.Selected),
		g.If(a.Text != "", h.P(h.Dir("auto"), g.Text(a.Text))),
		fileList(p, a.Attachments),
		g.If(p.wait.Denied() && len(a.Selected) == 0, finePrint(p.say("outcome.counts_as_no"))),
	)
}

func chosen(p *page, values []string) g.Node {
	return g.Map(values, func(value string) g.Node { return h.P(h.B(g.Text(p.label(value)))) })
}

func receipt(p *page) g.Node {
	again := "?"
	if p.following {
		again = "?check=1"
	}
	return h.P(h.Class("fine receipt"),
		h.Span(p.closedBy()),
		g.If(p.uncollected() && p.unsent == nil, h.A(h.Class("unscripted"), h.Href(again), g.Text(p.say("page.check_again")))),
	)
}
