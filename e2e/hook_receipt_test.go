package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

const (
	toolRanEvent     = `{"session_id": "s", "hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "rm -rf build\u202e", "timeout": 5}}`
	interruptedEvent = `{"session_id": "s", "hook_event_name": "Interrupt"}`
)

// awayHome is a server with a phone, whose owner is away.
func awayHome(t *testing.T) (*harness.Home, *telegramtest.Server) {
	t.Parallel()
	h := harness.NewHome(t)
	tg := withTelegram(h)
	h.Serve()
	h.Run(0, "away", "on")
	return h, tg
}

// closedWait returns a wait from the history.
func closedWait(h *harness.Home, id string) client.Wait {
	h.T.Helper()
	var reply struct{ History []client.Wait }
	harness.Must(h.T, h.Client().Do(h.T.Context(), "GET", "/api/history", nil, &reply))
	for _, w := range reply.History {
		if w.ID == id {
			return w
		}
	}
	h.T.Fatalf("%s is not in the history: %+v", id, reply)
	return client.Wait{}
}

func TestANoteWithAllowIsDeliveredOrThePersonIsTold(t *testing.T) {
	h, tg := awayHome(t)
	allowWithNote := func(flags ...string) (id string) {
		hook := startHook(h, "codex", permissionEvent, flags...)
		id = h.AwaitOpen(1)[0].ID
		harness.Must(t, h.Client().Respond(t.Context(), id, client.Reply{Options: []string{"Yes"}, Message: "Then rebuild"}))
		harness.Contains(t, decision(hook), `{"behavior":"allow"}`)
		equal(t, closedWait(h, id).CollectedAt, 0)
		return id
	}

	id := allowWithNote("--follow")
	equal(t, closedWait(h, id).StoppedWaiting, false) // The hook holds the note, and has not given up.
	equal(t, decision(startHook(h, "codex", strings.Replace(toolRanEvent, `"s"`, `"another"`, 1), "--follow")), "")
	equal(t, decision(startHook(h, "codex", toolRanEvent, "--follow")),
		`{"hookSpecificOutput":{"additionalContext":"The user allowed this, and added: Then rebuild","hookEventName":"PostToolUse"}}`)
	harness.Eventually(t, "the note to be received", func() bool { return closedWait(h, id).CollectedAt > 0 })
	equal(t, decision(startHook(h, "codex", toolRanEvent, "--follow")), "")

	id = allowWithNote("--follow")
	equal(t, decision(startHook(h, "codex", interruptedEvent, "--follow")), "")
	tg.WaitText("not what you sent with it", "its turn ended")
	equal(t, closedWait(h, id).CollectedAt, 0)

	allowWithNote()
	tg.WaitText("not what you sent with it", "setup client codex --hooks")
}

func TestAPhotoWithDenyIsSavedWhereTheAgentCanReadIt(t *testing.T) {
	h, tg := awayHome(t)
	var photo bytes.Buffer
	harness.Must(t, png.Encode(&photo, image.NewGray(image.Rect(0, 0, 4, 4))))
	hook := startHook(h, "claude", permissionEvent)
	id, card := h.AwaitOpen(1)[0].ID, tg.WaitText("rm -rf build")
	tg.Send(telegramtest.Post{From: ada, ReplyTo: &card, Text: "See this", Photo: photo.Bytes()})
	said := decision(hook)
	harness.Contains(t, said, `"behavior":"deny"`, "See this", "Read it at ")
	saved, err := os.ReadFile(regexp.MustCompile(`Read it at ([^"]+)`).FindStringSubmatch(said)[1])
	harness.Must(t, err)
	equal(t, saved, photo.Bytes())
	harness.Eventually(t, "the Deny to be received", func() bool { return closedWait(h, id).CollectedAt > 0 })
}

