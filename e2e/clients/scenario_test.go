package clients

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

const planName = `计划 "b" 100%.txt`

// playScenario is the same for every client. Its program sends a form with two files, saves the files
// of the answer, and reports the answer in a notification. The server is killed in each of those steps.
func playScenario(t *testing.T, dir string, program func(ctx context.Context, url string) error) {
	h := harness.NewHome(t)
	log, trace := noise(1), noise(2)
	h.Write(filepath.Join(dir, "build.log"), string(log))
	p := startProxy(t, h)
	go func() { p.ended <- program(t.Context(), p.url) }()

	p.cutUpload(p.next("POST /api/waits"))
	// The log grows meanwhile, and it is still the same question.
	grown, err := os.OpenFile(filepath.Join(dir, "build.log"), os.O_APPEND|os.O_WRONLY, 0)
	harness.Must(t, err)
	defer grown.Close()
	p.cutReply(p.next("POST /api/waits"), 0, func() { _, err = grown.WriteString("more") })
	harness.Must(t, err)
	p.pass(p.next("POST /api/waits"))
	w := h.AwaitOpen(1)[0]
	expectFiles(t, w.Attachments, "build.log", string(log), planName, "the plan")
	if got := w.Questions[0].Options[0].Description; got != "Shared" {
		t.Errorf("the option's description is %q", got)
	}

	p.cutWait(p.next("GET /api/waits/" + w.ID + "/result"))
	harness.Must(t, h.Client().Respond(t.Context(), w.ID, client.Reply{
		Answers:     []client.FormReply{{Options: []string{"Redis"}}, {Options: []string{"Lint", "Fuzz"}}, {Message: "Heron"}},
		Attachments: []client.Upload{{Name: "trace.bin", Open: func() io.Reader { return bytes.NewReader(trace) }}},
	}))
	p.cutReply(p.next("GET /api/waits/"+w.ID+"/result"), 20, func() {})
	p.pass(p.next("GET /api/waits/" + w.ID + "/result"))
	p.cutReply(p.next("GET /api/waits/"+w.ID+"/files/"), 300_001, func() {})
	p.pass(p.next("GET /api/waits/" + w.ID + "/files/"))
	p.cutUpload(p.next("POST /api/notifications"))
	p.pass(p.next("POST /api/notifications"))
	harness.Must(t, harness.Await(t, "the program's end", p.ended))

	if got, _ := os.ReadFile(filepath.Join(dir, "got-trace.bin")); !bytes.Equal(got, trace) {
		t.Errorf("the %d bytes that were saved are not the %d that were sent", len(got), len(trace))
	}
	var closed struct{ History []client.Wait }
	harness.Must(t, h.Client().Do(t.Context(), "GET", "/api/history?q=release", nil, &closed))
	history := closed.History
	if h.AwaitOpen(0); len(history) != 1 || history[0].CollectedAt == 0 {
		t.Fatalf("want one wait, collected; got %+v", history)
	}
	harness.Contains(t, h.Request("GET /api/events?type=notification", "").Body,
		`"total":1`, fmt.Sprintf("Redis [Redis]; Lint, Fuzz [Lint Fuzz]; Heron [] at %d", history[0].ResolvedAt))
	harness.Contains(t, h.Request("GET /api/export", "").Body, fmt.Sprintf("%x", sha256.Sum256(append(log, "more"...))))
}

func noise(seed byte) []byte {
	data := make([]byte, 1<<20)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data) // never fails
	return data
}

// expectFiles takes each file's name and then its content.
func expectFiles(t *testing.T, files []client.File, want ...string) {
	t.Helper()
	if 2*len(files) != len(want) {
		t.Fatalf("the files are %+v", files)
	}
	for i, f := range files {
		if f.Name != want[2*i] || f.SHA256 != fmt.Sprintf("%x", sha256.Sum256([]byte(want[2*i+1]))) {
			t.Errorf("%+v is not %s", f, want[2*i])
		}
	}
}

func TestGoClientRidesOutAKillInEveryStep(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	playScenario(t, dir, func(ctx context.Context, url string) error {
		c := &client.Client{URL: url, ConnectTimeout: time.Minute}
		log, err := os.Open(filepath.Join(dir, "build.log"))
		if err != nil {
			return err
		}
		defer log.Close()
		r, err := c.Ask(ctx, client.Question{
			Prompt: client.Prompt{Question: "Before the release", Questions: []client.FormQuestion{
				{Question: "Which store?", Options: []client.Option{{Label: "Redis", Description: "Shared"}, {Label: "File"}}},
				{Question: "Which checks?", Options: []client.Option{{Label: "Lint"}, {Label: "Test"}, {Label: "Fuzz"}}, Multiple: true},
				{Question: "What name?"},
			}},
			Attachments: []client.Upload{client.Attach(log), {Name: planName, Open: func() io.Reader { return strings.NewReader("the plan") }}},
		})
		if err != nil {
			return err
		}
		for _, f := range r.Files {
			var content bytes.Buffer
			if err := errors.Join(c.Download(ctx, r.WaitID, f.ID, &content), os.WriteFile(filepath.Join(dir, "got-"+f.Name), content.Bytes(), 0o600)); err != nil {
				return err
			}
		}
		var answers []string
		for _, a := range r.Answers {
			answers = append(answers, fmt.Sprint(a.Answer, " ", a.Selected))
		}
		message := fmt.Sprint(strings.Join(answers, "; "), " at ", r.AnsweredAt)
		_, err = c.Notify(ctx, client.Notification{Message: message, Attachments: []client.Upload{client.Attach(log)}})
		return err
	})
}

// script returns a program for playScenario that is a command.
func script(dir string, env []string, name string, args ...string) func(context.Context, string) error {
	return func(ctx context.Context, url string) error {
		cmd := exec.CommandContext(ctx, name, args...)
		cmd.Dir, cmd.Env = dir, append([]string{"PATH=" + os.Getenv("PATH"), "ASKBRIDGE_URL=" + url}, env...)
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", cmd, err, output)
		}
		return nil
	}
}
