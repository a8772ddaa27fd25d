package reply

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/askbridge/askbridge/bridge"
)

// closedDock says how a wait ended, and with what answer.
func closedDock(p *page) g.Node {
	return h.Section(h.Class("dock"), leftOut(p), outcomeBadge(p), quotedAnswer(p), receipt(p))
}

// leftOut shows what the reader sent and the agent did not get, if anything.
func leftOut(p *page) g.Node {
	switch {
	case p.unsent != nil:
		return warning(p.say("page.not_delivered"),
			h.P(g.Text(p.say("page.already_closed"))),
			chosen(p, p.unsent.Selected),
			g.If(p.typed() != "", textarea(p.typed(),
				h.ReadOnly(), h.Dir("auto"), h.Rows("4"), h.Aria("label", p.say("page.what_you_typed")))),
		)
	case len(p.refused) > 0:
		return warning(p.say("page.sent_without_files"), refusals(p))
	default:
		return nil
	}
}

func outcomeBadge(p *page) g.Node {
	const tick, cross, dash = `<path d="m7.5 12.5 3 3 6-7"/>`, `<path d="m8.5 8.5 7 7m0-7-7 7"/>`, `<path d="M8 12h8"/>`
	class, mark, outcome := "outcome", icon(dash), p.outcome()
	switch {
	case p.wait.Denied():
		class, mark = "outcome denied", icon(cross)
		outcome.title = p.denial() + " · " + outcome.title
	case p.wait.Collected():
		class, mark = "outcome received", icon(tick)
	case p.wait.Status == bridge.Answered:
		class, mark = "outcome saved", icon(tick)
	}
	return h.Div(h.Class(class), h.Role("status"), mark, h.Div(h.H2(g.Text(outcome.title)), h.P(g.Text(outcome.detail))))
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
		h.Span(g.Text(p.closedBy())),
		g.If(p.uncollected() && p.unsent == nil, g.Group{g.Text(" "), h.A(h.Href(again), g.Text(p.say("page.check_again")))}),
	)
}
