package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/queue/storetest"
	"github.com/askbridge/askbridge/web/client"
)

// agentOf has an MCP client say something, and returns the agent that the server lists for it.
func agentOf(h *harness.Home, a *harness.Agent, words string) client.Agent {
	h.T.Helper()
	a.Call("notify_human", harness.Args{"message": words})
	agents, err := h.Client().Agents(h.T.Context())
	harness.Must(h.T, err)
	i := slices.IndexFunc(agents, func(a client.Agent) bool { return a.LastMessage == words })
	if i < 0 {
		h.T.Fatalf("no agent said %q: %+v", words, agents)
	}
	return agents[i]
}

func awaitMessages(h *harness.Home, agent client.Agent, states ...string) {
	h.T.Helper()
	harness.Eventually(h.T, "the messages to be "+strings.Join(states, ", "), func() bool {
		messages, err := h.Client().Messages(h.T.Context(), agent.ID)
		return err == nil && slices.EqualFunc(messages, states, func(m client.Message, state string) bool { return m.State == state })
	})
}

func TestMessageReachesOnlyItsAgentOnceAndEndsABlockedCall(t *testing.T) {
	harness.EachWay(t, func(t *testing.T, h *harness.Home, transport harness.Transport) {
		h.Serve()
		own, other := h.Agent(transport), h.Agent(transport)
		agent, neighbour := agentOf(h, own, "First"), agentOf(h, other, "Second")
		storetest.Equal(t, agent.Name == neighbour.Name, false)

		call := own.Ask(harness.Args{"question": "Drop the table?", "yes_no": true})
		wait := h.AwaitOpen(1)[0]
		storetest.Equal(t, wait.Agent, client.AgentRef{ID: agent.ID, Name: agent.Name})
		const words = "yes\n<b>but</b> use the other 数据库 "
		harness.Contains(t, h.Run(0, "tell", agent.Name, words).Stderr.String(), "Queued for "+agent.Name)
		storetest.Equal(t, len(other.Call("notify_human", harness.Args{"message": "Anything?"}).Messages), 0)

		r := call.Result()
		storetest.Equal(t, []any{r.Status, r.Approved == nil, len(r.Messages)}, []any{"pending", true, 1})
		storetest.Equal(t, []any{r.Messages[0].Text, r.Messages[0].Via, r.Messages[0].At.IsZero()}, []any{words, "cli", false})
		awaitMessages(h, agent, client.Delivered)

		h.Respond(wait.ID, "no")
		r = own.Call("resume_wait", harness.Args{"wait_id": wait.ID})
		storetest.Equal(t, []any{r.Status, r.AnsweredAt.IsZero(), len(r.Messages)}, []any{"answered", false, 0})

		h.Run(0, "interrupt", agent.ID)
		r = own.Call("notify_human", harness.Args{"message": "Going on"})
		storetest.Equal(t, r.Messages[0].Interrupt, true)
		harness.Contains(t, r.Next, "Take no further step")
	})
}

func TestStandInKeepsItsTextAndGetsAMessageInABlockOfItsOwn(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Serve()
	a := h.Agent(harness.Stdio)
	agent := agentOf(h, a, "Hello")
	call := a.Start("request_user_input", harness.Args{"projectName": "shop", "message": "Which?"})
	wait := h.AwaitOpen(1)[0]
	h.Run(0, "tell", agent.Name, "Hurry")
	h.Respond(wait.ID, "Redis")
	r := call.Result()
	storetest.Equal(t, []any{r.Text, len(r.Raw.Content)}, []any{"User replied: Redis", 2})
	block := r.Raw.Content[1].(*sdk.TextContent).Text
	storetest.Equal(t, strings.HasPrefix(block, "[A message from your user") && strings.HasSuffix(block, "]\nHurry"), true)
}

func TestMessagesSurviveAKilledServerAndAKilledAgentGoes(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Env = append(h.Env, "ASKBRIDGE_URL="+h.URL)
	server := h.Serve()
	a := h.Agent(harness.Stdio)
	agent := agentOf(h, a, "Hello")
	h.Run(0, "tell", agent.Name, "One")
	h.Run(0, "tell", agent.Name, "Two")
	server.Kill()
	h.Serve()
	got := a.Call("notify_human", harness.Args{"message": "Back"}).Messages
	storetest.Equal(t, []any{len(got), got[0].Text, got[1].Text}, []any{2, "One", "Two"})
	awaitMessages(h, agent, client.Delivered, client.Delivered)

	a = h.Agent(harness.Stdio)
	agent = agentOf(h, a, "Doomed")
	h.Run(0, "tell", agent.Name, "Three")
	a.Process.Kill()
	awaitMessages(h, agent, client.Undeliverable)
	harness.Contains(t, h.Run(1, "tell", agent.Name, "Four").Stderr.String(), "Not delivered to "+agent.Name+": the agent has gone.")
	harness.Contains(t, h.Run(0, "messages", agent.Name).Stdout.String(), "undeliverable: the agent has gone  Three")
}

