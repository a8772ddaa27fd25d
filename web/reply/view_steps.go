package reply

import (
	"fmt"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/rest"
)

// stepsDock is a form's questions on one page, which are sent together. It scrolls with the page, since it may be long.
func stepsDock(p *page) g.Node {
	given := p.wait.Progress.Answers()
	if p.unsent != nil {
		given = p.unsent.Steps
	}
	var steps g.Group
	for i, step := range p.wait.Question.Steps {
		var a bridge.StepAnswer
		if i < len(given) {
			a = given[i]
		}
		steps = append(steps, stepFields(p, i, step, a))
	}
	if p.link.ReadOnly {
		return h.Section(h.Class("dock steps"), h.ID("read-only"), problem(p), steps, deadline(p), whyReadOnly(p))
	}
	return h.Form(h.Class("dock steps"), h.ID("answer"), postBack(p, ""),
		// Enter on an option must not send the form; see answerDock.
		h.Button(h.FormMethod("dialog"), g.Attr("hidden")),
		problem(p), steps, chosenFiles(), fileField(p), moreFiles(p), deadline(p), sendButton("primary", p.say("form.send")),
	)
}

// stepFields is the ith question, filled in with a.
func stepFields(p *page, i int, step bridge.Step, a bridge.StepAnswer) g.Node {
	kind, placeholder, topic := "radio", p.say("page.answer_placeholder"), p.say("form.step", i+1, len(p.wait.Question.Steps))
	if len(step.Options) > 0 {
		placeholder = p.say("form.own_words")
	}
	if step.Multiple {
		kind, topic = "checkbox", join(" · ", topic, p.say("page.choose_any"))
	}
	choice := func(value, label, description string) g.Node {
		return h.Label(h.Class("choice"),
			h.Input(h.Type(kind), h.Name(rest.StepField(i, "options")), h.Value(value), g.If(slices.Contains(a.Selected, value), h.Checked())),
			h.Span(h.Dir("auto"), g.Text(label), g.If(description != "", h.Span(h.Class("fine"), g.Text(description)))),
		)
	}
	id := fmt.Sprint("step", i)
	return h.FieldSet(g.If(p.link.ReadOnly, h.Disabled()),
		h.Legend(h.Span(h.Class("topic"), g.Text(join(" · ", step.Header, topic))), h.B(h.ID(id), h.Dir("auto"), g.Text(step.Text))),
		g.Map(step.Options, func(o bridge.Option) g.Node { return choice(o.Label, o.Label, o.Description) }),
		// With no script, only another radio button can undo a choice.
		g.If(len(step.Options) > 0 && !step.Multiple && !p.link.ReadOnly, choice("", p.say("form.other"), "")),
		g.If(!p.link.ReadOnly || a.Text != "", h.Div(h.Class("note"),
			textarea(a.Text, h.Name(rest.StepField(i, "message")), h.Rows("1"), h.Dir("auto"), h.Placeholder(placeholder), h.Aria("labelledby", id)))),
		g.If(len(a.Attached) > 0, finePrint(p.say("form.attached", join(p.say("format.list_separator"), a.Attached...)))),
	)
}

// draftSteps keeps a form's unsent answers while its questions cannot be read.
func draftSteps(p *page) (fields g.Group) {
	for i, a := range p.unsent.Steps {
		fields = append(fields,
			h.Div(h.Class("note"), textarea(a.Text, h.Name(rest.StepField(i, "message")), h.Aria("label", p.say("form.step", i+1, len(p.unsent.Steps))))),
			keptTicks(rest.StepField(i, "options"), a.Selected),
		)
	}
	return fields
}

// readSteps turns the values of a posted form's options into their labels.
func readSteps(q bridge.Question, answers []bridge.StepAnswer) {
	for i := range answers {
		a := &answers[i]
		a.Selected = slices.DeleteFunc(a.Selected, func(value string) bool { return value == "" })
		for j, value := range a.Selected {
			if i < len(q.Steps) {
				a.Selected[j] = choiceOf(q.Step(i+1), value)
			}
		}
	}
}

// unanswered returns the number of the question that a refusal says is blank, or 0.
func (p *page) unanswered(field string) int {
	for i := 0; p.unsent != nil && i < len(p.unsent.Steps); i++ {
		if field == rest.StepField(i, "message") && bridge.Blank(p.unsent.Steps[i].Text) {
			return i + 1
		}
	}
	return 0
}
