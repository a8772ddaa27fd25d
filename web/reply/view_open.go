package reply

import (
	"net/url"
	"slices"

	g "maragu.dev/gomponents"
	c "maragu.dev/gomponents/components"
	h "maragu.dev/gomponents/html"

	"github.com/askbridge/askbridge/bridge"
)

// More than manyChoices may scroll, and a phone shows no scroll bar, so the form counts them.
const manyChoices = 5

// spareFileFields is how many more photos can be taken, one at a time, with no script.
const spareFileFields = 4

// answerDock is the form that answers an open wait.
func answerDock(p *page) g.Node {
	choices := p.wait.Question.Choices()
	tapSends := len(choices) > 0 && !p.wait.Question.Multiple
	return h.Form(h.Class("dock"), h.ID("answer"), postBack(p, ""),
		// Enter in a field presses the first submit button. Outside a dialog, this one does nothing.
		// A disabled one would not serve: from a checkbox, Chromium skips it and presses the next.
		h.Button(h.FormMethod("dialog"), g.Attr("hidden")),
		problem(p),
		deadline(p),
		h.Div(h.Class("note"),
			messageField(p),
			chosenFiles(),
			h.Div(fileField(p), g.If(tapSends, sendButton("quiet", p.say("page.send_note")))),
			moreFiles(p),
		),
		noteAlone(p),
		g.If(len(choices) > manyChoices, finePrint(p.say("page.option_count", len(choices)))),
		g.If(p.wait.Question.Multiple, checkboxes(p, choices)),
		g.If(tapSends, buttons(p, choices)),
		grantOffer(p),
		g.If(p.wait.Question.Multiple, sendButton("primary", p.say("button.done"))),
		g.If(len(choices) == 0, sendButton("primary", p.say("page.send_answer"))),
	)
}

// readOnlyDock shows an open wait's choices to someone whose link cannot answer.
func readOnlyDock(p *page) g.Node {
	choices := p.wait.Question.Choices()
	return h.Section(h.Class("dock"), h.ID("read-only"),
		problem(p),
		deadline(p),
		g.If(len(choices) > 0, h.Ul(h.Class("choices"), h.TabIndex("0"),
			g.Map(choices, func(value string) g.Node { return h.Li(caption(p, value)) }),
		)),
		whyReadOnly(p),
	)
}

func whyReadOnly(p *page) g.Node {
	return g.Group{live("rule", g.If(p.rule() != "", finePrint(p.rule()))), h.P(h.Class("aside"), g.Text(p.say("page.read_only")))}
}

func deadline(p *page) g.Node { return live("deadline", h.Class("fine"), p.deadline()) }

// draftDock keeps an unsent answer while its wait cannot be read.
func draftDock(p *page) g.Node {
	return h.Form(h.Class("dock"), postBack(p, "&draft"),
		finePrint(p.say("page.draft_kept")),
		g.If(len(p.unsent.Steps) == 0, h.Div(h.Class("note"), messageField(p))),
		draftSteps(p),
		keptTicks("options", p.unsent.Selected),
		sendButton("primary", p.say("page.try_again")),
	)
}

// keptTicks shows the choices of an unsent answer, and posts them again as the field name.
func keptTicks(name string, values []string) g.Node {
	return g.Map(values, func(value string) g.Node {
		return h.Label(h.Class("choice"), h.Input(h.Type("checkbox"), h.Name(name), h.Value(value), h.Checked()), h.Span(h.Dir("auto"), g.Text(value)))
	})
}

// postBack makes a form post to this page, with its id and more in the query.
func postBack(p *page, more string) g.Node {
	return g.Group{h.Method("post"), h.Action("?form=" + url.QueryEscape(p.formID) + more), h.EncType("multipart/form-data")}
}

// problem says why the last attempt did not go through, if there was one.
func problem(p *page) g.Node {
	if p.problem == nil {
		return h.Div(h.ID("problem"))
	}
	lostFiles := p.unsent != nil && len(p.unsent.Attachments) > 0 && len(p.refused) == 0
	return h.Div(h.ID("problem"), warning(p.problem.title, h.P(g.Text(p.problem.detail)),
		g.If(lostFiles, h.P(h.Class("unscripted"), g.Text(p.say("page.attach_again")))), refusals(p)))
}