func TestAnAnswerThatAHookCannotHandOverIsNotReceived(t *testing.T) {
	h, tg := awayHome(t)
	t.Run("the agent has stopped listening", func(t *testing.T) {
		reader, writer, err := os.Pipe()
		harness.Must(t, err)
		cmd := h.Command("hook", "claude")
		cmd.Stdin, cmd.Stdout = strings.NewReader(permissionEvent), writer
		harness.Must(t, cmd.Start())
		id := h.AwaitOpen(1)[0].ID
		harness.Must(t, reader.Close())
		h.Respond(id, "yes")
		harness.Must(t, cmd.Wait())
		tg.WaitText("did not reach the agent", "pipe")
		tg.WaitText("rm -rf build", "saved, but the agent stopped waiting")
		equal(t, closedWait(h, id).CollectedAt, 0)
	})
	t.Run("opencode refuses it", func(t *testing.T) {
		cmd := h.Command("hook", "opencode", "--follow")
		stdin, err := cmd.StdinPipe()
		harness.Must(t, err)
		hook := harness.Launch(t, cmd)
		_, err = io.WriteString(stdin, `{"type": "session.idle", "properties": {"sessionID": "s"}, "lastMessage": "Done"}`)
		harness.Must(t, err)
		id := h.AwaitOpen(1)[0].ID
		h.Respond(id, "Go on")
		hook.Stdout.Await(`{"say":"Go on"}`)
		_, err = io.WriteString(stdin, `{"error": "no such session"}`)
		harness.Must(t, err)
		hook.Exits(0)
		tg.WaitText("did not reach the agent", "no such session")
		equal(t, closedWait(h, id).CollectedAt, 0)
	})
}

func TestAPromptFollowsAwayUntilItIsAnsweredAtTheDesk(t *testing.T) {
	h, tg := awayHome(t)
	h.Env = append(h.Env, "CLAUDE_CODE_SESSION_ATTENDED=1", "CLAUDE_CODE_ENTRYPOINT=cli")
	hook := startHook(h, "claude", permissionEvent, "--follow")
	first := h.AwaitOpen(1)[0].ID
	h.Run(0, "away", "off")
	h.AwaitOpen(0)
	equal(t, closedWait(h, first).AtDesk, "continued")

	h.Run(0, "away", "on")
	second := h.AwaitOpen(1)[0].ID
	h.Expect(400, "POST /api/waits/"+second+"/cancel?atDesk=maybe", "")
	for _, other := range []*strings.Replacer{strings.NewReplacer(`"s"`, `"another"`), strings.NewReplacer("build", "src")} {
		startHook(h, "claude", other.Replace(strings.Replace(toolRanEvent, "PostToolUse", "PostToolUseFailure", 1)), "--follow").Exits(0)
	}
	equal(t, h.AwaitOpen(1)[0].ID, second) // Neither event was for this prompt.

	startHook(h, "claude", toolRanEvent, "--follow").Exits(0)
	equal(t, decision(hook), "")
	tg.WaitText("rm -rf build", "Answered at the desk: allowed")
	equal(t, closedWait(h, second).AtDesk, "allowed")
	// Only the asker says so, which must not pass for a person's approval.
	result, err := h.Client().Result(t.Context(), second, client.Poll{})
	harness.Must(t, err)
	equal(t, result.Status == client.Canceled && result.Approved == nil, true)
}

func TestACardClosesWhenItsAgentIsKilled(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("find stands in for the agent")
	}
	h, _ := awayHome(t)
	hook := h.Command("hook", "claude", "--follow")
	agent := exec.Command("find", slices.Concat([]string{".", "-prune", "-exec", "sh", "-c", `"$@"; exit`, "sh"}, hook.Args, []string{";"})...)
	agent.Env, agent.Stdin = hook.Env, strings.NewReader(stopEvent)
	harness.Must(t, agent.Start())
	id := h.AwaitOpen(1)[0].ID
	harness.Must(t, agent.Process.Kill())
	if runtime.GOOS != "linux" {
		_ = agent.Wait() // Only Linux shows that a process which nobody has reaped has ended.
	}
	h.AwaitOpen(0)
	equal(t, closedWait(h, id).Status, client.Interrupted)
}

