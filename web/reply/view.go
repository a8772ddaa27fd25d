package reply

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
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
	return h.Article(
		asker(p),
		g.If(topic != "" && !p.notification(), h.P(h.Class("topic"), g.Text(topic))),
		headline(p),
		h.Div(h.Class("markdown"), p.body()),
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

func headline(p *page) g.Node {
	switch heading, title := p.heading(), p.wait.Question.Header; {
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

// dock is the part that stays under the thumb, or nil when there is nothing to do or to tell.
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
