package reply

import (
	"cmp"
	"context"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/askbridge/askbridge/bridge"
)

// maxOthers bounds the list of what else is waiting. Each of those leads on in turn.
const maxOthers = 10

// other is another open wait, and the token that opens it.
type other struct {
	wait  bridge.Wait
	token string
}

// findOthers gives the page what else is waiting for its link's reader, oldest first.
func (s *handler) findOthers(ctx context.Context, p *page) {
	if p.leadsOn = p.found() && s.leadsOn(ctx, p); !p.leadsOn {
		return
	}
	open, _ := s.waits.OpenWaits(ctx) // The page is whole without them, and its next reading tries again.
	for _, w := range open {
		if link, ok := s.policy.LinkOn(p.link, w); ok && w.ID != p.wait.ID {
			link.From = cmp.Or(p.link.From, p.wait.ID)
			p.others = append(p.others, other{w, w.Token(link)})
		}
	}
}

// leadsOn reports whether the page may list other waits. A link that a page offered does so no longer than the link
// that the channel was sent. Otherwise one link could be followed from wait to wait for ever.
func (s *handler) leadsOn(ctx context.Context, p *page) bool {
	own := s.policy.LeadsOn(p.wait, p.link, p.now)
	if !own || p.link.From == "" {
		return own
	}
	first, err := s.waits.Get(ctx, p.link.From)
	return err == nil && s.policy.LeadsOn(first, p.link, p.now)
}

// othersAside folds the other waits away under an open question.
func othersAside(p *page) g.Node {
	return live("others", g.If(!p.closed() && len(p.others) > 0,
		h.Details(h.Summary(g.Text(p.say("page.also_waiting", len(p.others)))), otherList(p))))
}

// othersNext offers the other waits once this one has closed.
func othersNext(p *page) g.Node {
	return live("waiting", g.If(len(p.others) > 0, h.Nav(h.H2(g.Text(p.say("page.also_waiting", len(p.others)))), otherList(p))))
}

func otherList(p *page) g.Node {
	return h.Ul(h.Class("others"), g.Map(p.others[:min(len(p.others), maxOthers)], func(o other) g.Node {
		q := o.wait.Question
		text := cmp.Or(q.Text, bridge.Lead(q.Context), p.say("label.question"))
		if !q.Permission {
			text = strings.NewReplacer("`", "", "**", "").Replace(text)
		}
		// The fragment makes that page ignore taps for a moment; see page.css.
		return h.Li(h.A(h.Href(o.token+"#next"),
			h.Small(g.Text(join(" · ", o.wait.Asker.Project, p.agentName(o.wait), q.Header))),
			h.Span(h.Dir("auto"), g.Text(bridge.Label(text, bridge.LeadLength))),
		))
	}))
}
