package reply

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/askbridge/askbridge/web/markdown"
)

// document is the whole page. css goes in byte for byte, because the policy names its hash.
func document(p *page, css string) g.Node {
	return h.Doctype(h.HTML(h.Lang(p.say("format.html_lang")),
		h.Head(
			h.Meta(h.Charset("utf-8")),
			h.Meta(h.Name("viewport"), h.Content("width=device-width, initial-scale=1, viewport-fit=cover")),
			h.Meta(h.Name("color-scheme"), h.Content("light dark")),
			h.TitleEl(g.Text(p.title())),
			// An empty icon stops the browser asking for one, with the token as the Referer.
			h.Link(h.Rel("icon"), h.Href("data:,")),
			h.StyleEl(g.Raw(css)),
		),
		h.Body(h.Main(article(p), dock(p))),
	))
}

// article is the part that scrolls: the question, or why there is none.
func article(p *page) g.Node {
	if !p.found() {
		return h.Article(h.Class("nothing"), h.H1(g.Text(p.problem.title)), h.P(g.Text(p.problem.detail)))
	}
	topic := p.wait.Question.Header
	heading, body := p.text()
	return h.Article(
		asker(p),
		g.If(topic != "" && !p.notification(), h.P(h.Class("topic"), g.Text(topic))),
		headline(p, heading),
		h.Div(h.Class("markdown"), body),
	)
}

func asker(p *page) g.Node {
	project, branch := p.wait.Asker.Project, p.wait.Asker.Branch
	return h.Header(
		g.If(project != "" || branch != "", h.P(h.Class("place"),
			h.B(g.Text(project)), g.Text(" "), g.If(branch != "", h.Span(g.Text(branch))),
		)),
		h.P(g.Text(p.who())),
	)
}

func headline(p *page, heading markdown.HTML) g.Node {
	switch title := p.wait.Question.Header; {
	case heading != "":
		return h.H1(h.Class("markdown"), h.Dir("auto"), heading)
	case p.notification() && title != "":
		return h.H1(h.Class("markdown"), h.Dir("auto"), g.Text(title))
	case p.notification():
		return h.H1(h.Class("unseen"), g.Text(p.say("label.message")))
	default:
		return h.H1(h.Class("unseen"), g.Text(p.say("label.question")))
	}
}

// dock is the part that is fixed to the bottom of the screen, or nil when there is nothing to do or to tell.
func dock(p *page) g.Node {
	switch {
	case !p.found() && p.unsent != nil:
		return draftDock(p)
	case !p.found(), p.notification() && p.unsent == nil:
		return nil
	case p.closed():
		return closedDock(p)
	case p.link.ReadOnly:
		return readOnlyDock(p)
	default:
		return answerDock(p)
	}
}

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
