package node_test

import (
	"context"
	"errors"
	"reflect"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/node"
	"github.com/askbridge/askbridge/bridge/nodetest"
	"github.com/askbridge/askbridge/internal/i18n"
	"github.com/askbridge/askbridge/queue/bolt"
)

const grace = 10 * time.Minute

// world is nodes on one real store, on a simulated clock: time.Sleep takes no time in it.
type world struct {
	*testing.T
	store *faultyStore
}

// faultyStore fails writes, or loses notices, on request.
type faultyStore struct {
	bridge.Store
	full, deaf, losesReplies atomic.Bool
	puts                     atomic.Int32
	// beforePut, if set, runs ahead of the next write.
	beforePut atomic.Pointer[func()]
}

func (s *faultyStore) Put(ctx context.Context, c bridge.Change) error {
	if s.full.Load() {
		return bridge.ErrUnavailable
	}
	if f := s.beforePut.Swap(nil); f != nil {
		(*f)()
	}
	s.puts.Add(1)
	return s.Store.Put(ctx, c)
}

func (s *faultyStore) Watch(ctx context.Context, f func(bridge.Notice)) {
	s.Store.Watch(ctx, func(n bridge.Notice) {
		if !s.deaf.Load() {
			f(n)
		}
	})
}

func simulate(t *testing.T, test func(w world)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) { test(newWorld(t)) })
}

func newWorld(t *testing.T) world {
	store := must(bolt.Open(t.TempDir()))
	t.Cleanup(func() { _ = store.Close() })
	return world{t, &faultyStore{Store: store}}
}

type testNode struct {
	*nodetest.Node
	world
	stop func()
}

func (w world) node(routes ...bridge.Route) testNode {
	return w.nodeUnder(bridge.Policy{Timeout: 24 * time.Hour, Grace: grace}, routes...)
}

func (w world) nodeUnder(policy bridge.Policy, routes ...bridge.Route) testNode {
	service := nodetest.New(w.store, node.Options{Routes: routes, Translate: i18n.Translate, Policy: policy})
	ctx, cancel := context.WithCancel(w.Context())
	var wg sync.WaitGroup
	wg.Go(func() { service.Run(ctx) })
	stop := func() {
		cancel()
		wg.Wait()
	}
	w.Cleanup(stop)
	synctest.Wait()
	return testNode{service, w, stop}
}

// pass lets simulated time go by, and everything that it sets off finish.
func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (w world) equal(got, want any) {
	w.Helper()
	if !reflect.DeepEqual(got, want) {
		w.Fatalf("got %+v, want %+v", got, want)
	}
}

func request(session string) bridge.Request {
	return bridge.Request{
		Question: bridge.Question{Text: "Continue?"}, Attended: true,
		Asker: bridge.Asker{Credential: "agent", Session: session, Project: "shop", Host: "laptop", Dir: "/shop"},
	}
}

func caller(session string) bridge.Caller {
	return bridge.Caller{Credential: "agent", Session: session}
}

func (n testNode) ask(r bridge.Request) string { return must(n.Ask(n.Context(), r)).WaitID }

func (n testNode) wait(id string) bridge.Wait { return must(n.Get(n.Context(), id)) }

func (n testNode) answer(id string) {
	n.Helper()
	_, _, err := n.Answer(n.Context(), id, bridge.Answer{Text: "go"}, bridge.Actor{By: "Ann"})
	n.equal(err, nil)
	synctest.Wait()
}

// block starts a call, and returns once it is blocked.
func (n testNode) block(c bridge.Call) <-chan bridge.Result {
	c.ID, c.Block = bridge.NewID("call"), bridge.Forever
	result := make(chan bridge.Result, 1)
	go func() {
		r, _ := n.Result(n.Context(), c)
		result <- r
	}()
	synctest.Wait()
	return result
}

func (n testNode) peek(id string, c bridge.Caller) bridge.Result {
	return must(n.Result(n.Context(), bridge.Call{ID: bridge.NewID("call"), WaitID: id, Caller: c}))
}

func TestRepeatAttachesUntilTheAnswerIsCollected(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		id := n.ask(request("a"))
		w.equal(n.ask(request("a")), id)
		n.answer(id)
		w.equal(n.ask(request("a")), id)
		w.equal(n.peek(id, caller("a")).Answer, "go")

		again := n.ask(request("a"))
		w.equal(again == id, false)
		w.equal(n.wait(again).Open(), true)
		w.equal(n.peek(id, caller("a")).Answer, "go")
	})
}

