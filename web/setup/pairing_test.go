package setup

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/rest"
)

// begin starts a pairing, and returns a function that polls it.
func begin(t *testing.T, accept func() (string, error)) func() (Pairing, error) {
	all := &Pairings{Invite: func(context.Context, string, []byte) (Invitation, error) {
		return Invitation{Accept: func(context.Context, time.Duration, bridge.Actor) (string, error) { return accept() }}, nil
	}}
	call := func(handle rest.Handler, id string) (p Pairing, err error) {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/", nil)
		r.SetPathValue("id", id)
		if err := handle(w, r, rest.Identity{}); err != nil {
			return p, err
		}
		err = json.Unmarshal(w.Body.Bytes(), &p)
		return p, err
	}
	started, err := call(all.start, "")
	if err != nil {
		t.Fatal(err)
	}
	return func() (Pairing, error) { return call(all.poll, started.ID) }
}

func TestAnExpiredCodePairsNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		poll := begin(t, func() (string, error) { return "Eve", nil })
		time.Sleep(pairingLife)
		if p, err := poll(); p.Status != Expired || p.Person != "" {
			t.Errorf("got %+v, %v", p, err)
		}
	})
}

func TestPairingOutlastsTroubleAndHappensOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		person, trouble := "", errors.New("the network is down")
		poll := begin(t, func() (string, error) { return person, trouble })
		if p, err := poll(); p.Status != Waiting || p.Problem != trouble.Error() {
			t.Errorf("got %+v, %v", p, err)
		}
		trouble = nil
		for _, person = range []string{"Ada", "Eve"} {
			if p, err := poll(); p.Status != Paired || p.Person != "Ada" {
				t.Errorf("got %+v, %v", p, err)
			}
		}
	})
}

func TestARevokedTokenEndsPairing(t *testing.T) {
	_, err := begin(t, func() (string, error) { return "", &bridge.PermanentError{Err: errors.New("revoked")} })()
	if err == nil || rest.Translate(err).HTTPStatus != http.StatusBadGateway {
		t.Errorf("got %v", err)
	}
}
