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
	"github.com/askbridge/askbridge/web/markdown"
)

// A question longer than maxHeading characters is set as body text.
const maxHeading, maxTitle = 200, 60

// page is what the views show.
type page struct {
	Language language
	now      time.Time

	// Wait is zero when the link could not be opened.
	Wait bridge.Wait
	Link bridge.Link
	// FormID stays the same while a person tries again, and differs between visits.
	FormID string

	// Following is set when the reader is waiting to see the answer received.
	Following bool
	// Unsent is an answer that was posted and not stored.
	Unsent  *bridge.Answer
	Problem *notice
	Refused []error
}

func newPage(r *http.Request) *page {
	return &page{
		Language: preferred(r.Header.Get("Accept-Language")),
		now:      time.Now(),
		FormID:   cmp.Or(r.URL.Query().Get("form"), rand.Text()),
	}
}

func (p *page) Found() bool { return p.Wait.ID != "" }

func (p *page) Notification() bool { return p.Wait.Status == bridge.Notified }

func (p *page) Closed() bool { return p.Found() && !p.Wait.Open() }

func (p *page) Uncollected() bool { return p.Wait.Status == bridge.Answered && !p.Wait.Collected() }

// Title names the tab.
func (p *page) Title() string {
	q := p.Wait.Question
	return join(" · ", p.Wait.Asker.Project, bridge.Label(cmp.Or(q.Header, q.Text, "askbridge"), maxTitle))
}

// Who names the agent and its machine.
func (p *page) Who() string {
	name := cmp.Or(p.Wait.Asker.Name(), p.Say("An agent", "智能体"))
	if host := p.Wait.Asker.Host; host != "" {
		return p.Say("%s on %s", "%s · %s", name, host)
	}
	return name
}

// Heading is the question if that is one short line, and otherwise empty.
func (p *page) Heading() markdown.HTML {
	if !p.fitsHeading() {
		return ""
	}
	return markdown.Inline(p.Wait.Question.Text)
}

// Body is all of the agent's text that Heading is not.
func (p *page) Body() markdown.HTML {
	q := p.Wait.Question
	if p.fitsHeading() {
		return markdown.Render(q.Context)
	}
	return markdown.Render(q.Text) + markdown.Render(q.Context)
}

func (p *page) fitsHeading() bool {
	text := strings.TrimSpace(p.Wait.Question.Text)
	return !p.Notification() && !strings.Contains(text, "\n") && utf8.RuneCountInString(text) <= maxHeading
}

// choice is a button or a checkbox.
type choice struct {
	Value, Label string
	Recommended  bool
	// Ticked is only ever the person's own tick, from an answer that did not go through.
	Ticked bool
}

func (p *page) Choices() []choice {
	q := p.Wait.Question
	var choices []choice
	for _, value := range q.Choices() {
		choices = append(choices, choice{
			Value: value, Label: p.Label(value),
			Recommended: slices.Contains(q.Recommended, value),
			Ticked:      p.Unsent != nil && slices.Contains(p.Unsent.Selected, value),
		})
	}
	return choices
}

// Label returns a choice as it is shown. Only Yes and No are ours to translate.
func (p *page) Label(value string) string {
	switch {
	case p.Wait.Question.Permission && value == bridge.Yes:
		return p.Say("Allow", "允许")
	case p.Wait.Question.Permission && value == bridge.No:
		return p.Say("Deny", "拒绝")
	case p.Wait.Question.YesNo && value == bridge.Yes:
		return p.Say("Yes", "是")
	case p.Wait.Question.YesNo && value == bridge.No:
		return p.Say("No", "否")
	default:
		return value
	}
}

// Typed is the text to put back in front of the person.
func (p *page) Typed() string {
	if p.Unsent == nil {
		return ""
	}
	return p.Unsent.Text
}

// Hint is the note's placeholder.
func (p *page) Hint() string {
	switch q := p.Wait.Question; {
	case q.Placeholder != "":
		return q.Placeholder
	case len(q.Choices()) > 0:
		return p.Say("Add a note (optional)", "添加备注（可选）")
	default:
		return p.Say("Type your answer", "输入你的回答")
	}
}

func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