func TestAnyDifferenceShownToThePersonIsANewQuestion(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		seen := map[string]bool{}
		for _, change := range []func(*bridge.Request){
			func(*bridge.Request) {},
			func(r *bridge.Request) { r.Asker.Session = "another" },
			func(r *bridge.Request) { r.Asker.Credential = "operator" },
			func(r *bridge.Request) { r.Asker.Branch = "fix" },
			func(r *bridge.Request) { r.Asker.Project = "blog" },
			func(r *bridge.Request) { r.Asker.Agent = "ci" },
			func(r *bridge.Request) { r.Question.Text += " " },
			func(r *bridge.Request) { r.Question.Context = "rm -rf" },
			func(r *bridge.Request) { r.Question.Header = "Deploy" },
			func(r *bridge.Request) { r.Question.Placeholder = "Why?" },
			func(r *bridge.Request) { r.Question.YesNo = true },
			func(r *bridge.Request) { r.Question.YesNo, r.Question.Recommended = true, []string{"yes"} },
			func(r *bridge.Request) { r.Question.Options = []string{"ab", "c"} },
			func(r *bridge.Request) { r.Question.Options = []string{"a", "bc"} },
			func(r *bridge.Request) { r.Question.Options, r.Question.Multiple = []string{"a", "bc"}, true },
		} {
			r := request("a")
			change(&r)
			if id := n.ask(r); seen[id] {
				w.Fatalf("%+v attached", r)
			} else {
				seen[id] = true
			}
		}
	})
}

func TestKeyIsSharedWithinItsCredentialAndProject(t *testing.T) {
	simulate(t, func(w world) {
		nodes := []testNode{w.node(), w.node()}
		keyed := func(session string) bridge.Request {
			r := request(session)
			r.Key = "deploy-7"
			return r
		}
		var ids [20]string
		var wg sync.WaitGroup
		for i := range ids {
			wg.Go(func() { ids[i] = nodes[i%2].ask(keyed(bridge.NewID("s"))) })
		}
		wg.Wait()
		n := nodes[0]
		w.equal(len(must(n.OpenWaits(w.Context()))), 1)

		other := keyed("b")
		other.Question.Text = "Delete it?"
		_, err := n.Ask(w.Context(), other)
		w.equal(err, bridge.ErrKeyInUse)
		other.Asker.Project = "blog"
		w.equal(n.ask(other) == ids[0], false)
	})
}

func TestAnotherKeyIsAnotherDecision(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		ask := func(session, key string) string {
			r := request(session)
			r.Key = key
			pass(time.Second)
			return n.ask(r)
		}
		first := ask("a", "build-1")
		w.equal(ask("a", ""), first)
		n.answer(first)
		second := ask("a", "build-2")
		w.equal([]any{n.wait(second).Open(), ask("a", "build-2")}, []any{true, second})
		n.Leave(caller("a"))
		third := ask("new", "build-3")
		w.equal(third == first || third == second, false)
	})
}

func TestCallCollectsAgainWhenItsReplacementIsCanceled(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		id := n.ask(request("a"))
		first := n.block(bridge.Call{WaitID: id, Caller: caller("a")})
		ctx, cancel := context.WithTimeout(w.Context(), time.Second)
		defer cancel()
		_, err := n.Await(ctx, bridge.Call{ID: "second", WaitID: id, Caller: caller("a"), Block: bridge.Forever})
		w.equal(err, context.DeadlineExceeded)
		n.answer(id)
		<-first
		w.equal(n.wait(id).Collected(), true)
	})
}

func TestOnlyTheAskerCollects(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		id, other := n.ask(request("a")), n.ask(bridge.Request{Question: bridge.Question{Text: "Other?"}, Asker: request("a").Asker})
		onlooker := n.block(bridge.Call{WaitID: id, Caller: caller("b")})
		n.answer(id)
		w.equal((<-onlooker).Answer, "go")
		n.peek(id, bridge.Caller{Credential: "viewer", Session: "a"})
		n.peek(id, caller(""))
		w.equal(n.wait(id).Collected(), false)
		w.equal(n.peek(other, caller("a")).Uncollected, []string{id})

		_, err := n.Result(w.Context(), bridge.Call{WaitID: id, Caller: bridge.Caller{Credential: "stranger", Confined: true}})
		w.equal(err, bridge.ErrNotFound)
		n.peek(id, caller("a"))
		w.equal(n.wait(id).Collected(), true)
	})
}

func TestBlockedCallCollectsInTheAnswersOwnCommit(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		id := n.ask(request("a"))
		result := n.block(bridge.Call{WaitID: id, Caller: caller("a")})
		n.peek(id, caller("a"))
		before := w.store.puts.Load()
		n.answer(id)
		w.equal((<-result).Status, bridge.Answered)
		w.equal(n.wait(id).Collected(), true)
		w.equal(w.store.puts.Load()-before, int32(1))
	})
}

