package e2e

import (
	"fmt"
	"html"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/bark/barktest"
	"github.com/askbridge/askbridge/channels/webhook/webhooktest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func hookTable(name, format string, receiver *webhooktest.Receiver, keys string) string {
	return fmt.Sprintf("[channels.%s]\ntype = 'webhook'\nformat = '%s'\nurl = '%s'\n%s", name, format, receiver.URL, keys)
}

func saying(text string) func(webhooktest.Request) bool {
	return func(r webhooktest.Request) bool { return strings.Contains(r.Body, text) }
}

// pageText returns the text of the reply page that a link opens.
func (e *everywhere) pageText(link string) string {
	page := e.Expect(http.StatusOK, "GET "+strings.TrimPrefix(link, publicURL), "").Body
	return html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(page, ""))
}

func TestPipedDiffShowsExactlyEverywhere(t *testing.T) {
	t.Parallel()
	const diff = "--- a/__init__.py\n+++ b/__init__.py\n@@ -1 +1 @@\n- rm -rf build/*/cache/*\n+ <!-- **x** -->\n ```\n # kept"
	h := harness.NewHome(t)
	ntfy, discord, group := webhooktest.Start(t, "ntfy", ""), webhooktest.Start(t, "discord", ""), webhooktest.Start(t, "slack", "")
	e := startEverywhere(h, hookTable("push", "ntfy", ntfy, ""), hookTable("guild", "discord", discord, ""), hookTable("group", "slack", group, ""))
	for title, args := range map[string][]string{"Commit this?": {"ask", "--yes-no"}, "Committed": {"notify"}} {
		cmd := h.Command(append(args, title, "--context", "-")...)
		cmd.Stdin = strings.NewReader(diff + "\n")
		harness.Launch(t, cmd)

		equal(t, e.telegram.WaitText(title).Styled("pre"), []string{diff})
		push := e.bark.Wait(func(p barktest.Push) bool { return strings.Contains(p.Title, title) })
		for _, shown := range []string{
			e.slack.WaitText(title).Body(), push.Body, ntfy.Wait(saying(title)).Ntfy.Message, html.UnescapeString(group.Wait(saying(title)).Text),
			regexp.MustCompile(`\\(.)`).ReplaceAllString(discord.Wait(saying(title)).Text, "$1"),
		} {
			harness.Contains(t, shown, diff)
		}
		if args[0] == "ask" {
			harness.Contains(t, e.pageText(push.URL), diff)
			harness.Contains(t, group.Wait(saying(title)).Body, `"text":"Context\n--- a/__init__.py`)
		}
	}
	h.Run(0, "notify", "**exact**", "--context-format", "text")
	e.telegram.WaitText("**exact**")
	h.Run(0, "notify", "Styled", "--context", "**bold**")
	harness.Contains(t, strings.Join(e.telegram.WaitText("Styled").Styled("bold"), " "), "bold")
	harness.Contains(t, h.Run(2, "ask", "Q", "--context-format", "html").Stderr.String(), "must be markdown or text")
}

func TestSecretsReachOnlyThisMachine(t *testing.T) {
	t.Parallel()
	const command = `curl -H "Authorization: Bearer hunter2abc" example.com && psql postgres://app:hunter2xyz@db/shop`
	h := harness.NewHome(t)
	ntfy, open, program := webhooktest.Start(t, "ntfy", ""), webhooktest.Start(t, "discord", ""), webhooktest.Start(t, "json", "")
	e := startEverywhere(h, hookTable("push", "ntfy", ntfy, ""), hookTable("guild", "discord", open, "mask = false"), hookTable("relay", "json", program, "mask = true"))
	permission := func(question, command string) client.Wait {
		return h.Create(client.Prompt{Question: question, Context: "```sh\n" + command + "\n```", YesNo: true, Permission: true})
	}

	w := permission("Plain?", command)
	card := e.telegram.WaitText("Plain?", "Bearer ‹masked›", "postgres://app:‹masked›@db/shop")
	harness.Contains(t, e.pageText(ntfy.Wait(saying("Plain?")).Ntfy.Click), command)
	e.webhook.Wait(saying("hunter2abc"))
	open.Wait(saying("hunter2abc"))
	e.telegram.Tap(ada, card, "Allow")
	e.webhook.Wait(func(r webhooktest.Request) bool { return r.Data["id"] == w.ID && r.Data["approved"] == true })

	permission("Hidden?", `SECRET="hunter2 --all"; $SECRET`)
	equal(t, slices.Contains(e.telegram.WaitText("Hidden?").Buttons(), "Allow"), false)
	equal(t, slices.Contains(e.slack.WaitText("Hidden?").Buttons(), "Allow"), false)
	equal(t, len(ntfy.Wait(saying("Hidden?")).Ntfy.Actions), 1)

	w = h.Create(client.Prompt{Question: "Which?", Options: []string{"PWD=hunter2a", "PWD=hunter2b"}, Context: strings.Repeat("long ", 1000) + command})
	e.telegram.Tap(ada, e.telegram.WaitText("Which?"), "PWD=‹masked› (2)")
	e.webhook.Wait(func(r webhooktest.Request) bool { return r.Data["id"] == w.ID && r.Data["answer"] == "PWD=hunter2b" })
	settled(e.telegram, "Which?", "Answered")

	h.Run(0, "notify", "Rotated to API_KEY=hunter2new", "--title", "TOKEN=hunter2old")
	e.telegram.WaitText("Rotated")
	e.slack.WaitText("Rotated")
	e.bark.Wait(func(p barktest.Push) bool { return strings.Contains(p.Body, "Rotated") })
	ntfy.Wait(saying("Rotated"))
	var sent strings.Builder
	fmt.Fprint(&sent, e.slack.Messages(), e.bark.All())
	files := 0
	for _, m := range e.telegram.Messages() {
		if sent.WriteString(m.String()); m.Document != nil {
			sent.Write(m.Document.Data)
			files++
		}
	}
	program.Wait(saying("Which?"))
	for _, r := range append(ntfy.All(), program.All()...) {
		sent.WriteString(r.Body)
	}
	if files != 1 || strings.Contains(sent.String(), "hunter2") {
		t.Errorf("with %d files, the services hold:\n%s", files, sent.String())
	}
}

func TestContextOfANotificationIsWithheldLikeAQuestions(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	discreet, open := webhooktest.Start(t, "ntfy", ""), webhooktest.Start(t, "ntfy", "")
	h.Configure(hookTable("discreet", "ntfy", discreet, "detail = 'question'"), hookTable("open", "ntfy", open, ""))
	h.Serve()
	h.Run(0, "away", "on")
	startHook(h, "gemini", `{"session_id": "s", "hook_event_name": "Notification", "notification_type": "ToolPermission",
		"details": {"title": "Confirm Shell Command", "command": "cat payroll.csv"}}`)
	h.Run(0, "notify", "The export failed", "--context", "at the end of payroll.csv")

	for _, message := range []string{"Stuck since", "The export failed"} {
		harness.Contains(t, open.Wait(saying(message)).Body, "payroll.csv")
		if sent := discreet.Wait(saying(message)).Body; strings.Contains(sent, "payroll") {
			t.Errorf("the service holds %s", sent)
		}
	}
}
