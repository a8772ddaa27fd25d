package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

const (
	permissionEvent = `{"session_id": "s", "hook_event_name": "PermissionRequest", "tool_name": "Bash", "tool_input": {"command": "rm -rf build\u202e"}}`
	stopEvent       = `{"session_id": "s", "hook_event_name": "Stop", "stop_hook_active": false, "last_assistant_message": "All **done**."}`
	questions       = `[{"question":"Which store?","header":"Store","options":[{"label":"Redis","description":"Shared"},{"label":"File"}],"multiSelect":false},` +
		`{"question":"Which checks?","options":[{"label":"Lint"},{"label":"Test"}],"multiSelect":true}]`
	questionEvent = `{"hook_event_name": "PreToolUse", "tool_name": "AskUserQuestion", "tool_use_id": "t", "tool_input": {"questions": ` + questions + `}}`
)

// hookEvents is each event that takes a person, with an agent that sends it.
func hookEvents() [][2]string {
	return [][2]string{{"claude", permissionEvent}, {"codex", permissionEvent}, {"claude", questionEvent}, {"claude", stopEvent}, {"codex", stopEvent}}
}

func startHook(h *harness.Home, agent, event string, flags ...string) *harness.Process {
	cmd := h.Command(append([]string{"hook", agent}, flags...)...)
	cmd.Stdin = strings.NewReader(event)
	return harness.Launch(h.T, cmd)
}

func decision(p *harness.Process) string { return strings.TrimSpace(p.Exits(0).Stdout.String()) }

func TestHooksPrintWhatThePersonDecided(t *testing.T) {
	harness.EachStore(t, func(t *testing.T, h *harness.Home) {
		h.Serve()
		equal(t, h.Run(0, "away", "on").Stdout.String(), "on\n")
		reply := func(r client.Reply) client.Wait {
			w := h.AwaitOpen(1)[0]
			harness.Must(t, h.Client().Respond(t.Context(), w.ID, r))
			return w
		}
		permission := func(decision string) string {
			return `{"hookSpecificOutput":{"decision":` + decision + `,"hookEventName":"PermissionRequest"}}`
		}
		for _, agent := range []string{"claude", "codex"} {
			for _, tc := range []struct {
				event       string
				reply       client.Reply
				shown, want string
			}{
				{permissionEvent, client.Reply{Options: []string{"Yes"}}, "rm -rf build⟨U+202E⟩", permission(`{"behavior":"allow"}`)},
				{permissionEvent, client.Reply{Options: []string{"No"}}, "", permission(`{"behavior":"deny","message":"The user denied this."}`)},
				{permissionEvent, client.Reply{Message: "yes, but use make clean"}, "", permission(`{"behavior":"deny","message":"yes, but use make clean"}`)},
				{stopEvent, client.Reply{Message: "Now the docs"}, "All **done**.", `{"decision":"block","reason":"Now the docs"}`},
				{stopEvent, client.Reply{Options: []string{"Let it stop"}}, "", ""},
			} {
				hook := startHook(h, agent, tc.event)
				harness.Contains(t, reply(tc.reply).Context, tc.shown)
				equal(t, decision(hook), tc.want)
			}
		}

		hook := startHook(h, "claude", questionEvent)
		form := reply(client.Reply{Answers: []client.FormReply{{Message: "Postgres"}, {Options: []string{"Lint", "Test"}}}})
		equal(t, form.Questions[0].Options[0], client.Option{Label: "Redis", Description: "Shared"})
		equal(t, decision(hook), `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow","updatedInput":`+
			`{"answers":{"Which checks?":"Lint, Test","Which store?":"Postgres"},"questions":`+questions+`}}}`)
	})
}

func TestHooksNeverFailOpen(t *testing.T) {
	harness.EachStore(t, func(t *testing.T, h *harness.Home) {
		h.Env = append(h.Env, "ASKBRIDGE_URL="+h.URL)
		startAll := func(flags ...string) (hooks []*harness.Process) {
			for _, e := range hookEvents() {
				hooks = append(hooks, startHook(h, e[0], e[1], flags...))
			}
			return hooks
		}
		undecided := func(why string, hooks ...*harness.Process) {
			t.Helper()
			for _, hook := range hooks {
				equal(t, decision(hook), "")
				harness.Contains(t, hook.Stderr.String(), why)
			}
		}
		undecided("cannot reach askbridge", startAll()...)

		server := h.Serve()
		undecided("", startAll()...)
		equal[any](t, h.Expect(200, "GET /api/events?type=wait_created", "").JSON["total"], 0.0)

		h.Run(0, "away", "on")
		undecided("no decision", startAll("--timeout", "1s")...)
		undecided("not a hook's event", startHook(h, "claude", "{"))
		undecided("", startHook(h, "claude", `{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {}}`))
		startHook(h, "cursor", stopEvent).Exits(1)

		hooks := startAll()
		h.AwaitOpen(len(hooks))
		h.Run(0, "away", "off")
		undecided("", hooks...)
		h.AwaitOpen(0)

		h.Run(0, "away", "on")
		hooks = startAll()
		h.AwaitOpen(len(hooks))
		server.Kill()
		undecided("no decision", hooks...)
	})
}

func TestAllowIsOfferedOnlyWhereTheWholeCommandCanBeRead(t *testing.T) {
	harness.EachStore(t, func(t *testing.T, h *harness.Home) {
		tg := withTelegram(h)
		h.Serve()
		tg.Say(ada, "/away on")
		harness.Eventually(t, "away to be on", func() bool { return h.Request("GET /api/away", "").JSON["away"] == true })

		hook := startHook(h, "claude-code", permissionEvent) // Its name in setup, which hook takes too.
		tg.Tap(ada, tg.WaitText("rm -rf build⟨U+202E⟩"), "Allow")
		harness.Contains(t, decision(hook), `"behavior":"allow"`)

		command := strings.Repeat("echo harmless\n", 12_000) + "rm -rf /srv/data"
		event, _ := json.Marshal(harness.Args{"hook_event_name": "PermissionRequest", "tool_name": "Bash", "tool_input": harness.Args{"command": command}})
		hook = startHook(h, "claude", string(event))
		card := tg.WaitMessage(func(m telegramtest.Message) bool {
			return strings.Contains(m.Text, "echo harmless") && len(m.Buttons()) > 0
		})
		awaitDelivered(h)
		equal(t, slices.ContainsFunc(card.Buttons(), func(label string) bool { return strings.Contains(label, "Allow") }), false)
		tg.Reply(ada, card, "yes")
		tg.WaitText("does not show all")

		w := h.AwaitOpen(1)[0]
		harness.Contains(t, w.Context, command)
		h.Respond(w.ID, "yes")
		harness.Contains(t, decision(hook), `"behavior":"allow"`)
	})
}