// claudeDialog shows a dialog in a simulated terminal. record adds the call's result to its transcript.
func claudeDialog(h *harness.Home) (hook *harness.Process, id string, record func(result string)) {
	h.Env = append(h.Env, "CLAUDE_CODE_SESSION_ATTENDED=1", "CLAUDE_CODE_ENTRYPOINT=cli")
	transcript := filepath.Join(h.Dir, "transcript.jsonl")
	hook = startHook(h, "claude", strings.Replace(permissionEvent, "{", fmt.Sprintf(`{"transcript_path": %q, `, transcript), 1), "--follow")
	return hook, h.AwaitOpen(1)[0].ID, func(result string) {
		h.Write(transcript, fmt.Sprintf(`{"message":{"content":[{"type":"tool_use","id":"t","name":"Bash","input":{"command":"rm -rf build\u202e"}}]}}
{"timestamp":%q,"message":{"content":[{"tool_use_id":"t","content":%q}]}}
`, time.Now().Format(time.RFC3339Nano), result))
	}
}

func TestACardGetsItsOutcomeAfterItsHookIsKilled(t *testing.T) {
	h, tg := awayHome(t)
	hook, _, record := claudeDialog(h)
	hook.Kill()
	record("The user doesn't want to proceed with this tool use.")
	tg.WaitText("rm -rf build", "Answered at the desk: denied")
}

func TestADenyIsReceivedOnlyIfItStoppedTheCall(t *testing.T) {
	h, tg := awayHome(t)
	hook, id, record := claudeDialog(h)
	h.Respond(id, "no")
	harness.Contains(t, decision(hook), `"behavior":"deny"`)
	startHook(h, "claude", toolRanEvent, "--follow").Exits(0)
	tg.WaitText("did not reach the agent", "allowed at the desk")
	equal(t, closedWait(h, id).CollectedAt, 0)

	hook, id, _ = claudeDialog(h)
	h.Respond(id, "no")
	hook.Exits(0)
	record("The user denied this.")
	harness.Eventually(t, "the Deny to be received", func() bool { return closedWait(h, id).CollectedAt > 0 })
}

func TestLetItStopWithANoteStopsTheAgent(t *testing.T) {
	h, tg := awayHome(t)
	hook := startHook(h, "codex", stopEvent)
	id := h.AwaitOpen(1)[0].ID
	harness.Must(t, h.Client().Respond(t.Context(), id, client.Reply{Options: []string{"Let it stop"}, Message: "Thanks"}))
	equal(t, decision(hook), "")
	tg.WaitText("did not get your note", "you let it stop")
	equal(t, closedWait(h, id).CollectedAt, 0)
}

func TestAnAnswerToAnAskerThatWasKilledPromisesNoDelivery(t *testing.T) {
	h, tg := awayHome(t)
	agent := h.Start("ask", "May I run rm -rf build?") // A hook's card would close instead.
	id := h.AwaitOpen(1)[0].ID
	tg.WaitText("rm -rf build")
	agent.Kill()
	tg.WaitText("rm -rf build", "The agent has gone")
	h.Respond(id, "yes")
	tg.WaitText("rm -rf build", "saved, but the agent stopped waiting")
	equal(t, closedWait(h, id).StoppedWaiting, true)
}

func TestCardSaysSoWhenItsAgentIsFoundGoneAfterTheAnswer(t *testing.T) {
	h, tg := awayHome(t)
	agent := h.Connect(harness.Connection{Transport: harness.Stdio, Flags: []string{"--call-limit", "1s"}})
	agent.Call("ask_human", harness.Args{"question": "Which name?"}) // It returns as pending.
	tg.Reply(ada, tg.WaitText("Which name?"), "orders")
	tg.WaitText("Which name?", "· saved\n")
	harness.Must(t, agent.Close())
	tg.WaitText("Which name?", "saved, but the agent stopped waiting")
}

func TestStuckPromptLeadsWithItsCommandOrFile(t *testing.T) {
	h, tg := awayHome(t)
	for lead, details := range map[string]string{
		"touch second":     `{"type": "exec", "title": "Confirm Shell Command", "command": "touch second", "rootCommand": "touch"}`,
		"Edit src/cart.go": `{"type": "edit", "title": "Confirm Edit: cart.go", "filePath": "src/cart.go", "fileDiff": "@@ -1 +1 @@\n-a\n+b"}`,
	} {
		decision(startHook(h, "gemini", `{"session_id": "`+lead+`", "hook_event_name": "Notification", "notification_type": "ToolPermission", "details": `+details+`}`))
		first, _, _ := strings.Cut(tg.WaitText("Stuck since", "only there", lead).Text, "\n")
		harness.Contains(t, first, lead)
	}
}
