package slack

import (
	"net/http"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/slack/slacktest"
)

func withLogs(names ...string) bridge.Question {
	q := yesNo("Does this look right?")
	for _, name := range names {
		q.Attachments = append(q.Attachments, bridge.NewFile(name, []byte("ok")))
	}
	return q
}

func TestAppThatMayNotUploadStillAsksAndNamesTheScope(t *testing.T) {
	r := start(t, nil)
	r.slack.Grant("chat:write", "channels:history")
	id := r.Synced(r.Post(withLogs("a.log", "b.log")), team).ID
	card := r.card(id)
	shows(t, card, "Could not send a.log, b.log", "files:write", "reinstall")
	r.slack.Tap(ann, card, "Yes")
	equal(t, "approved", r.Closed(id).Approved(), true)
}

func TestUploadIsTriedAgainOnlyWhileNothingCanHaveBeenPosted(t *testing.T) {
	r := start(t, nil)
	r.slack.Fail(slacktest.Upload, slacktest.Fault{Status: http.StatusBadGateway})
	r.slack.Fail("files.completeUploadExternal", slacktest.Fault{Status: http.StatusGatewayTimeout})
	id := r.Synced(r.Post(withLogs("a.log", "b.log")), team).ID
	shows(t, r.card(id), "Could not send a.log: the service did not confirm")
	equal(t, "uploads", r.slack.Calls(slacktest.Upload), 3)
	equal(t, "completions", r.slack.Calls("files.completeUploadExternal"), 2)
}

func TestPagesAreInTheCardsThreadAndAllowWaitsForThem(t *testing.T) {
	r := start(t, nil)
	release := r.slack.Hang("chat.postMessage")
	id := r.Post(channeltest.Permission(strings.Repeat("echo <!channel> is well\n", 300) + "rm -rf ./data"))
	r.slack.WaitCalls("chat.postMessage", 1)
	r.slack.Fail("chat.postMessage", slacktest.Fault{Code: "restricted_action"})
	release()
	r.Synced(id, team)
	card := r.card(id)
	same(t, "buttons", card.Buttons(), "Deny", "Reply…")
	r.slack.Reply(ann, card, "yes")
	r.slack.WaitEphemeral(ann, "does not show all")

	r.stop()
	r.Restart(r.route())
	equal(t, "thread", r.slack.WaitText("rm -rf ./data", "That is all of it").Thread, card.TS)
	r.Synced(id, team)
	same(t, "buttons", r.card(id).Buttons(), "Allow", "Deny", "Reply…")
	same(t, "refused calls", r.slack.Refusals())
}
