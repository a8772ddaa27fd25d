package slack

import (
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/channeltest"
)

func TestAnotherConnectionFailsHealthForAsLongAsItStays(t *testing.T) {
	t.Parallel()
	first := start(t, direct())
	second := &fixture{t: t, slack: first.slack, spec: first.spec, timing: first.timing}
	second.timing.silence = time.Second
	second.Service = channeltest.Start(t, second.route())
	second.reports(true, "its own Slack app")
	second.Until("a recount", func() bool { _, ever := first.slack.Sockets(); return ever > 2 })
	second.reports(false, "askbridge join")

	// The fake gives each event to the newest socket.
	id, card := second.ask(bridge.Question{Text: "Any log?"})
	long := strings.Repeat("x", splitAt-1)
	second.slack.Reply(ann, card, long)
	equal(t, "length of a reply that might have had a second part", len(second.Closed(id).Answer.Text), len(long))
	second.reports(false, "askbridge join")

	first.Stop()
	second.reports(true, "")
}

func TestTheFirstOfTwoMachinesLearnsOfTheSecond(t *testing.T) {
	t.Parallel()
	first := newRig(t, direct())
	second := &fixture{t: t, slack: first.slack, spec: first.spec, timing: first.timing}
	first.timing.silence, first.timing.recount = time.Second, time.Second
	first.Service = channeltest.Start(t, first.route())
	first.slack.WaitSocket()
	second.Service = channeltest.Start(t, second.route())
	first.reports(false, "askbridge join")
}
