package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/bark/barktest"
	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/channels/webhook/webhooktest"
	"github.com/askbridge/askbridge/internal/browsertest"
	"github.com/askbridge/askbridge/internal/harness"
)

const (
	releaseForm = `[{"question": "Which store?", "header": "Store", "options": [{"label": "Redis", "description": "Shared"}, "File"]},
		{"question": "Which checks?", "options": ["Lint", "Test", "Fuzz"], "multiple": true}, {"question": "What name?"}]`
	releaseText    = "1. Which store?\nRedis\n\n2. Which checks?\nLint, Fuzz\n\n3. What name?\nHeron"
	releaseAnswers = `"answers":[{"question":"Which store?","answer":"Redis","selected":["Redis"]},` +
		`{"question":"Which checks?","answer":"Lint, Fuzz","selected":["Lint","Fuzz"]},{"question":"What name?","answer":"Heron","selected":[]}]`
)

func TestFormIsAnsweredInTelegramSlackAndTheBrowserAcrossAKill(t *testing.T) {
	h := harness.NewHome(t)
	h.Env = append(h.Env, "ASKBRIDGE_URL="+h.URL) // Otherwise the agent races the test to restart the server.
	ntfy := webhooktest.Start(t, "ntfy", "")
	e := startEverywhere(h, hookTable("android", "ntfy", ntfy, ""))
	call := e.agent.Ask(harness.Args{"question": "Before the release", "questions": json.RawMessage(releaseForm)})

	t.Log("What cannot step lists the questions, and has no button that answers.")
	push := e.bark.Wait(func(p barktest.Push) bool { return strings.Contains(p.Body, "2. Which checks?") })
	for _, action := range ntfy.Wait(func(r webhooktest.Request) bool { return strings.Contains(r.Body, "What name?") }).Ntfy.Actions {
		equal(t, action.Action, "view")
	}
	harness.Contains(t, e.webhook.Wait(webhooktest.Event("wait.created")).Body, `"questions":[`, `{"label":"Redis","description":"Shared"}`)

	e.telegram.Tap(ada, e.telegram.WaitText("Question 1 of 3"), "Redis")
	second := e.slack.WaitText("Question 2 of 3", "Store → Redis")
	e.server.Kill()
	e.slack.WaitNoSocket()
	h.Serve()
	e.slack.WaitSocket()

	e.slack.Tick(slackUser, second, "Lint")
	e.slack.Tick(slackUser, second, "Fuzz")
	// A card takes no tap just after it has moved, and tapping it again does no harm.
	harness.Eventually(t, "the second answer", func() bool {
		e.slack.Tap(slackUser, second, "Done")
		return len(h.AwaitOpen(1)[0].Progress) == 2
	})
	e.telegram.WaitText("Question 3 of 3", "Lint, Fuzz")

	page := browsertest.Start(t)
	page.Open(strings.Replace(push.URL, publicURL, e.tunnel, 1))
	page.Type(`[name="answers[2].message"]`, "Heron")
	page.Click("#send")
	harness.Contains(t, call.Answered(releaseText).Text, releaseAnswers)
	e.telegram.WaitMessage(func(m telegramtest.Message) bool { return strings.Contains(m.Text, "Heron") && len(m.Buttons()) == 0 })
	harness.Contains(t, e.webhook.Wait(webhooktest.Event("wait.answered")).Body, releaseAnswers)
}

func TestFormIsAskedAndAnsweredOnTheCommandLine(t *testing.T) {
	h := harness.NewHome(t)
	h.Serve()
	ask := h.Start("ask", "--questions", releaseForm, "--json")
	w := h.AwaitOpen(1)[0]
	harness.Contains(t, h.Run(0, "list").Stdout.String(), "Store · Which checks? · What name? [a form of 3 questions]")
	harness.Contains(t, h.Run(2, "answer", w.ID, "Redis").Stderr.String(), "each of its 3 questions", "2. Which checks? [Lint | Test | Fuzz]")
	harness.Contains(t, h.Run(2, "answer", w.ID, "Redis", " ", "Heron").Stderr.String(), "answers[1].message must not be blank")
	h.Run(0, "answer", w.ID, "redis", "lint, fuzz", "Heron")
	harness.Contains(t, ask.Exits(0).Stdout.String(), releaseAnswers)
	for _, word := range []string{"which+checks", "heron"} {
		harness.Contains(t, h.Expect(200, "GET /api/history?q="+word, "").Body, w.ID)
	}
	harness.Contains(t, strings.Join(strings.Fields(h.Run(0, "history").Stdout.String()), " "), "(3 answers) 1. Which store? Redis 2. Which checks? Lint, Fuzz 3. What name? Heron")

	ask = h.Start("ask", "Before the release", "--questions", releaseForm)
	h.Expect(200, "POST /api/waits/"+h.AwaitOpen(1)[0].ID+"/respond", `{"answers": [{"options": ["Redis"]}, {"options": ["Fuzz", "Lint"]}, {"message": "Heron"}]}`)
	equal(t, ask.Exits(0).Stdout.String(), releaseText+"\n")

	ask = h.Start("ask", "One question")
	harness.Contains(t, h.Run(2, "answer", h.AwaitOpen(1)[0].ID, "two", "words").Stderr.String(), "with quotes around any text")
	ask.Interrupt().Exits(4)
}

func TestBadFormIsRefusedEverywhereByItsField(t *testing.T) {
	h := harness.NewHome(t)
	h.Serve()
	agent := h.Agent(harness.Stdio)
	for questions, want := range map[string]string{
		`[{"question": "A?"}, {"question": "B?", "choices": ["x"]}]`:              `questions[1]."choices" is not a field here`,
		`[{"question": "A?", "options": [{"label": "x", "details": "y"}]}]`:       `questions[0].options[0]."details" is not a field here`,
		`[{"question": "A?"}, {"header": "B"}]`:                                   "questions[1].question must not be blank",
		`[` + strings.Repeat(`{"question": "A?"},`, 10) + `{"question": "Last"}]`: "questions has 11 items; the most is 10",
	} {
		harness.Contains(t, agent.Try(t.Context(), "ask_human", harness.Args{"questions": json.RawMessage(questions)}).String(), "was not asked", want)
		harness.Contains(t, h.Run(2, "ask", "--questions", questions).Stderr.String(), want)
		refusal := h.Expect(400, "POST /api/waits", `{"questions": `+questions+`}`)
		harness.Contains(t, fmt.Sprint(refusal.JSON["field"], " ", refusal.JSON["rule"]), want)
	}
	h.AwaitOpen(0)
}