func TestCommandsListAgentsAndHistoryAndNeverGuessAnAgent(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Serve()
	first, second := agentOf(h, h.Agent(harness.HTTP), "First"), agentOf(h, h.Agent(harness.HTTP), "Second\x1b[2J")
	harness.Contains(t, h.Run(2, "tell", "test-agent", "Hi").Stderr.String(), "give more of the name")
	harness.Contains(t, h.Run(2, "tell", "nobody", "Hi").Stderr.String(), "`askbridge agents` lists them")
	harness.Contains(t, h.Run(2, "tell", "", "Hi").Stderr.String(), "name the agent")
	harness.Contains(t, h.Run(2, "tell", first.Name, " ").Stderr.String(), "message must not be blank")
	harness.Contains(t, h.Run(2, "rename", first.Name, second.Name).Stderr.String(), "another agent's")
	h.Run(0, "rename", first.Name, "Ledger")
	h.Run(0, "tell", "edge", "Hi")

	table := h.Run(0, "agents").Stdout.String()
	harness.Contains(t, table, "connected")
	storetest.Equal(t, strings.ContainsAny(table, "\x1b"), false)
	var listed []client.Agent
	harness.Must(t, json.Unmarshal([]byte(h.Run(0, "agents", "--json").Stdout.String()), &listed))
	storetest.Equal(t, []any{len(listed), listed[0].Name, listed[0].Queued, listed[1].Queued}, []any{2, "Ledger", 1, 0})

	w, _, err := h.Client().Create(t.Context(), client.Question{
		Prompt: client.Prompt{Question: "Allow Bash?", Context: "```sh\nmake clean\n```", YesNo: true, Permission: true}, Origin: client.Origin{Conversation: "c"},
	})
	harness.Must(t, err)
	harness.Contains(t, h.Run(0, "list").Stdout.String(), "Allow Bash? make clean")
	h.Respond(w.ID, "Use Redis")
	h.Respond(h.Create(client.Prompt{Question: "Unrelated?"}).ID, "Quite")
	_, err = h.Client().Tell(t.Context(), w.Agent.ID, client.NewMessage{Message: "Use old Postgres", About: w.ID, Correction: true})
	harness.Must(t, err)
	history := h.Run(0, "history", "old", "postgres").Stdout.String()
	harness.Contains(t, history, "(no) Use Redis")
	harness.Contains(t, history, "(correction) Use old Postgres")
	storetest.Equal(t, strings.Contains(history, "Unrelated"), false)
	harness.Contains(t, h.Run(0, "history", "-n", "1").Stderr.String(), "the newest 1 of 2")
}

func TestAgentsAndMessagesMoveWithAnExport(t *testing.T) {
	t.Parallel()
	from, to, ctx := harness.NewHome(t), harness.NewHome(t), t.Context()
	from.Serve()
	to.Serve()
	origin := client.Origin{Conversation: "c"}
	agent, err := from.Client().Report(ctx, client.Report{Origin: origin, State: client.Idle, Task: "Tidy up"})
	harness.Must(t, err)
	first, err := from.Client().Tell(ctx, agent.ID, client.NewMessage{Message: "One"})
	harness.Must(t, err)
	harness.Must(t, from.Client().Settle(ctx, client.Outcome{Origin: origin, State: client.Delivered, IDs: []string{first.ID}}))
	from.Run(0, "tell", agent.Name, "Two")

	for _, want := range []client.Tally{{Added: 1}, {Existing: 1}} {
		export, err := from.Client().Export(ctx, client.ExportOptions{Since: time.Unix(1, 0)})
		harness.Must(t, err)
		report, err := to.Client().Import(ctx, export)
		harness.Must(t, err)
		storetest.Equal(t, []any{report.Agents, report.Unread}, []any{want, 0})
	}
	moved, err := to.Client().Agents(ctx)
	harness.Must(t, err)
	agent.Queued = 1
	storetest.Equal(t, moved, []client.Agent{agent})
	awaitMessages(to, agent, client.Delivered, client.Queued)
	taken, err := to.Client().Take(ctx, client.Take{Origin: origin, Claim: "a"})
	harness.Must(t, err)
	storetest.Equal(t, []any{len(taken), taken[0].Text, taken[0].Repeated}, []any{1, "Two", true})
}
