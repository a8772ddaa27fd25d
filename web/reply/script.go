package reply

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/markdown"
)

var (
	//go:embed page.css
	pageCSS string
	//go:embed js/countdown.js
	countdownJS string
	//go:embed js/draft.js
	draftJS string
	//go:embed js/files.js
	filesJS string
	//go:embed js/live.js
	liveJS string
	//go:embed js/momentum.js
	momentumJS string
)

// styles and scripts go inside the page, so that a slow connection pays for one round trip.
func styles() string { return markdown.CSS + pageCSS }

func scripts() []string { return []string{countdownJS, draftJS, filesJS, liveJS, momentumJS} }

// contentPolicy lets the page use those very styles and scripts, and reach only its own server.
var contentPolicy = sync.OnceValue(func() string {
	hashes := func(sources ...string) string {
		for i, source := range sources {
			// A browser hashes what it has parsed, in which a checkout's CRLF has become LF.
			digest := sha256.Sum256([]byte(strings.ReplaceAll(source, "\r\n", "\n")))
			sources[i] = "'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'"
		}
		return strings.Join(sources, " ")
	}
	return "default-src 'none'; style-src " + hashes(styles()) + "; script-src " + hashes(scripts()...) +
		"; connect-src 'self'; img-src 'self' data: blob:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
})

// scripted is the scripts, and the parts that they show. They hold no words of their own.
func scripted(p *page) g.Node {
	if !p.found() || p.notification() {
		return nil
	}
	return g.Group{
		g.If(!p.closed(), g.Group{
			h.Template(h.ID("unreachable"), warning(p.say("page.not_confirmed"), h.P(g.Text(p.say("page.unreachable"))))),
			h.Template(h.ID("too-large"), warning(p.say("page.not_delivered"), h.P(g.Text(p.say("page.too_large"))))),
			h.Template(h.ID("chosen-file"), h.Li(h.Img(h.Alt("")), h.Span(h.Dir("auto")),
				h.Button(h.Type("button"), h.Aria("label", p.say("page.remove")), icon(cross)))),
		}),
		h.Template(h.ID("unsent-draft"), h.Div(h.Class("unsent"), warning(p.say("page.draft_unsent"), typedBox(p, "")))),
		g.Map(scripts(), func(source string) g.Node { return h.Script(h.Type("module"), g.Raw(source)) }),
	}
}

// live is a part of the page that the script replaces when the wait changes.
func live(id string, children ...g.Node) g.Node {
	return h.Div(h.ID(id), h.Data("live", ""), g.Group(children))
}

// state stands for all that the live parts show. It is empty once none of that can change.
func (p *page) state() string {
	if !p.found() || p.closed() && !p.uncollected() && !p.leadsOn {
		return ""
	}
	parts := []string{fmt.Sprint(p.wait.Rev(), p.link.ReadOnly, p.leadsOn)}
	for _, o := range p.others {
		parts = append(parts, o.wait.ID)
	}
	return bridge.Digest(parts...)
}

// said lists the texts and choices in an answer, by which the script tells what is left of a draft.
func said(a bridge.Answer) g.Node {
	all := append([]string{a.Text, a.TypedAs}, a.Selected...)
	for _, step := range a.Steps {
		all = append(append(all, step.Text), step.Selected...)
	}
	encoded, _ := json.Marshal(all) // Strings cannot fail.
	return h.Data("said", string(encoded))
}
