package wizard

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/web/client"
)

// healthEvery is how often the channel's health is read while the test question waits.
const healthEvery = 500 * time.Millisecond

// test asks a real question, and fails if the channel cannot deliver it or nobody answers.
// A channel that can only notify gets a notification instead.
func (w *Wizard) test(ctx context.Context, k channels.Kind, channel string) (err error) {
	answers := true
	if k.NeedsLink {
		answers, err = w.sayReach(ctx, channel)
	}
	switch {
	case w.NoTest || err != nil:
		return err
	case !answers:
		return w.notify(ctx, channel)
	}
	if owner := w.ownerElsewhere(ctx, channel); owner != "" {
		w.say("There is no test question, since those from here go only to the channels of %[1]s. With --person %[1]s this would be one.", owner)
		return nil
	}
	return w.ask(ctx, "askbridge is set up. Does this reach you?", channel)
}

// ownerElsewhere names the person who owns the questions from here, if their channels do not include this one.
func (w *Wizard) ownerElsewhere(ctx context.Context, channel string) string {
	team, _ := w.server.People(ctx) // The test question says what is wrong with the server.
	for _, p := range team.People {
		if p.SharedKeys && p.Channels != nil && !slices.Contains(p.Channels, channel) {
			return p.Name
		}
	}
	return ""
}

// ask waits for the answer to a test question. It gives up early if the channel, which may be none, is failing.
func (w *Wizard) ask(ctx context.Context, question, channel string) error {
	session := bridge.NewID("setup")
	wait, _, err := w.server.Create(ctx, client.Question{
		Prompt:         client.Prompt{Question: question, Options: []string{"It works"}},
		Origin:         client.Origin{SessionID: session, AgentName: "askbridge setup"},
		TimeoutSeconds: new(int64(max(w.Timeout.Seconds(), 1))),
	})
	if err != nil {
		return err
	}
	// This fails when the wait has closed, as it usually has.
	defer func() { _ = w.server.Cancel(context.WithoutCancel(ctx), wait.ID) }()
	w.say("A test question is on its way. Answer it where your questions come, or at %s", w.server.URL)

	for {
		result, err := w.server.Result(ctx, wait.ID, client.Poll{SessionID: session, Block: healthEvery})
		switch {
		case err != nil:
			return err
		case result.Status == client.Answered:
			w.say("Answered %q by %s, through %s.", terminal.Line(result.Answer, 80), terminal.Line(result.By, 80), result.Via)
			return nil
		case result.Status != client.Pending && channel == "":
			return fmt.Errorf("the test question was not answered (%s); `askbridge doctor` checks the server and its channels", result.Status)
		case result.Status != client.Pending:
			return fmt.Errorf("the test question was not answered (%s); the channel is saved, and `askbridge doctor` checks it", result.Status)
		}
		all, _ := w.server.Channels(ctx) // The next poll of the wait says what is wrong with the server.
		for _, c := range all {
			if c.Name == channel && c.State == client.ChannelFailing && c.LastErrorAt >= wait.CreatedAt {
				return fmt.Errorf("the channel %s is saved, but failing: %s", channel, c.LastError)
			}
		}
	}
}

// notify fails unless the channel's service takes a test notification.
func (w *Wizard) notify(ctx context.Context, channel string) error {
	if err := w.post(ctx, channelPath(channel, "/test"), nil, nil); err != nil {
		return fmt.Errorf("the channel %s is saved, but failing: %w", channel, err)
	}
	w.say("A test push was accepted for delivery. Check that it reached the phone.")
	return nil
}
