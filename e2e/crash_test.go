package e2e

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/queue/queuetest"
	"github.com/askbridge/askbridge/web/client"
)

func TestKillLosesNoWaitAndOldButtonsStillWork(t *testing.T) {
	harness.EachStore(t, func(t *testing.T, h *harness.Home) {
		tg := withTelegram(h)
		// With an address given, the stdio process leaves starting the server to this test.
		h.Env = append(h.Env, "ASKBRIDGE_URL="+h.URL)
		server := h.Serve()
		h.Respond(h.Create(client.Prompt{Question: "Earlier"}).ID, "in the history")
		for i := range 98 {
			// From one agent these would be a loop, whose cards are spaced out.
			_, _, err := h.Client().Create(t.Context(), client.Question{
				Prompt: client.Prompt{Question: fmt.Sprint("Question ", i)}, Origin: client.Origin{AgentName: fmt.Sprint("agent ", i)},
			})
			harness.Must(t, err)
		}
		overHTTP := harness.Connection{Transport: harness.HTTP, Query: "session=editor"}
		httpQuestion := harness.Args{"question": "Over HTTP?", "yes_no": true}
		h.Connect(overHTTP).Ask(httpQuestion)
		blocked := h.Connect(harness.Connection{Transport: harness.Stdio, Flags: []string{"--call-limit", "5m"}}).
			Ask(harness.Args{"question": "Over stdio?", "yes_no": true})
		before := h.AwaitOpen(100)
		oldCard, oldHTTPCard := tg.WaitText("Over stdio?"), tg.WaitText("Over HTTP?")
		awaitDelivered(h)
		cards := len(tg.Messages())

		server.Kill()
		tap := tg.Tap(ada, oldCard, "Yes")
		h.Serve()
		tap.Answer()
		blocked.Answered("yes")
		equal(t, settled(tg, "Over stdio?", "received by the agent").ID, oldCard.ID)
		harness.Contains(t, tg.Tap(ada, oldCard, "No").Answer(), "Ada")

		tg.Tap(ada, oldHTTPCard, "No").Answer()
		h.Connect(overHTTP).Ask(httpQuestion).Answered("no")
		for i, w := range h.AwaitOpen(98) {
			equal(t, []string{w.ID, w.Question}, []string{before[i].ID, before[i].Question})
		}
		awaitDelivered(h)
		equal(t, len(tg.Messages()), cards)
		harness.Contains(t, h.Expect(200, "GET /api/history?q=HISTORY", "").Body, `"total":1`, "Earlier")
		equal[any](t, h.Expect(200, "GET /api/events?type=wait_created", "").JSON["total"], 101.0)
	})
}

// awaitDelivered returns once every channel's receipts are stored.
func awaitDelivered(h *harness.Home) {
	harness.Eventually(h.T, "the channels to catch up", func() bool {
		channels, err := h.Client().Channels(h.T.Context())
		queued := 0
		for _, c := range channels {
			queued += c.Queued
		}
		return err == nil && queued == 0
	})
}

func TestStdioClientsShareOneServerAndBringItBack(t *testing.T) {
	harness.EachStore(t, func(t *testing.T, h *harness.Home) {
		tg := withTelegram(h)
		var agents [4]*harness.Agent
		var wg sync.WaitGroup
		for i := range agents {
			wg.Go(func() {
				agents[i] = h.Connect(harness.Connection{Transport: harness.Stdio, Flags: []string{"--call-limit", "5m"}})
			})
		}
		wg.Wait()
		var calls []*harness.Call
		for i, agent := range agents {
			calls = append(calls, agent.Ask(harness.Args{"question": fmt.Sprint("Agent ", i)}))
		}
		waits := h.AwaitOpen(len(agents))
		equal(t, []string{waits[0].Project, waits[0].Branch, waits[0].Client}, []string{"shop", "main", "test-agent"})
		tg.WaitIdle()
		awaitDelivered(h)
		equal(t, strings.Count(h.ServerLog(), "askbridge is ready"), 1)
		equal(t, tg.Polling().Conflicts, 0)

		server, err := h.Client().Server(t.Context())
		harness.Must(t, err)
		process, err := os.FindProcess(server.PID)
		harness.Must(t, errors.Join(err, process.Kill()))
		for i, call := range calls {
			tg.Reply(ada, tg.WaitText(fmt.Sprint("Agent ", i)), fmt.Sprint("answer ", i))
			call.Answered(fmt.Sprint("answer ", i))
		}
		equal(t, strings.Count(h.ServerLog(), "askbridge is ready"), 2)
		for _, agent := range agents {
			agent.Process.Kill()
		}
	})
}

func TestShutdownReturnsHTTPCallsAndKeepsTheirWaits(t *testing.T) {
	harness.EachStore(t, func(t *testing.T, h *harness.Home) {
		h.Env = append(h.Env, "ASKBRIDGE_URL="+h.URL)
		server := h.Serve()
		agent := h.Connect(harness.Connection{Transport: harness.HTTP, Query: "session=a&call_limit=5m"})
		call, command := agent.Ask(harness.Args{"question": "MCP"}), h.Start("ask", "Command")
		rest := make(chan harness.Reply, 1)
		go func() { rest <- h.Request("POST /api/waits/create-and-wait", `{"context": "REST", "sessionId": "r"}`) }()
		waits := h.AwaitOpen(3)

		h.Run(0, "stop")
		server.Exits(0)
		pending := call.Result()
		equal(t, pending.Status, "pending")
		harness.Contains(t, harness.Await(t, "the REST call", rest).Body, `"resolution":"interrupted"`, `"reason":"shutdown"`)

		h.Serve()
		for _, w := range waits {
			h.Respond(w.ID, "after "+w.Question+w.Context)
		}
		equal(t, command.Exits(0).Stdout.String(), "after Command\n")
		agent.Start("resume_wait", harness.Args{"wait_id": pending.WaitID}).Answered("after MCP")
		equal[any](t, h.Expect(200, "POST /api/waits/create-and-wait", `{"context": "REST", "sessionId": "r"}`).JSON["message"], "after REST")
	})
}

