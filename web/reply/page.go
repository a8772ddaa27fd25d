package reply

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/i18n"
	"github.com/askbridge/askbridge/web/markdown"
)

// A question longer than maxHeading characters is set as body text.
const maxHeading, maxTitle = 200, 60

// page is what the views show.
type page struct {
	language i18n.Language
	now      time.Time

	// wait is zero when the link could not be opened.
	wait bridge.Wait
	link bridge.Link
	// formID stays the same while a person tries again, and differs between visits.
	formID string

	// following is set when the reader is waiting to see the answer received.
	following bool
	// unsent is an answer that was posted and not stored.
	unsent  *bridge.Answer
	problem *notice
	refused []error
}

func newPage(r *http.Request) *page {
	return &page{
		language: preferred(r.Header.Get("Accept-Language")),
		now:      time.Now(),
		formID:   cmp.Or(r.URL.Query().Get("form"), rand.Text()),
	}
}

func (p *page) found() bool { return p.wait.ID != "" }

func (p *page) notification() bool { return p.wait.Status == bridge.Notified }

func (p *page) closed() bool { return p.found() && !p.wait.Open() }

func (p *page) uncollected() bool { return p.wait.Status == bridge.Answered && !p.wait.Collected() }

// title names the tab.
func (p *page) title() string {
	q := p.wait.Question
	return join(" · ", p.wait.Asker.Project, bridge.Label(cmp.Or(q.Header, q.Text, "askbridge"), maxTitle))
}

// who names the agent and its machine.
func (p *page) who() string {
	name := cmp.Or(p.wait.Asker.Name(), p.say("page.an_agent"))
	if host := p.wait.Asker.Host; host != "" {
		return p.say("page.agent_on_host", name, host)
	}
	return name
}

// heading is the question if that is one short line, and otherwise empty.
func (p *page) heading() markdown.HTML {
	if !p.fitsHeading() {
		return ""
	}
	return markdown.Inline(p.wait.Question.Text)
}

// body is all of the agent's text that heading is not.
func (p *page) body() markdown.HTML {
	q := p.wait.Question
	if p.fitsHeading() {
		return markdown.Render(q.Context)
	}
	return markdown.Render(q.Text) + markdown.Render(q.Context)
}

func (p *page) fitsHeading() bool {
	text := strings.TrimSpace(p.wait.Question.Text)
	return !p.notification() && !strings.Contains(text, "\n") && utf8.RuneCountInString(text) <= maxHeading
}

// choice is a button or a checkbox.
type choice struct {
	value, label string
	recommended  bool
	// ticked is only ever the person's own tick, from an answer that did not go through.
	ticked bool
}

func (p *page) choices() []choice {
	q := p.wait.Question
	var choices []choice
	for _, value := range q.Choices() {
		choices = append(choices, choice{
			value: value, label: p.label(value),
			recommended: slices.Contains(q.Recommended, value),
			ticked:      p.unsent != nil && slices.Contains(p.unsent.Selected, value),
		})
	}
	return choices
}

// label returns a choice as it is shown. Only Yes and No are ours to translate.
func (p *page) label(value string) string {
	switch {
	case p.wait.Question.Permission && value == bridge.Yes:
		return p.say("button.allow")
	case p.wait.Question.Permission && value == bridge.No:
		return p.say("button.deny")
	case p.wait.Question.YesNo && value == bridge.Yes:
		return p.say("button.yes")
	case p.wait.Question.YesNo && value == bridge.No:
		return p.say("button.no")
	default:
		return value
	}
}

// typed is the text to put back in front of the person.
func (p *page) typed() string {
	if p.unsent == nil {
		return ""
	}
	return p.unsent.Text
}

// hint is the note's placeholder.
func (p *page) hint() string {
	switch q := p.wait.Question; {
	case q.Placeholder != "":
		return q.Placeholder
	case len(q.Choices()) > 0:
		return p.say("page.note_placeholder")
	default:
		return p.say("page.answer_placeholder")
	}
}

func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
