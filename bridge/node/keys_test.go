package node_test

import (
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/keys"
)

func (n testNode) invite(spec keys.Spec, by bridge.Actor) string {
	code, _, err := n.Keys.Invite(n.Context(), spec, time.Hour, by)
	return must(code, err)
}

func (n testNode) expectBadCode(code, why string) {
	n.Helper()
	if _, err := n.Keys.Join(n.Context(), code, keys.Hash(keys.NewSecret()), "box"); !errors.Is(err, keys.ErrBadCode) {
		n.Fatalf("a code that %s: got %v", why, err)
	}
}

func TestACodeWorksOnceAndExpires(t *testing.T) {
	simulate(t, func(w world) {
		nodes, ctx := []testNode{w.node(), w.node()}, w.Context()
		n := nodes[0]
		code, late := n.invite(keys.Spec{Owner: "ann"}, bridge.Actor{}), n.invite(keys.Spec{Owner: "ann"}, bridge.Actor{})
		var wg sync.WaitGroup
		var joined atomic.Int32
		for i := range 16 {
			wg.Go(func() {
				if _, err := nodes[i%2].Keys.Join(ctx, code, keys.Hash(keys.NewSecret()), "dev.example.com"); err == nil {
					joined.Add(1)
				}
			})
		}
		wg.Wait()
		if all := must(n.Keys.List(ctx)); joined.Load() != 1 || len(all) != 1 || all[0].Name != "ann-dev" {
			w.Fatalf("%d machines joined, with the keys %+v", joined.Load(), all)
		}

		// The same machine may ask again, however it types the code. Its name is taken, so it gets a number.
		code, hash := n.invite(keys.Spec{Owner: "ann"}, bridge.Actor{}), keys.Hash(keys.NewSecret())
		retyped := " " + strings.NewReplacer("-", " – ", "0", "o", "1", "l").Replace(strings.ToLower(code))
		if first, again := must(n.Keys.Join(ctx, retyped, hash, "dev")), must(nodes[1].Keys.Join(ctx, code, hash, "dev")); first != again || first.Name != "ann-dev-2" {
			w.Fatalf("got %+v, and then %+v", first, again)
		}
		n.expectBadCode(code, "is used")
		n.expectBadCode("", "is empty")
		pass(time.Hour)
		n.expectBadCode(late, "has expired")
	})
}

func TestRevokingAPersonsKeysEndsTheirInvitations(t *testing.T) {
	simulate(t, func(w world) {
		n, ctx, ann := w.node(), w.Context(), bridge.Actor{By: "ann", Person: "ann"}
		own, _, err := n.Keys.Add(ctx, keys.Spec{Name: "phone", Kind: keys.Personal, Owner: "ann"}, ann)
		byHer, forBob := n.invite(keys.Spec{}, must(ann, err)), n.invite(keys.Spec{Owner: "bob"}, bridge.Actor{})
		must(0, n.Keys.Revoke(ctx, own, bridge.Actor{}))
		n.expectBadCode(byHer, "a revoked key made")

		must(n.Keys.Join(ctx, forBob, keys.Hash("one"), "box"))
		forBob = n.invite(keys.Spec{Owner: "bob"}, bridge.Actor{})
		must(0, n.Keys.RevokeOwned(ctx, "bob", bridge.Actor{}))
		n.expectBadCode(forBob, "is for someone who has left")
		if live := must(n.Keys.List(ctx)); len(live) != 0 {
			w.Fatalf("still live: %+v", live)
		}
	})
}

func TestAWaitThatSlipsPastARevocationIsCanceled(t *testing.T) {
	simulate(t, func(w world) {
		n, ctx := w.node(), w.Context()
		key, _, err := n.Keys.Add(ctx, keys.Spec{Name: "box", Kind: keys.Machine}, bridge.Actor{})
		must(0, errors.Join(err, n.Keys.Revoke(ctx, key, bridge.Actor{By: "ann"})))
		pass(time.Second)
		late, other := request("a"), request("b")
		late.Asker.Credential = key.Credential()
		slipped, bystander := must(n.Ask(ctx, late)).WaitID, must(n.Ask(ctx, other)).WaitID
		must(n.Keys.Recheck(ctx, key.Hash)) // as the guard does before it replies
		pass(time.Second)
		if got := must(n.Waits.Get(ctx, slipped)); got.Status != bridge.Canceled || got.ClosedBy != (bridge.Actor{By: "ann", Via: bridge.ViaRevocation}) {
			w.Fatalf("got %s by %+v", got.Status, got.ClosedBy)
		}
		if !must(n.Waits.Get(ctx, bystander)).Open() {
			w.Fatal("another key's wait was closed")
		}
	})
}
