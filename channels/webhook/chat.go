package webhook

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
)

// Lengths in a chat message, in characters. The first two are turn-mcp-web's. All are
// short enough that no escaping takes them past Slack's or Discord's limits.
const (
	sessionLength  = 20
	questionLength = 200
	optionsLength  = 350
	statusLength   = 400
)

// summary is an event as a group chat shows it, with nothing escaped yet. An incoming
// webhook can neither take an answer nor edit a message, so each event is a message of its own.
type summary struct {
	title, label string
	fields       []field
	status       string
	// link only reads, since not everyone in a group may answer.
	link string
}

type field struct{ name, value string }

func summarize(spec channels.Spec, e event, contextLength int) summary {
	v, language := e.snapshot(), spec.Language
	q, say := v.Question, language.Say
	laid := card.Layout{Language: language, Hint: say("hint.console")}.Card(v)
	s := summary{
		title: laid.Title, label: "Turn MCP: `" + e.name + "`", status: laid.Status.Cut(statusLength).Plain(),
		link: spec.Page(v, true).URL,
	}
	cut := false
	add := func(name string, text card.Text, length int) {
		// Plain spells out links, so the cut comes after it.
		whole := text.Plain()
		if value := (card.Text{{Text: whole}}).Cut(length).Plain(); strings.TrimSpace(value) != "" {
			s.fields, cut = append(s.fields, field{name, value}), cut || value != whole
		}
	}
	add(say("label.session"), card.Literal(bridge.Head(v.Asker.Session, sessionLength), 0), sessionLength)
	add(say("label.context"), card.Markdown(q.Context), contextLength)
	if v.Status == bridge.Notified {
		add(say("label.message"), card.Message(q.Text), optionsLength)
	} else if !q.RepeatsContext() {
		add(say("label.question"), card.Literal(q.Text, 0), questionLength)
	}
	if v.Open() {
		add(say("label.options"), optionList(q), optionsLength)
		add(say("form.questions"), card.StepList(q), optionsLength)
	}
	if files := (card.Layout{Language: language, Page: channels.Page{URL: s.link, OnTap: true}}).Files(v); len(files) > 0 {
		s.status = strings.TrimSpace(files.Plain() + "\n" + s.status)
	}
	if cut {
		note := say("webhook.cut_console")
		if s.link != "" {
			note = say("webhook.cut_link")
		}
		s.status = strings.TrimSpace(note + "\n" + s.status)
	}
	if v.Withheld != bridge.DetailFull {
		note := say("withheld.note")
		if s.link == "" {
			note += say("webhook.console_has_it")
		}
		s.status = strings.TrimSpace(note + "\n" + s.status)
	}
	return s
}

func optionList(q bridge.Question) card.Text {
	var lines []card.Text
	for i, option := range q.Options {
		if slices.Contains(q.Recommended, option) {
			option += " ★"
		}
		lines = append(lines, card.Literal(fmt.Sprintf("%d. %s", i+1, option), 0))
	}
	return card.Join("\n", lines...)
}

func chatFormat(spec channels.Spec, keys settings, target *url.URL) format {
	f := turnFormat(keys, target)
	f.defaults = append(f.defaults, string(bridge.EventNotified))
	f.hint = spec.PublicURLHint("messages carry no link to the full text")
	return f
}

// lines returns the fields, each name and value set by layout, and then the status.
func (s summary) lines(layout string, escape func(string) string) string {
	var text strings.Builder
	for _, f := range s.fields {
		fmt.Fprintf(&text, layout, f.name, escape(f.value))
	}
	return strings.TrimSpace(text.String() + escape(s.status))
}
