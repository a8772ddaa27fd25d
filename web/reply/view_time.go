package reply

import (
	"strconv"
	"strings"
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// deadline says what happens if nobody answers. It gives the time as well as
// the time left, because with no script the page does not count down.
func (p *page) deadline() g.Node {
	switch w, end := p.wait, p.wait.Deadline; {
	case w.Gone():
		if end.IsZero() || w.Presence.GraceEnds.Before(end) {
			end = w.Presence.GraceEnds
		}
		return p.countdown(p.say("page.agent_gone", p.span(end.Sub(p.now)), p.clock(end)), end)
	case w.StoppedWaiting():
		return g.Text(p.say("page.stopped_waiting"))
	case w.Frozen > 0:
		return g.Text(p.say("page.frozen", p.span(w.Frozen)))
	case end.IsZero():
		return g.Text(p.say("page.no_deadline"))
	default:
		return p.countdown(p.say("page.expires", p.span(end.Sub(p.now)), p.clock(end)), end)
	}
}

// countdown marks the time left, and then the time, in a text that names both, for the script to keep up to date.
func (p *page) countdown(text string, end time.Time) g.Node {
	left := end.Sub(p.now)
	before, text, _ := strings.Cut(text, p.span(left))
	between, after, _ := strings.Cut(text, p.clock(end))
	return g.Group{
		g.Text(before), h.B(h.Data("left", strconv.FormatInt(left.Milliseconds(), 10)), g.Text(p.span(left))),
		g.Text(between), p.moment(end), g.Text(after),
	}
}

func (p *page) moment(t time.Time) g.Node {
	return h.Time(h.DateTime(t.UTC().Format(time.RFC3339)), g.Text(p.clock(t)))
}

// closedBy says who closed the wait, where and when.
func (p *page) closedBy() g.Node {
	by, via := p.wait.ClosedBy.By, p.wait.ClosedBy.Via
	if by == byLink {
		by = p.say("page.by_link")
	} else if by != "" {
		by = p.say("page.by", by)
	}
	if via != "" {
		via = p.say("page.via", via)
	}
	who := join(p.say("page.by_via_gap"), by, via)
	return g.Group{g.If(who != "", g.Text(who+" · ")), p.moment(p.wait.ClosedAt)}
}

func (p *page) span(d time.Duration) string {
	switch minutes := int(d.Round(time.Minute) / time.Minute); {
	case d < time.Minute:
		return p.say("format.seconds", int(max(d, 0)/time.Second))
	case minutes < 120:
		return p.say("format.minutes", minutes)
	case minutes < 48*60:
		return p.say("format.hours", minutes/60)
	default:
		return p.say("format.days", minutes/(24*60))
	}
}

// clock names the server's zone, since a page with no script cannot know the reader's.
func (p *page) clock(t time.Time) string {
	t = t.In(p.now.Location())
	if t.Format(time.DateOnly) == p.now.Format(time.DateOnly) {
		return t.Format("15:04 MST")
	}
	return t.Format(p.say("format.date_layout"))
}
