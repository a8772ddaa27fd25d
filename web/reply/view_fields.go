package reply

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

func messageField(p *page) g.Node {
	return textarea(p.typed(), h.Name("message"), h.Rows("2"), h.Dir("auto"),
		h.Placeholder(p.hint()), h.Aria("label", p.say("page.answer_label")))
}

func photoField(p *page) g.Node {
	const camera = `<path d="M3 9a2 2 0 0 1 2-2h2.5L9 4.5h6L16.5 7H19a2 2 0 0 1 2 2v8.5a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z"/>` +
		`<circle cx="12" cy="13" r="3.25"/>`
	return h.Label(h.Class("attach"),
		icon(camera),
		h.Span(g.Text(p.say("page.photo"))),
		h.Input(h.Type("file"), h.Name("images"), h.Accept("image/*"), h.Multiple()),
	)
}

func checkboxes(p *page, choices []choice) g.Node {
	return h.Div(h.Class("choices"), h.Role("group"), h.Aria("label", p.say("page.choose_any")),
		g.Map(choices, func(c choice) g.Node {
			return h.Label(h.Class("choice"), h.Input(h.Type("checkbox"), option(c.value), g.If(c.ticked, h.Checked())), caption(p, c))
		}),
	)
}

func buttons(p *page, choices []choice) g.Node {
	return h.Div(h.Class("choices"),
		g.Map(choices, func(c choice) g.Node { return h.Button(h.Class("choice"), option(c.value), caption(p, c)) }),
	)
}

// option makes a field send value as one of the answer's choices.
func option(value string) g.Node { return g.Group{h.Name("options"), h.Value(value)} }

func caption(p *page, c choice) g.Node {
	return g.Group{
		h.Span(g.Text(c.label)),
		g.If(c.recommended, g.Group{g.Text(" "), h.Small(g.Text(p.say("page.recommended")))}),
	}
}

func sendButton(class, label string) g.Node {
	return h.Button(h.Class(class), h.ID("send"), g.Text(label))
}
