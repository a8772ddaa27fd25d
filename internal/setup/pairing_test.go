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
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/web/rest"
)

// begin starts a pairing, and returns a function that polls it.
func begin(accept func() (string, error)) func() (Pairing, error) {
	var all pairings
	started := all.add("bot", channels.Pairing{}, func(context.Context, time.Duration, bridge.Actor) (string, error) { return accept() })
	return func() (p Pairing, err error) {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/", nil)
		r.SetPathValue("id", started.ID)
		if err := all.poll(w, r, rest.Identity{}); err != nil {
			return p, err
		}
		err = json.Unmarshal(w.Body.Bytes(), &p)
		return p, err
	}
}

func TestAnExpiredCodePairsNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		poll := begin(func() (string, error) { return "Eve", nil })
		time.Sleep(pairingLife)
		if p, err := poll(); p.Status != Expired || p.Person != "" {
			t.Errorf("got %+v, %v", p, err)
		}
	})
}

func TestPairingOutlastsTroubleAndHappensOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		person, trouble := "", errors.New("the network is down")
		poll := begin(func() (string, error) { return person, trouble })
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
	_, err := begin(func() (string, error) { return "", &bridge.PermanentError{Err: errors.New("revoked")} })()
	if err == nil || rest.Translate(err).HTTPStatus != http.StatusBadGateway {
		t.Errorf("got %v", err)
	}
}
