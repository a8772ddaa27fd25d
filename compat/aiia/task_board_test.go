package aiia

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/node"
	"github.com/askbridge/askbridge/queue/bolt"
	"github.com/askbridge/askbridge/web/rest"
)

func TestStreamsShareAReadingOfTheBoardAndEachSeesItsOwn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, err := bolt.Open(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		defer store.Close()
		n := node.New(store, node.Options{})
		a := &API{Waits: n.Waits, Archive: n.Archive, Policy: n.Policy}
		ask := func(credential string) time.Time {
			if _, err := a.Waits.Ask(t.Context(), bridge.Request{Question: bridge.Question{Text: "?"}, Asker: bridge.Asker{Credential: credential}}); err != nil {
				t.Fatal(err)
			}
			defer time.Sleep(time.Second) // The clock is simulated.
			return time.Now()
		}
		sees := func(who rest.Identity, asked time.Time, want int) {
			t.Helper()
			if b, err := a.streamedBoard(t.Context(), who, asked); err != nil || len(b.waits) != want {
				t.Errorf("%s sees %d waits, want %d: %v", who.Role, len(b.waits), want, err)
			}
		}
		operator, agent := rest.Identity{Role: rest.Operator}, rest.Identity{Role: rest.Agent, Credential: "mine"}

		ask("another's")
		second := ask("mine")
		sees(agent, second, 1)
		third := ask("mine")
		sees(operator, second, 2)
		sees(operator, third, 3)
	})
}
