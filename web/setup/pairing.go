package setup

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"net/http"
	"sync"
	"time"

	"github.com/skip2/go-qrcode"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/rest"
)

const (
	pairingLife = 10 * time.Minute
	// pollHold is how long one poll waits for the person, and troublePause how long it rests after a failure.
	pollHold     = 10 * time.Second
	troublePause = 2 * time.Second
	// moduleSize is the side of a QR code's square, in pixels.
	moduleSize = 8
)

// The states of a pairing.
const (
	Waiting = "waiting"
	Paired  = "paired"
	Expired = "expired"
)

// Invitation is a link that makes whoever opens it a channel's one person.
type Invitation struct {
	// Account identifies the bot, and Bot is its name for people.
	Account, Bot, Link string
	// Check, if set, refuses a bot that another program uses. It runs before the link is shown.
	Check func(ctx context.Context) error
	// Accept waits up to hold for the link to be opened. It then saves the channel and
	// returns the person's name. Its errors are passing ones, but for a PermanentError.
	Accept func(ctx context.Context, hold time.Duration, by bridge.Actor) (person string, err error)
}

// Pairing is how a pairing stands.
type Pairing struct {
	ID        string `json:"id"`
	Status    string `json:"status"`
	Bot       string `json:"bot"`
	Link      string `json:"link"`
	QR        string `json:"qr"`
	ExpiresAt int64  `json:"expiresAt"`
	Person    string `json:"person,omitempty"`
	// Problem is what holds up a pairing that is still waiting.
	Problem string `json:"problem,omitempty"`
}

// Pairings are those under way on this node. Only a poll moves one on, so one that
// has been abandoned costs nothing and can pair nobody.
type Pairings struct {
	// Invite checks a channel's keys, given as a JSON object.
	Invite func(ctx context.Context, channel string, keys []byte) (Invitation, error)

	mu   sync.Mutex
	byID map[string]*pairing
}

type pairing struct {
	Invitation
	id      string
	expires time.Time

	// turn admits one poll at a time, and guards person.
	turn   chan struct{}
	person string
}

func (p *pairing) view() Pairing {
	v := Pairing{ID: p.id, Status: Waiting, Bot: p.Bot, Link: p.Link, QR: "/api/pairings/" + p.id + "/qr.png", ExpiresAt: p.expires.UnixMilli(), Person: p.person}
	if p.person != "" {
		v.Status = Paired
	} else if !time.Now().Before(p.expires) {
		v.Status = Expired
	}
	return v
}

func (all *Pairings) start(w http.ResponseWriter, r *http.Request, _ rest.Identity) error {
	keys, err := rest.ReadBody(w, r)
	if err != nil {
		return err
	}
	invitation, err := all.Invite(r.Context(), r.PathValue("name"), keys)
	if err != nil {
		return err
	}
	p := &pairing{Invitation: invitation, id: rand.Text(), expires: time.Now().Add(pairingLife), turn: make(chan struct{}, 1)}
	view := p.view()
	// An earlier pairing goes first, or the check would take it for another program.
	all.add(p)
	if p.Check != nil {
		if err := p.Check(r.Context()); err != nil {
			return err
		}
	}
	return rest.Reply(w, http.StatusCreated, view)
}

// add drops any earlier pairing of the same bot, which would take this one's messages.
func (all *Pairings) add(p *pairing) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byID == nil {
		all.byID = map[string]*pairing{}
	}
	maps.DeleteFunc(all.byID, func(_ string, old *pairing) bool {
		return old.Account == p.Account || time.Since(old.expires) > pairingLife
	})
	all.byID[p.id] = p
}

func (all *Pairings) find(r *http.Request) (*pairing, error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if p := all.byID[r.PathValue("id")]; p != nil {
		return p, nil
	}
	return nil, rest.Refusal(http.StatusNotFound, "pairing-not-found", "this pairing has been replaced, or the server has restarted; start another")
}

func (all *Pairings) poll(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	p, err := all.find(r)
	if err != nil {
		return err
	}
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-r.Context().Done():
		return r.Context().Err()
	}
	if p.view().Status == Waiting {
		p.person, err = p.Accept(r.Context(), min(pollHold, time.Until(p.expires)+time.Second), who.Actor(r))
	}
	if _, lasting := errors.AsType[*bridge.PermanentError](err); lasting {
		return rest.Refusal(http.StatusBadGateway, "channel-failed", err.Error())
	}
	view := p.view()
	if err != nil {
		view.Problem = err.Error()
		select {
		case <-time.After(troublePause):
		case <-r.Context().Done():
		}
	}
	return rest.OK(w, view)
}

func (all *Pairings) picture(w http.ResponseWriter, r *http.Request, _ rest.Identity) error {
	p, err := all.find(r)
	if err != nil {
		return err
	}
	png, err := qrcode.Encode(p.Link, qrcode.Medium, -moduleSize)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "image/png")
	w.Header().Set("Cache-Control", "no-store")
	_, _ = w.Write(png) // A caller that has gone cannot be told.
	return nil
}
