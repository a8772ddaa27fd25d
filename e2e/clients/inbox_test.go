package clients

import (
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

// piped is an inbox with no terminal, as under `ssh host askbridge inbox`.
type piped struct {
	*harness.Process
	t     *testing.T
	stdin io.WriteCloser
}

func startInbox(t *testing.T, h *harness.Home) piped {
	cmd := h.Command("inbox")
	stdin, err := cmd.StdinPipe()
	harness.Must(t, err)
	return piped{harness.Launch(t, cmd), t, stdin}
}

// enter types text once the output matches the pattern.
func (p piped) enter(after, text string) {
	p.t.Helper()
	p.Stdout.Await("(?s)" + after)
	_, err := io.WriteString(p.stdin, text)
	harness.Must(p.t, err)
}

func expectAnswer(t *testing.T, h *harness.Home, w client.Wait, want string) {
	t.Helper()
	result, err := h.Client().Result(t.Context(), w.ID, client.Poll{Block: harness.Patience})
	if err != nil || result.Answer != want {
		t.Fatalf("%q got %+v, %v; want %q", w.Question, result, err, want)
	}
}

func TestInboxTakesChoicesAndTextAndPrintsNoControlCodes(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Serve()
	first := h.Create(client.Prompt{
		Question: "Colour?\x1b]0;title\a", Context: "a\rb\u009b2J\u202e\nSaved: fake", Options: []string{"red\x1b[31m", "blue"},
		Thread: client.Thread{ID: "chat", Title: "Set-up chat"},
	})
	in := startInbox(t, h)
	in.Stdout.Await("┌ Set-up chat")
	second, third := h.Create(client.Prompt{Question: "Name?"}), h.Create(client.Prompt{Question: "Needed?"})
	in.enter("Also waiting.*Needed", "7\n")
	in.enter("no option 7", "2\n")
	expectAnswer(t, h, first, "blue")
	in.enter("│ Name", "/next\n")
	in.enter("│ Needed", "/cancel\n")
	in.enter("Canceled.*│ Name", " /tmp/名字\r\n")
	expectAnswer(t, h, second, " /tmp/名字")
	harness.Contains(t, h.Request("GET /api/waits/"+third.ID, "").Body, client.Canceled)

	harness.Must(t, in.stdin.Close())
	output := in.Exits(0).Stdout.String()
	harness.Contains(t, output, `Colour?\u001b]0;title\u0007`, "│ Saved: fake")
	if strings.ContainsFunc(output, func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
		t.Fatalf("control codes in %q", output)
	}
}

func TestInboxSendsNoLineToAWaitThatItWasNotTypedFor(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Serve()
	var waits []client.Wait
	for _, question := range []string{"Run tests?", "Drop table?", "Delete backups?"} {
		waits = append(waits, h.Create(client.Prompt{Question: question, YesNo: true}))
	}
	in := startInbox(t, h)
	in.Stdout.Await("│ Run tests")
	h.Respond(waits[0].ID, "no")
	in.enter("No · Answered by operator via api.*│ Drop table", "yes\nYes\n")
	in.enter("Not delivered.*\nyes\n.*Not delivered.*\nYes\n", "2\nYES\n")
	expectAnswer(t, h, waits[1], "no")
	in.Stdout.Await("Not delivered.*\nYES\n")
	in.enter("│ Delete backups", "not yet\n")
	expectAnswer(t, h, waits[2], "not yet")
}

func TestInboxRidesOutARestartAndGivesBackWhatItCouldNotSend(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	in := startInbox(t, h)
	in.Stdout.Await("Waiting for the server")
	server := h.Serve()
	w := h.Create(client.Prompt{Question: "Which port?"})
	in.Stdout.Await("│ Which port")
	server.Kill()
	in.enter("Which port.*Waiting for the server", "a long answer\n")
	in.Stdout.Await("Not delivered.*\na long answer\n")
	h.Serve()
	in.enter("The server is back", "8080\n")
	expectAnswer(t, h, w, "8080")
	if n := strings.Count(in.Stdout.String(), "Which port"); n != 1 {
		t.Fatalf("the wait was shown %d times", n)
	}
}

func TestInboxStopsWhenItsKeyIsRefused(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Env = []string{"ASKBRIDGE_API_KEY=the-right-key-for-this-server"}
	h.Serve()
	h.Env = nil
	harness.Contains(t, startInbox(t, h).Exits(2).Stderr.String(), "ASKBRIDGE_API_KEY")
}

func TestInboxInATerminalKeepsADraftAndAPasteWhole(t *testing.T) {
	t.Parallel()
	needProgram(t, "tmux")
	h := harness.NewHome(t)
	h.Serve()
	tmux := func(args ...string) string {
		cmd := exec.Command("tmux", append([]string{"-u", "-S", filepath.Join(h.Dir, "t")}, args...)...)
		cmd.Env = h.Command().Env
		output, err := cmd.Output()
		harness.Must(t, err)
		return string(output)
	}
	shows := func(text string) {
		t.Helper()
		harness.Eventually(t, text, func() bool { return strings.Contains(tmux("capture-pane", "-p", "-S", "-"), text) })
	}
	tmux("new-session", "-d", harness.Binary(), "inbox")
	t.Cleanup(func() { tmux("kill-server") })
	shows("Watching")

	tmux("send-keys", "too soon")
	shows("too soon")
	w := h.Create(client.Prompt{Question: "Paste the log"})
	shows("Answer > too soon")
	tmux("send-keys", "Enter")
	shows("Not delivered")

	log := strings.Repeat("一行 of the log\n", 400)
	tmux("set-buffer", log, ";", "paste-buffer", "-p", ";", "send-keys", "endx", "BSpace", "Enter")
	expectAnswer(t, h, w, log+"end")
}

func TestInboxAsksAFormOneQuestionAtATime(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Serve()
	w := h.Create(client.Prompt{Questions: []client.FormQuestion{
		{Question: "Store?", Options: []client.Option{{Label: "Redis", Description: "Shared"}, {Label: "File"}}},
		{Question: "Checks?", Multiple: true, Options: []client.Option{{Label: "Lint"}, {Label: "Test"}}}, {Question: "Name?"},
	}})
	in := startInbox(t, h)
	in.enter("question 1 of 3.*Shared", "2\n")
	in.enter("question 2 of 3.*→ File", "/back\n")
	in.enter("→ File.*question 1 of 3", "1\n")
	in.enter("→ Redis", "1,2\n")
	in.enter("question 3 of 3", "Heron\n")
	expectAnswer(t, h, w, "1. Store?\nRedis\n\n2. Checks?\nLint, Test\n\n3. Name?\nHeron")
}
