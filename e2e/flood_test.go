package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/bark/barktest"
	"github.com/askbridge/askbridge/channels/slack/slacktest"
	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/channels/webhook/webhooktest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

// notifySteps sends numbered notifications from one agent, and returns their texts.
func notifySteps(h *harness.Home, n int) (steps []string) {
	for i := range n {
		steps = append(steps, fmt.Sprintf("#%d.", i))
		_, err := h.Client().Notify(h.T.Context(), client.Notification{Message: steps[i], Origin: client.Origin{Project: "loop"}})
		harness.Must(h.T, err)
	}
	return steps
}

func inOrder(t *testing.T, text string, parts []string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
}

func channelStates(h *harness.Home) map[string]string {
	all, err := h.Client().Channels(h.T.Context())
	harness.Must(h.T, err)
	states := map[string]string{}
	for _, c := range all {
		equal(h.T, c.Healthy, c.State == client.ChannelOK)
		states[c.Name] = c.State
	}
	return states
}

func TestQuestionGoesAheadOfAFloodWhichIsMergedForPeopleOnly(t *testing.T) {
	t.Parallel()
	h, tg, slack := harness.NewHome(t), telegramtest.Start(t), slacktest.NewServer(t)
	ops := webhooktest.Start(t, "standard", webhooktest.Secret)
	// Both chats keep their default pace of a message a second.
	h.Configure(strings.ReplaceAll(telegramTable(tg)+slackTable(slack), "messages_per_minute = 0", ""),
		fmt.Sprintf("[channels.ops]\ntype = 'webhook'\nurl = '%s'\nsecret = '%s'", ops.URL, webhooktest.Secret))
	h.Serve()
	releaseTelegram, releaseSlack := tg.Hang("sendMessage"), slack.Hang("chat.postMessage")
	h.Run(0, "notify", "Starting")
	tg.WaitCalls("sendMessage", 1)
	slack.WaitCalls("chat.postMessage", 1)
	steps := notifySteps(h, 150)
	h.Create(client.Prompt{Question: "Deploy?"})
	harness.Contains(t, h.Run(0, "status").Stdout.String(), "telegram, BACKLOG, 152 queued", "slack, BACKLOG, 152 queued", "backlog: 151 notification")
	releaseTelegram()
	releaseSlack()

	inOrder(t, tg.WaitText("150 notifications").Text, steps)
	harness.Contains(t, tg.Messages()[1].Text, "Deploy?")
	slack.WaitText("150 notifications", steps[0])
	equal(t, []any{len(tg.Messages()), slack.Messages()[1].Has("Deploy?"), slack.Calls("chat.postMessage")}, []any{3, true, 3})
	for _, step := range steps {
		ops.Wait(func(r webhooktest.Request) bool { return r.Event == "notification" && r.Data["question"] == step })
	}
	var log struct{ Total int }
	harness.Must(t, json.Unmarshal([]byte(h.Expect(200, "GET /api/events?type=notification", "").Body), &log))
	equal(t, log.Total, 151)
	harness.Eventually(t, "the backlog to clear", func() bool { return strings.Count(h.Run(0, "status").Stdout.String(), ", ok, 0 queued") == 3 })
}

func TestAfterAnOutageTheQuestionComesFirstAndThenOneSummary(t *testing.T) {
	harness.EachStore(t, func(t *testing.T, h *harness.Home) {
		tg, slack := telegramtest.Start(t), slacktest.NewServer(t)
		h.Configure(telegramTable(tg), slackTable(slack))
		h.Serve()
		tg.Fail("sendMessage", telegramtest.Restarting(), telegramtest.Restarting())
		slack.Fail("chat.postMessage", slacktest.Fault{Status: 500}, slacktest.Fault{Status: 500})
		releaseTelegram, releaseSlack := tg.Hang("sendMessage"), slack.Hang("chat.postMessage")
		steps := notifySteps(h, 40)
		tg.WaitCalls("sendMessage", 1)
		slack.WaitCalls("chat.postMessage", 1)
		h.Create(client.Prompt{Question: "Deploy?"})
		releaseTelegram()
		releaseSlack()

		summary := tg.WaitText("40 notifications since")
		inOrder(t, summary.Text, steps)
		equal(t, len(clockTime.FindAllString(summary.Text, -1)), 40)
		slack.WaitText(append(steps, "40 notifications since")...)
		equal(t, []any{len(tg.Messages()), strings.Contains(tg.Messages()[0].Text, "Deploy?")}, []any{2, true})
		equal(t, []any{len(slack.Messages()), slack.Messages()[0].Has("Deploy?")}, []any{2, true})
	})
}

