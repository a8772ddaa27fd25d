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
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/web/rest"
)

const (
	pairingLife = 10 * time.Minute
	// pollHold is how long one poll waits for the person, and retryPause how long it rests after a failure.
	pollHold   = 10 * time.Second
	retryPause = 2 * time.Second
	// moduleSize is the side of a QR code's square, in pixels.
	moduleSize = 8
)

// The states of a pairing.
const (
	Waiting = "waiting"
	Paired  = "paired"
	Expired = "expired"
)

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

// pairings are those under way on this node. Only a poll moves one on, so one that
// has been abandoned costs nothing and can pair nobody.
type pairings struct {
	mu   sync.Mutex
	byID map[string]*pairing
}

// acceptFunc waits up to hold for a link to be opened. It then saves the channel and returns
// the person's name. Only a PermanentError or [channels.ErrInUse] ends the pairing.
type acceptFunc func(ctx context.Context, hold time.Duration, by bridge.Actor) (person string, err error)

type pairing struct {
	Pairing // as it started
	account string
	accept  acceptFunc
	expires time.Time
	// ended is done once the pairing has been closed or replaced.
	ended context.Context
	end   context.CancelFunc

	// turn admits one poll at a time, and guards person.
	turn   chan struct{}
	person string
}

func (p *pairing) view() Pairing {
	v := p.Pairing
	if p.person != "" {
		v.Status, v.Person = Paired, p.person
	} else if !time.Now().Before(p.expires) {
		v.Status = Expired
	}
	return v
}

// add starts a pairing. It drops any earlier one of the same account, which would take this one's messages.
func (all *pairings) add(account string, link channels.Pairing, accept acceptFunc) Pairing {
	id, expires := rand.Text(), time.Now().Add(pairingLife)
	view := Pairing{ID: id, Status: Waiting, Bot: link.Bot, Link: link.Link, QR: "/api/pairings/" + id + "/qr.png", ExpiresAt: expires.UnixMilli()}
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byID == nil {
		all.byID = map[string]*pairing{}
	}
	maps.DeleteFunc(all.byID, func(_ string, old *pairing) bool {
		stale := old.account == account || time.Since(old.expires) > pairingLife
		if stale {
			old.end()
		}
		return stale
	})
	ended, end := context.WithCancel(context.Background())
	all.byID[id] = &pairing{Pairing: view, account: account, accept: accept, expires: expires, ended: ended, end: end, turn: make(chan struct{}, 1)}
	return view
}

func (all *pairings) find(r *http.Request) (*pairing, error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if p := all.byID[r.PathValue("id")]; p != nil && p.ended.Err() == nil {
		return p, nil
	}
	return nil, errEnded
}

var errEnded = rest.Refusal(http.StatusNotFound, "pairing-not-found", "this pairing has been closed or replaced, or the server has restarted; start another")

// end closes a pairing. Once it has replied, the link pairs nobody, whoever else is polling.
func (all *pairings) end(w http.ResponseWriter, r *http.Request, _ rest.Identity) error {
	p, err := all.find(r)
	if err != nil {
		return err
	}
	p.end()
	p.turn <- struct{}{}
	defer func() { <-p.turn }()
	return rest.OK(w, rest.Object{"ok": true})
}

func (all *pairings) poll(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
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
	ctx, cancel := context.WithCancelCause(r.Context())
	defer cancel(nil)
	defer context.AfterFunc(p.ended, func() { cancel(errEnded) })()
	if p.view().Status == Waiting && p.ended.Err() == nil {
		p.person, err = p.accept(ctx, min(pollHold, time.Until(p.expires)+time.Second), who.Actor(r))
	}
	if p.person == "" && p.ended.Err() != nil {
		return errEnded
	}
	if _, permanent := errors.AsType[*bridge.PermanentError](err); permanent || errors.Is(err, channels.ErrInUse) {
		return rest.Refusal(http.StatusBadGateway, "channel-failed", err.Error())
	}
	view := p.view()
	if err != nil {
		view.Problem = err.Error()
		select {
		case <-time.After(retryPause):
		case <-ctx.Done():
		}
	}
	return rest.OK(w, view)
}

func (all *pairings) picture(w http.ResponseWriter, r *http.Request, _ rest.Identity) error {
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
