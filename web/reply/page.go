package reply

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/i18n"
)

const maxTitle = 60

// page is what the views show.
type page struct {
	language i18n.Language
	now      time.Time

	// wait is zero when the link could not be opened.
	wait  bridge.Wait
	link  bridge.Link
	token string
	// formID stays the same while a person tries again, and differs between visits.
	formID string

	// following is set when the reader is waiting to see the answer received.
	following bool
	// unsent is an answer that was posted and not stored.
	unsent  *bridge.Answer
	problem *notice
	refused []error

	// leadsOn is set while the page may list others.
	leadsOn bool
	others  []other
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
	return p.unsent.Words(p.wait.Question)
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

func (p *page) write(w http.ResponseWriter, status int) error {
	var body bytes.Buffer
	if err := document(p).Render(&body); err != nil {
		return fmt.Errorf("render the reply page: %w", err)
	}
	protect(w.Header())
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Vary", "Accept-Language")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // A reader who has gone cannot be told.
	return nil
}

// protect keeps the token out of caches, indexes, frames and other sites' logs.
func protect(h http.Header) {
	h.Set("Content-Security-Policy", contentPolicy())
	h.Set("Cache-Control", "no-store")
	h.Set("X-Robots-Tag", "noindex, nofollow")
	// Under no-referrer, a browser posts the form with "Origin: null", which the guard refuses.
	h.Set("Referrer-Policy", "same-origin")
}
