package reply

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

func finePrint(text string) g.Node { return h.P(h.Class("fine"), g.Text(text)) }

func warning(title string, details ...g.Node) g.Node {
	return h.Div(h.Class("warning"), h.Role("alert"), h.P(h.B(g.Text(title))), g.Group(details))
}

// refusals says why each refused image was refused.
func refusals(p *page) g.Node {
	return g.Map(p.refused, func(err error) g.Node { return h.P(g.Text(err.Error())) })
}

func textarea(text string, attributes ...g.Node) g.Node {
	// A browser drops the first line end in a textarea, so one is given ahead of the text.
	return h.Textarea(g.Group(attributes), g.Text("\n"+text))
}

// drawing is the shapes of an icon, as SVG that is written here and goes in unescaped.
type drawing string

func icon(shapes drawing) g.Node {
	return h.SVG(g.Attr("viewBox", "0 0 24 24"), h.Aria("hidden", "true"), g.Raw(string(shapes)))
}