// noteAlone says what a note with no choice means, where it decides something.
func noteAlone(p *page) g.Node {
	switch q := p.wait.Question; {
	case q.Permission:
		return finePrint(p.say("page.note_denies"))
	case q.IsYesNo():
		return h.P(h.Class("fine if-typed"), g.Text(p.say("page.note_is_no")))
	default:
		return nil
	}
}

func messageField(p *page) g.Node {
	return textarea(p.typed(), h.Name("message"), h.Rows("2"), h.Dir("auto"),
		h.Placeholder(p.hint()), h.Aria("label", p.say("page.answer_label")))
}

func fileField(p *page) g.Node {
	const clip = `<path d="m19 11.5-7 7a4.6 4.6 0 0 1-6.5-6.5l7.5-7.5a3 3 0 0 1 4.3 4.3l-7.4 7.4a1.4 1.4 0 0 1-2-2L14.5 7.6"/>`
	return h.Label(h.Class("attach"),
		icon(clip),
		h.Span(g.Text(p.say("page.attach"))),
		h.Input(h.Type("file"), h.Name("attachments"), h.Multiple()),
	)
}

// moreFiles has spare fields for a page with no script, where choosing again in one field replaces what it held.
func moreFiles(p *page) g.Node {
	spare := slices.Repeat(g.Group{fileField(p)}, spareFileFields)
	return h.NoScript(h.Details(h.Class("more-files"), h.Summary(g.Text(p.say("page.more_files"))), spare))
}

// chosenFiles is where the script lists the files to send.
func chosenFiles() g.Node { return h.Ul(h.Class("chosen")) }

func checkboxes(p *page, choices []string) g.Node {
	return h.Div(h.Class("choices"), h.Role("group"), h.Aria("label", p.say("page.choose_any")),
		g.Map(choices, func(value string) g.Node {
			// A tick is only ever the person's own, from an answer that did not go through.
			ticked := p.unsent != nil && slices.Contains(p.unsent.Selected, value)
			return h.Label(h.Class("choice"), h.Input(h.Type("checkbox"), option(value), g.If(ticked, h.Checked())), caption(p, value))
		}),
	)
}

func buttons(p *page, choices []string) g.Node {
	return h.Div(h.Class("choices"),
		g.Map(choices, func(value string) g.Node {
			return h.Button(c.Classes{
				"choice": true,
				// As on a card, only a permission has a color: the yes to "Drop the table?" is no safer than its no.
				"allow":  p.wait.Question.Permission && value == bridge.Yes,
				"tapped": p.unsent != nil && slices.Contains(p.unsent.Selected, value),
			}, option(value), caption(p, value))
		}),
	)
}

// grantOffer is the button that allows a permission for the session, and what that covers.
func grantOffer(p *page) g.Node {
	scope := p.wait.GrantableBy(p.wait.Deliveries[p.link.Channel].Person)
	if scope.IsZero() {
		return nil
	}
	var covers string
	switch {
	case scope.File != "":
		covers = p.say("grant.covers") + p.say("grant.file", scope.File)
	case scope.Command == p.wait.Question.Text: // Said twice, a long command would crowd out the question.
		covers = p.say("grant.covers_this_command", scope.Dir)
	default:
		covers = p.say("grant.covers") + p.say("grant.command", scope.Command, scope.Dir)
	}
	return g.Group{
		h.Div(h.Class("choices"), h.Button(h.Class("choice"), h.Name("forSession"), h.Value("true"), h.Span(g.Text(p.say("button.allow_for_session"))))),
		finePrint(covers),
	}
}

// option makes a field send value as one of the answer's choices.
func option(value string) g.Node { return g.Group{h.Name("options"), h.Value(value)} }

func caption(p *page, value string) g.Node {
	return g.Group{
		h.Span(g.Text(p.label(value))),
		g.If(slices.Contains(p.wait.Question.Recommended, value), g.Group{g.Text(" "), h.Small(g.Text("★ " + p.say("page.recommended")))}),
	}
}

func sendButton(class, label string) g.Node {
	return h.Button(h.Class(class), h.ID("send"), g.Text(label))
}