var clockTime = regexp.MustCompile(`\d\d:\d\d:\d\d`)

func TestSummaryThatAPushCutsLinksToTheWhole(t *testing.T) {
	t.Parallel()
	e := startEverywhere(harness.NewHome(t))
	release := e.telegram.Hang("sendMessage")
	e.Run(0, "notify", "Starting")
	e.telegram.WaitCalls("sendMessage", 1)
	for _, letter := range []string{"a", "b", "c", "d", "e", "f"} {
		_, err := e.Client().Notify(t.Context(), client.Notification{Message: strings.Repeat(letter+" ", 2500) + "end of " + letter})
		harness.Must(t, err)
	}
	release()

	file := e.telegram.WaitMessage(func(m telegramtest.Message) bool { return m.Document != nil })
	inOrder(t, string(file.Document.Data), []string{"end of a", "end of b", "end of c", "end of d", "end of e", "end of f"})
	push := e.bark.Wait(func(p barktest.Push) bool { return strings.Contains(p.Title, "notifications since") })
	harness.Contains(t, push.Body, "tap to read it all")
	equal(t, strings.Contains(push.Body, "end of "), false)
	harness.Eventually(t, "the link to show what was cut", func() bool {
		return strings.Count(e.Request("GET "+strings.TrimPrefix(push.URL, publicURL), "").Body, "end of ") > 1
	})
}

func TestChannelIsCalledHealthyOnlyOnceItHasWorked(t *testing.T) {
	t.Parallel()
	h, tg, slack := harness.NewHome(t), telegramtest.Start(t), slacktest.NewServer(t)
	h.Configure(telegramTable(tg), slackTable(slack))
	tg.Forbid(ada, "bot was blocked by the user")
	server := h.Serve()
	slack.WaitSocket()
	untried := func() {
		t.Helper()
		equal(t, channelStates(h), map[string]string{"phone": client.ChannelUnknown, "team": client.ChannelUnknown})
		equal(t, strings.Count(h.Run(0, "status").Stdout.String(), "not seen to work yet"), 2)
		equal(t, strings.Contains(h.Expect(200, "GET /metrics", "").Body, "askbridge_channel_healthy{"), false)
	}
	untried()

	h.Run(0, "notify", "Hello")
	harness.Eventually(t, "both to be tried", func() bool {
		states := channelStates(h)
		return states["phone"] == client.ChannelFailing && states["team"] == client.ChannelOK
	})
	slack.WaitText("The channel phone is down")
	ask := h.Start("ask", "Where?")
	ask.Stderr.Await("Not in phone, which is failing: .*unblock")
	places := strings.Fields(ask.Stderr.String())
	equal(t, []bool{slices.Contains(places, "slack"), slices.Contains(places, "telegram")}, []bool{true, false})
	id := h.AwaitOpen(1)[0].ID
	slack.WaitText("Where?")
	h.Respond(id, "here")
	ask.Exits(0)
	slack.WaitText("Where?", "received by the agent")
	harness.Eventually(t, "nothing to be queued", func() bool { return strings.Count(h.Run(0, "status").Stdout.String(), " 0 queued") == 2 })

	h.Run(0, "stop")
	server.Exits(0)
	h.Serve()
	harness.Eventually(t, "the old failure to be no more than the last error", func() bool { return channelStates(h)["phone"] == client.ChannelUnknown })
	untried()
}