func TestCallThatNobodyHearsLeavesTheAnswerUncollected(t *testing.T) {
	for name, forsake := range map[string]func(n testNode, id string){
		"replaced by a repeat": func(n testNode, id string) {
			n.block(bridge.Call{WaitID: id, Caller: caller("a")})
			n.world.node().ask(request("a"))
			n.answer(id)
		},
		"past its client's limit": func(n testNode, id string) {
			n.block(bridge.Call{WaitID: id, Caller: caller("a"), GivesUp: time.Now().Add(time.Minute)})
			pass(time.Minute)
			n.answer(id)
		},
		"its write failed": func(n testNode, id string) {
			n.answer(id)
			call := bridge.Call{ID: "call", WaitID: id, Caller: caller("a")}
			n.equal(must(n.Await(n.Context(), call)).Collected(), true)
			n.equal(n.Abandon(n.Context(), call), nil)
		},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w world) {
				n := w.node()
				id := n.ask(request("a"))
				forsake(n, id)
				w.equal(n.wait(id).Collected(), false)
				w.equal(n.ask(request("a")), id)
			})
		})
	}
}

func TestAnswerThatCameAfterTheClientGaveUpIsHeardBeforeItsNextQuestion(t *testing.T) {
	simulate(t, func(w world) {
		n, r := w.node(), request("a")
		r.Overtime = true
		id := n.ask(r)
		n.block(bridge.Call{WaitID: id, Caller: caller("a"), GivesUp: time.Now().Add(time.Minute)})
		pass(time.Minute)
		n.answer(id)
		r.Question.Text = "In other words?"
		w.equal(n.ask(r), id)
	})
}

func TestLostNoticeOnlyDelaysAnAnswer(t *testing.T) {
	simulate(t, func(w world) {
		here, there := w.node(), w.node()
		id := here.ask(request("a"))
		result := here.block(bridge.Call{WaitID: id, Caller: caller("a")})
		w.store.deaf.Store(true)
		there.answer(id)
		w.equal(len(result), 0)
		pass(10 * time.Second)
		w.equal(len(result), 1)
	})
}

func TestNothingIsConfirmedThatWasNotStored(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		id := n.ask(request("a"))
		result := n.block(bridge.Call{WaitID: id, Caller: caller("a")})
		w.store.full.Store(true)
		_, askErr := n.Ask(w.Context(), request("b"))
		_, _, answerErr := n.Answer(w.Context(), id, bridge.Answer{Text: "lost"}, bridge.Actor{})
		w.equal(errors.Is(askErr, bridge.ErrUnavailable) && errors.Is(answerErr, bridge.ErrUnavailable), true)
		pass(time.Minute)
		w.equal(len(result), 0)

		w.store.full.Store(false)
		n.answer(id)
		w.equal((<-result).Answer, "go")
	})
}

func TestDrainEndsCallsAndKeepsWaits(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		id := n.ask(request("a"))
		result := n.block(bridge.Call{WaitID: id, Caller: caller("a")})
		n.Drain()
		w.equal((<-result).Status, bridge.Pending)
		n.Leave(caller("a"))
		pass(time.Minute)
		w.equal(n.wait(id).Gone(), false)
	})
}

func TestLimitsRefuseNewQuestionsButNotRepeats(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		n.SetPolicy(bridge.Policy{Grace: grace, OpenWaits: 2, OpenWaitsPerSession: 1})
		first := n.ask(request("a"))
		other := request("a")
		other.Question.Text = "Other?"
		_, err := n.Ask(w.Context(), other)
		w.equal(err, &bridge.BusyError{Scope: bridge.ScopeSession, Limit: 1, WaitIDs: []string{first}})
		pass(time.Second)
		second := n.ask(request("b"))
		_, err = n.Ask(w.Context(), request("c"))
		w.equal(err, &bridge.BusyError{Scope: bridge.ScopeGlobal, Limit: 2, WaitIDs: []string{first, second}})
		w.equal(n.ask(request("a")), first)
	})
}

func TestRetentionDeletesOnlyWhatHasClosed(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		n.SetPolicy(bridge.Policy{Grace: grace, Retention: 10 * time.Minute})
		unattended := request("b")
		unattended.Attended = false
		closed, open := n.ask(request("a")), n.ask(unattended)
		n.answer(closed)
		pass(9 * time.Minute)
		w.equal(n.wait(closed).Message(), "go")
		pass(3 * time.Minute)
		_, err := n.Get(w.Context(), closed)
		w.equal(err, bridge.ErrNotFound)
		w.equal(n.wait(open).Open(), true)
		for entry, err := range n.Entries(w.Context()) {
			w.Errorf("the log still has %+v, %v", entry, err)
		}
	})
}

func TestLinkGivesOneRightToOneWait(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		mine, other := n.wait(n.ask(request("a"))), n.wait(n.ask(request("b")))
		for _, link := range []bridge.Link{{Channel: "phone"}, {Channel: "team", ReadOnly: true}} {
			token := mine.Token(link)
			opened, right, err := w.node().OpenLink(w.Context(), token)
			w.equal([]any{opened.ID, right, err}, []any{mine.ID, link, nil})
			for _, forged := range []string{other.ID + token[len(mine.ID):], token[:len(token)-1], mine.ID, ""} {
				_, _, err = n.OpenLink(w.Context(), forged)
				w.equal(err, bridge.ErrNotFound)
			}
		}
	})
}
