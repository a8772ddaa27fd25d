package faults

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/web/client"
)

const (
	// People glance at the chats, and reload the console.
	glanceEvery, reloadEvery = 200 * time.Millisecond, time.Second
	// Slack does not resend what a killed node drops, so a person whose card stays open tries again.
	tapAgainAfter, typeAgainAfter = 2 * time.Second, 10 * time.Second
	// Telegram keeps an update until it is stored, so nobody there repeats a reply, nor a tap within its life.
	telegramTapLife = 150 * time.Second
)

// people watch the console and the chats, and answer each wait as the script says.
type people struct {
	*play

	mu       sync.Mutex
	sittings map[string]*sitting
	taps     map[*telegramtest.Tap]attempt
}

// sitting is the people around one wait.
type sitting struct {
	question
	wait  string
	since time.Time
	// open ends when the console no longer lists the wait.
	open  context.Context
	close context.CancelFunc
	// offers holds the newest from each service.
	offers map[service]offer
}

func (s surface) service() service {
	name, _, _ := strings.Cut(string(s), "-")
	return service(name)
}

// run answers until ctx ends, and then enters in the ledger what was shown last.
func (p *people) run(ctx context.Context) {
	p.sittings, p.taps = map[string]*sitting{}, map[*telegramtest.Tap]attempt{}
	var wg sync.WaitGroup
	notice := func(o offer) {
		p.mu.Lock()
		defer p.mu.Unlock()
		s := p.sittings[o.wait]
		if s == nil {
			s = &sitting{question: p.script.byTag[o.tag], wait: o.wait, since: time.Now(), offers: map[service]offer{}}
			s.open, s.close = context.WithCancel(ctx)
			p.sittings[o.wait] = s
			wg.Go(func() { p.attend(ctx, s) })
		}
		s.offers[o.service] = o
	}
	wg.Go(func() {
		for sleep(ctx, reloadEvery) {
			p.readConsole(ctx, notice)
		}
	})
	wg.Go(func() {
		for sleep(ctx, reloadEvery) {
			p.browse(ctx)
		}
	})
	for sleep(ctx, glanceEvery) {
		for _, o := range p.chats.read() {
			notice(o)
		}
	}
	wg.Wait()
	p.chats.read()
	for tap, a := range p.taps {
		a.told, a.refusal = readToast(tap)
		p.record(a)
	}
}

func (p *people) readConsole(ctx context.Context, notice func(offer)) {
	asked := time.Now()
	ctx, cancel := context.WithTimeout(ctx, callLimit/2)
	defer cancel()
	waits, err := p.cluster.any().api().Waits(ctx)
	if err != nil {
		return
	}
	listed := map[string]bool{}
	for _, w := range waits {
		listed[w.ID] = true
		notice(offer{service: console.service(), wait: w.ID, tag: tagOf(w.Question, w.SessionID)})
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for id, s := range p.sittings {
		if !listed[id] && s.since.Before(asked) {
			s.close()
		}
	}
}

// attend holds everyone back until the wait has reached them all, so that their answers truly race.
func (p *people) attend(ctx context.Context, s *sitting) {
	unreached := func(on surface) bool { return on != console && on != canceling && p.offer(s, on).wait == "" }
	for slices.ContainsFunc(s.answerOn, unreached) {
		if !sleep(s.open, glanceEvery) {
			return
		}
	}
	if s.desk > 0 {
		p.intrude(ctx, s)
	}
	sleep(ctx, s.think)
	var wg sync.WaitGroup
	for _, on := range s.answerOn {
		wg.Go(func() {
			for again := p.try(ctx, s, on); again > 0 && sleep(s.open, again); {
				again = p.try(ctx, s, on)
			}
		})
	}
	wg.Wait()
}

func (p *people) offer(s *sitting, on surface) offer {
	p.mu.Lock()
	defer p.mu.Unlock()
	return s.offers[on.service()]
}

// try answers once, and returns how soon to do so again if the wait stays open: 0 is never.
func (p *people) try(ctx context.Context, s *sitting, on surface) (again time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	o, answer, n := p.offer(s, on), s.answer(on), p.cluster.any()
	a := attempt{wait: s.wait, on: on, via: channelName(on.service(), s.desk), want: outcome{bridge.Answered, answer}}
	overHTTP := func(err error) {
		if a.told, a.refusal = readReply(err); a.told == nothing {
			again = longestPause
		}
	}
	switch on {
	case console:
		a.via = string(console)
		overHTTP(n.as(personalKey(s.desk)).Respond(ctx, s.wait, client.Reply{Message: answer}))
	case canceling:
		a.via, a.want = string(console), outcome{status: bridge.Canceled}
		overHTTP(n.as(personalKey(s.desk)).Cancel(ctx, s.wait))
	case webhookLink:
		overHTTP(n.as("").Do(ctx, http.MethodPost, strings.TrimPrefix(o.link, publicURL), client.Reply{Message: answer}, nil))
	case barkPage:
		overHTTP(submitForm(ctx, n, o.link, answer))
	case telegramTap:
		p.mu.Lock()
		defer p.mu.Unlock()
		p.taps[p.chats.telegram.Tap(telegramUser(s.desk), o.telegram, answer)] = a
		return telegramTapLife
	case telegramReply:
		p.chats.telegram.Reply(telegramUser(s.desk), o.telegram, answer)
	case slackTap:
		p.chats.slack.Press(slackUser(s.desk), o.slack, answer)
		again = tapAgainAfter
	case slackReply:
		p.chats.slack.Type(slackUser(s.desk), o.slack, answer)
		again = typeAgainAfter
	}
	p.record(a)
	return again
}

func (p *people) record(a attempt) {
	p.ledger.write(func(h *history) { h.attempts = append(h.attempts, a) })
}

// submitForm presses a button of the reply page, as a browser does.
func submitForm(ctx context.Context, n *node, link, choice string) error {
	form := strings.NewReader(url.Values{"options": {choice}}.Encode())
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, n.URL+strings.TrimPrefix(link, publicURL)+"?form="+rand.Text(), form)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Accept", "text/html")
	response, err := n.RoundTrip(request)
	if err != nil {
		return fmt.Errorf("%w: %w", client.ErrUnreachable, err)
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusSeeOther {
		return nil
	}
	return &client.Error{HTTPStatus: response.StatusCode, Code: response.Status}
}

func readReply(err error) (_ reply, refusal string) {
	switch e, replied := errors.AsType[*client.Error](err); {
	case err == nil:
		return confirmed, ""
	case passing(err):
		return nothing, ""
	case replied && e.HTTPStatus == http.StatusNotFound:
		return tooLate, ""
	}
	return refused, err.Error()
}

func readToast(tap *telegramtest.Tap) (_ reply, refusal string) {
	switch text, shown := tap.Toast(); {
	case !shown, strings.HasPrefix(text, "Not saved"):
		return nothing, ""
	case strings.Contains(text, "Saved"):
		return confirmed, ""
	case strings.HasPrefix(text, "Too late"), strings.HasPrefix(text, "You have already given"):
		return tooLate, ""
	default:
		return refused, text
	}
}
