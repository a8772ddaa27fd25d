package reply

import (
	"net/url"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// More than manyChoices may scroll, and a phone shows no scroll bar, so the form counts them.
const manyChoices = 5

// answerDock is the form that answers an open wait.
func answerDock(p *page) g.Node {
	choices := p.choices()
	tapSends := len(choices) > 0 && !p.wait.Question.Multiple
	return h.Form(h.Class("dock"), postTo(formAddress(p)),
		// Enter in a field presses the first submit button. Outside a dialog, this one does nothing.
		// A disabled one would not serve: from a checkbox, Chromium skips it and presses the next.
		h.Button(h.FormMethod("dialog"), g.Attr("hidden")),
		problem(p),
		finePrint(p.deadline()),
		h.Div(h.Class("note"),
			messageField(p),
			h.Div(photoField(p), g.If(tapSends, sendButton("quiet", p.say("page.send_note")))),
		),
		noteAlone(p),
		g.If(len(choices) > manyChoices, finePrint(p.say("page.option_count", len(choices)))),
		g.If(p.wait.Question.Multiple, checkboxes(p, choices)),
		g.If(tapSends, buttons(p, choices)),
		g.If(!tapSends, sendButton("primary", p.say("page.send_answer"))),
	)
}

// readOnlyDock shows an open wait's choices to someone whose link cannot answer.
func readOnlyDock(p *page) g.Node {
	choices, rule := p.choices(), p.rule()
	return h.Section(h.Class("dock"),
		problem(p),
		finePrint(p.deadline()),
		g.If(len(choices) > 0, h.Ul(h.Class("choices"), h.TabIndex("0"),
			g.Map(choices, func(c choice) g.Node { return h.Li(caption(p, c)) }),
		)),
		g.If(rule != "", finePrint(rule)),
		h.P(h.Class("aside"), g.Text(p.say("page.read_only"))),
	)
}

// draftDock keeps an unsent answer while its wait cannot be read.
func draftDock(p *page) g.Node {
	return h.Form(h.Class("dock"), postTo(formAddress(p)+"&draft"),
		finePrint(p.say("page.draft_kept")),
		h.Div(h.Class("note"), messageField(p)),
		g.Map(p.unsent.Selected, func(value string) g.Node { return h.Input(h.Type("hidden"), option(value)) }),
		sendButton("primary", p.say("page.try_again")),
	)
}

func formAddress(p *page) string { return "?form=" + url.QueryEscape(p.formID) }

func postTo(address string) g.Node {
	return g.Group{h.Method("post"), h.Action(address), h.EncType("multipart/form-data")}
}

// problem says why the last attempt did not go through, if there was one.
func problem(p *page) g.Node {
	if p.problem == nil {
		return nil
	}
	detail := p.problem.detail
	if p.unsent != nil && len(p.unsent.Images) > 0 && len(p.refused) == 0 {
		detail += " " + p.say("page.attach_again")
	}
	return warning(p.problem.title, h.P(g.Text(detail)), refusals(p))
}

// noteAlone says what a note with no choice means, where it decides something.
func noteAlone(p *page) g.Node {
	switch q := p.wait.Question; {
	case q.Permission:
		return finePrint(p.say("page.note_denies"))
	case q.IsYesNo():
		return h.P(h.Class("fine if-typed"),
			g.Text(p.say("page.note_is_no")))
	default:
		return nil
	}
}