func TestCardSaysWhenItsAgentHasGone(t *testing.T) {
	harness.EachStore(t, func(t *testing.T, h *harness.Home) {
		tg := withTelegram(h)
		h.Serve()
		question := harness.Args{"question": "Orphan?", "yes_no": true}
		dying := h.Agent(harness.Stdio)
		dying.Ask(question)
		tg.WaitText("Orphan?")
		harness.Must(t, dying.Stdin.Close())
		dying.Process.Exits(0)
		card := tg.WaitText("Orphan?", "The agent has gone")

		call := h.Agent(harness.Stdio).Ask(question)
		tg.WaitMessage(func(m telegramtest.Message) bool { return m.ID == card.ID && !strings.Contains(m.Text, "has gone") })
		tg.Tap(ada, card, "Yes").Answer()
		call.Answered("yes")

		// Nothing can resume a call that had no session and no key, or one whose session was closed.
		sessionless := h.Connect(harness.Connection{Transport: harness.HTTP, Query: "tools=ask"}).Ask(harness.Args{"question": "Sessionless?"})
		tg.WaitText("Sessionless?")
		sessionless.GiveUp()
		tg.WaitText("Sessionless?", "The agent has gone")
		closing := h.Connect(harness.Connection{Transport: harness.OlderHTTP, Query: "call_limit=1ms"})
		closing.Ask(harness.Args{"question": "Closed?"}).Result()
		harness.Must(t, closing.Close())
		tg.WaitText("Closed?", "The agent has gone")
		equal(t, len(tg.Messages()), 3)
	})
}

func TestWaitOfAKilledAgentIsInterruptedAfterTheGrace(t *testing.T) {
	harness.EachStore(t, func(t *testing.T, h *harness.Home) {
		tg := withTelegram(h, "[waits]", "grace = '200ms'")
		h.Serve()
		agent := h.Agent(harness.Stdio)
		agent.Ask(harness.Args{"question": "Anyone?"})
		tg.WaitText("Anyone?")
		agent.Process.Kill()
		settled(tg, "Anyone?", "Interrupted")
		harness.Contains(t, h.Expect(200, "GET /api/history", "").Body, `"interruptReason":"session-closed"`)
	})
}

func TestRedisOutageIsRefusedAndRiddenOut(t *testing.T) {
	t.Parallel()
	h := harness.NewRedisHome(t, queuetest.StartRedis(t))
	tg := withTelegram(h)
	h.Serve()
	agent := h.Connect(harness.Connection{Transport: harness.Stdio, Flags: []string{"--call-limit", "5m"}})
	call := agent.Ask(harness.Args{"question": "Before?", "yes_no": true})
	id, card := h.AwaitOpen(1)[0].ID, tg.WaitText("Before?")
	awaitDelivered(h)

	h.Redis.Stop()
	refused := agent.Ask(harness.Args{"question": "During?"}).Result()
	equal(t, refused.Raw.IsError, true)
	harness.Contains(t, refused.Text, "not known whether", "not approval", "check that Redis is running")
	harness.Contains(t, h.Run(2, "answer", id, "no").Stderr.String(), "check that Redis is running")
	h.Expect(503, "GET /healthz", "")
	harness.Contains(t, harness.NewRedisHome(t, h.Redis).Run(2, "serve").Stderr.String(), "redis_url")
	tg.Reply(ada, card, "yes")

	h.Redis.Start()
	call.Answered("yes")
	h.AwaitOpen(0)
}

func TestAnotherUsersServerIsNotTakenForOurs(t *testing.T) {
	t.Parallel()
	theirs, ours := harness.NewHome(t), harness.NewHome(t)
	theirs.Serve()
	ours.URL = theirs.URL
	harness.Contains(t, ours.Run(2, "ask", "Private?").Stderr.String(), "has another store", "ASKBRIDGE_URL")
	theirs.AwaitOpen(0)
}

func TestPortHeldByAStrangerIsNamed(t *testing.T) {
	harness.EachStore(t, func(t *testing.T, h *harness.Home) {
		address := strings.TrimPrefix(h.URL, "http://")
		listener, err := net.Listen("tcp", address)
		harness.Must(t, err)
		stranger := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "" {
				t.Error("the key was sent to a stranger")
			}
			fmt.Fprint(w, `{"ok": true, "name": "something else"}`)
		})}
		go func() { _ = stranger.Serve(listener) }()
		defer stranger.Close()
		h.Configure("api_key = 'the operator key of this test'")

		agent := h.Agent(harness.Stdio)
		agent.Process.Stderr.Await("no server yet")
		for _, said := range []string{
			h.Run(2, "serve").Stderr.String(),
			h.Run(2, "ask", "Anyone?").Stderr.String(),
			agent.Ask(harness.Args{"question": "Anyone?"}).Result().Text,
		} {
			harness.Contains(t, said, address, "listen in the config")
		}
	})
}
