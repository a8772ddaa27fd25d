package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/slack/slacktest"
	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

// edit saves a config and waits for the server to say what became of it.
func edit(h *harness.Home, server *harness.Process, outcome string, parts ...string) {
	before := strings.Count(server.Stderr.String(), outcome)
	h.Configure(parts...)
	harness.Eventually(h.T, "the log to say that "+outcome, func() bool { return strings.Count(server.Stderr.String(), outcome) > before })
}

const inForce, notInForce = "the edited config is in force", "the edited config is not in force"

func TestEditDisturbsOnlyItsChannelAndARenameKeepsTheCards(t *testing.T) {
	t.Parallel()
	h, tg, slack := harness.NewHome(t), telegramtest.Start(t), slacktest.NewServer(t)
	h.Configure(telegramTable(tg), slackTable(slack))
	server := h.Serve()
	slack.WaitSocket()
	for _, question := range []string{"First?", "Second?", "Third?"} {
		h.Create(client.Prompt{Question: question, Options: []string{"Ship", "Hold"}})
		tg.WaitText(question)
		slack.WaitText(question)
	}

	mobile := strings.Replace(telegramTable(tg), "channels.phone", "channels.mobile", 1)
	// A colleague joins on the same Slack app, which must keep its socket.
	colleague := strings.NewReplacer("channels.team", "channels.colleague", slacktest.Channel, "U02", slackUser, "U02").Replace(slackTable(slack)) + "\nprojects = ['other']"
	edit(h, server, inForce, "log_level = 'debug'", mobile, slackTable(slack), colleague)
	tg.Tap(ada, tg.WaitText("First?"), "Hold")
	settled(tg, "First?", "via mobile")
	slack.WaitText("First?", "via mobile")
	slack.Command("U02", slacktest.DirectChannel("U02"), "/askbridge", "pending")
	slack.WaitEphemeral("U02", "No question")
	_, sockets := slack.Sockets()
	equal(t, sockets, 1)

	edits := slack.Calls("chat.update")
	crew := strings.Replace(slackTable(slack), "channels.team", "channels.crew", 1)
	edit(h, server, inForce, mobile, crew)
	slack.WaitCalls("chat.update", edits+2)
	harness.Eventually(t, "the renamed channel to listen", func() bool {
		_, sockets := slack.Sockets()
		return sockets == 2 && channelStates(h)["crew"] == client.ChannelOK
	})
	slack.Tap(slackUser, slack.WaitText("Second?"), "Ship")
	settled(tg, "Second?", "via crew")
	equal(t, []int{len(tg.Messages()), len(slack.Messages())}, []int{3, 3})

	edit(h, server, inForce)
	settled(tg, "Third?", "no longer open in this channel")
	slack.WaitMessage(func(m slacktest.Message) bool {
		return m.Has("Third?", "no longer open in this channel") && len(m.Buttons()) == 0
	})
	h.AwaitOpen(1)
}

func TestRejectedEditIsLoudAndStillShutsOutWhomItDrops(t *testing.T) {
	t.Parallel()
	h, tg, slack := harness.NewHome(t), telegramtest.Start(t), slacktest.NewServer(t)
	h.Key = operatorKey
	const leaver, stayer = "the-key-of-the-leaver", "the-key-of-the-stayer"
	config := func(allow, slackAllow, rest string) []string {
		return []string{keys, telegramTable(tg), "allow = " + allow, strings.Replace(slackTable(slack), "['U01']", slackAllow, 1),
			"[people.stayer]\napi_key = '" + stayer + "'\n[people.demoted]\nslack = 'U03'", rest}
	}
	rule := func(approvers string) string {
		return "[[rules]]\nprojects = ['prod']\napprovals = 2\napprovers = " + approvers
	}
	h.Configure(config(fmt.Sprint([]string{fmt.Sprint(ada, ",", telegramtest.Bob)}), "['U01', 'U02']",
		"[people.leaver]\napi_key = '"+leaver+"'\nslack = 'U04'\n"+rule("['stayer', 'demoted', 'leaver']"))...)
	server := h.Serve()
	slack.WaitSocket()
	ask := func(project, question string) string {
		wait, _, err := h.Client().Create(t.Context(), client.Question{Prompt: client.Prompt{Question: question, YesNo: true}, Origin: client.Origin{Project: project}})
		harness.Must(t, err)
		return "POST /api/waits/" + wait.ID + "/respond"
	}
	free, ruled := ask("blog", "Publish?"), ask("prod", "Deploy?")
	h.Expect(200, ruled, `{"message": "yes"}`, as(leaver)...)

	edit(h, server, notInForce, config(fmt.Sprint([]int64{ada}), "['U01']", "[waits]\ntimeuot = '1h'\n[people.newcomer]\napi_key = 'the-key-of-the-newcomer'\n"+rule("['stayer', 'newcomer']"))...)
	harness.Contains(t, h.Run(1, "status").Stdout.String(), "not in force", "timeuot")
	harness.Contains(t, h.Run(1, "doctor").Stdout.String(), "timeuot")
	tg.WaitText("The edited config is not in force", "timeuot")

	harness.Contains(t, tg.Tap(telegramtest.Bob, tg.WaitText("Publish?"), "Yes").Answer(), "no longer lets you answer")
	for user, question := range map[string]string{"U02": "Publish?", "U04": "Publish?", "U03": "Deploy?"} {
		slack.Tap(user, slack.WaitText(question), "Yes")
		slack.WaitEphemeral(user, "no longer lets you answer")
	}
	for _, key := range []string{leaver, "the-key-of-the-newcomer"} {
		h.Expect(401, free, `{"message": "yes"}`, as(key)...)
	}
	h.Expect(200, ruled, `{"message": "yes"}`, as(stayer)...)
	equal(t, h.AwaitOpen(2)[1].Approvals.Given, []string{"stayer"})
	tg.Tap(ada, tg.WaitText("Publish?"), "Yes")
	h.AwaitOpen(1)

	edit(h, server, inForce, keys, telegramTable(tg))
	h.Run(0, "status")
}

func TestEditThatNeedsARestartFailsStatusAndDoctorAndNoneOfItApplies(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	server := h.Serve()
	edit(h, server, notInForce, "mcp_path = '/other'", telegramTable(telegramtest.Start(t)))
	harness.Contains(t, h.Run(1, "status").Stdout.String(), "only with a restart")
	harness.Contains(t, h.Run(1, "doctor").Stdout.String(), "only with a restart")
	equal(t, channelStates(h), map[string]string{})
}
