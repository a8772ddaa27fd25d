package reply

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/i18n"
	"github.com/askbridge/askbridge/web/markdown"
)

const maxTitle = 60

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

// text returns the agent's text. The heading is empty unless it is a question of one short line.
func (p *page) text() (heading, body markdown.HTML) {
	q := p.wait.Question
	if p.notification() {
		return "", markdown.Render(q.Text) + markdown.Render(q.Context)
	}
	return markdown.Question(q.Text, q.Context)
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

// preferred returns the language that an Accept-Language header ranks highest, or English.
func preferred(header string) i18n.Language {
	ranked, _, _ := language.ParseAcceptLanguage(header) // A malformed header ranks nothing.
	for _, tag := range ranked {
		base, _, _ := tag.Raw()
		if l := i18n.Language(base.String()); l.Known() {
			return l
		}
	}
	return i18n.English
}

func (p *page) say(id string, args ...any) string { return p.language.Say(id, args...) }
