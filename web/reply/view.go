package reply

import (
	"cmp"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/markdown"
)

// document is the whole page. Its styles and scripts go in byte for byte, because the policy names their hashes.
func document(p *page) g.Node {
	return h.Doctype(h.HTML(h.Lang(p.say("format.html_lang")),
		h.Head(
			h.Meta(h.Charset("utf-8")),
			h.Meta(h.Name("viewport"), h.Content("width=device-width, initial-scale=1, viewport-fit=cover, interactive-widget=resizes-content")),
			h.Meta(h.Name("color-scheme"), h.Content("light dark")),
			h.TitleEl(g.Text(p.title())),
			// An empty icon stops the browser asking for one, with the token as the Referer.
			h.Link(h.Rel("icon"), h.Href("data:,")),
			h.StyleEl(g.Raw(styles())),
		),
		h.Body(h.Data("wait", p.wait.ID), h.Data("state", p.state()),
			h.P(h.ID("offline"), h.Role("status"), g.Attr("hidden"), g.Text(p.say("page.offline"))),
			h.Main(h.ID("next"), article(p), dock(p)),
			scripted(p),
		),
	))
}

// article is the part that scrolls: the question, or why there is none.
func article(p *page) g.Node {
	if !p.found() {
		return h.Article(h.Class("nothing"), h.H1(g.Text(p.problem.title)), h.P(g.Text(p.problem.detail)))
	}
	q := p.wait.Question
	if p.notification() {
		return h.Article(asker(p),
			headline(g.If(q.Header != "", g.Text(q.Header)), p.say("label.message")),
			h.Div(h.Class("markdown"), markdown.Render(q.Text), markdown.Render(q.Context)),
			gallery(p),
		)
	}
	if q.Permission && q.RepeatsContext() {
		// As on a card, a command is shown once, and as code.
		q.Text, q.Header = q.Header, ""
	}
	heading, body := markdown.Question(q.Text, q.Context)
	return h.Article(asker(p),
		g.If(q.Header != "", h.P(h.Class("topic"), g.Text(q.Header))),
		headline(g.If(heading != "", heading), p.say("label.question")),
		h.Div(h.Class("markdown"), body),
		gallery(p),
		othersAside(p),
	)
}

// asker names the project, the agent and its machine.
func asker(p *page) g.Node {
	project, branch := p.wait.Asker.Project, p.wait.Asker.Branch
	who := p.agentName(p.wait)
	if host := p.wait.Asker.Host; host != "" {
		who = p.say("page.agent_on_host", who, host)
	}
	return h.Header(
		g.If(project != "" || branch != "", h.P(h.Class("place"),
			h.B(g.Text(project)), g.Text(" "), g.If(branch != "", h.Span(g.Text(branch))),
		)),
		h.P(g.Text(who)),
	)
}

// agentName is the name that the asker chose, and the one that tells it from other agents, as on a card.
func (p *page) agentName(w bridge.Wait) string {
	if w.Asker.Agent != "" && w.Asker.Agent != w.Agent.Name {
		return join(" · ", w.Asker.Agent, w.Agent.Name)
	}
	return cmp.Or(w.Agent.Name, w.Asker.Client, p.say("page.an_agent"))
}

// headline is the heading or, when that is nil, a label for screen readers.
func headline(heading g.Node, label string) g.Node {
	if heading == nil {
		return h.H1(h.Class("unseen"), g.Text(label))
	}
	return h.H1(h.Class("markdown"), h.Dir("auto"), heading)
}

// dock is the part that is fixed to the bottom of the screen, or nil when there is nothing to do or to tell.
// Each kind has an id of its own, by which the script tells when to replace it.
func dock(p *page) g.Node {
	switch {
	case !p.found() && p.unsent != nil:
		return draftDock(p)
	case !p.found(), p.notification() && p.unsent == nil:
		return nil
	case p.closed():
		return closedDock(p)
	case p.wait.Question.IsForm():
		return stepsDock(p)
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

// refusals says why each refused file was refused.
func refusals(p *page) g.Node {
	return g.Map(p.refused, func(err error) g.Node { return h.P(g.Text(err.Error())) })
}

func textarea(text string, attributes ...g.Node) g.Node {
	// A browser drops the first line end in a textarea, so one is given ahead of the text.
	return h.Textarea(g.Group(attributes), g.Text("\n"+text))
}

// drawing is the shapes of an icon, as SVG that is written here and goes in unescaped.
type drawing string

const (
	tick  drawing = `<path d="m7.5 12.5 3 3 6-7"/>`
	cross drawing = `<path d="m8.5 8.5 7 7m0-7-7 7"/>`
	dash  drawing = `<path d="M8 12h8"/>`
)

func icon(shapes drawing) g.Node {
	return h.SVG(g.Attr("viewBox", "0 0 24 24"), h.Aria("hidden", "true"), g.Raw(string(shapes)))
}
