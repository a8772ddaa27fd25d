package chat

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/askbridge/askbridge/channels"
)

func TestAGapCountsOnlyIfATapCouldHaveBeenDropped(t *testing.T) {
	const telegram, slack, timeout = 150 * time.Second, 0, 40 * time.Second
	for name, c := range map[string]struct {
		keeps, gap time.Duration
		cause      error
		told       bool
	}{
		"Telegram still has the tap":             {telegram, 140 * time.Second, errors.New("refused"), false},
		"Telegram has dropped it":                {telegram, 160 * time.Second, errors.New("refused"), true},
		"a hand-over after a node has crashed":   {slack, 22 * time.Second, errors.New("refused"), false},
		"Slack keeps none":                       {slack, 40 * time.Second, errors.New("refused"), true},
		"the network died before the time-out":   {telegram, 120 * time.Second, context.DeadlineExceeded, true},
		"a time-out alone loses no Telegram tap": {telegram, time.Second, context.DeadlineExceeded, false},
	} {
		conversation := &Conversation{account: Account{KeepsTaps: c.keeps, Routes: func() []Route { return []Route{{Spec: channels.Spec{Name: "phone"}}} }}}
		conversation.gaps.report(nil, timeout)
		failed := wallClock()
		conversation.gaps.report(c.cause, timeout)
		conversation.gaps.report(nil, timeout)
		state := conversation.gaps.current()
		state.since = failed.Add(c.gap)
		if _, told := conversation.noteGap(listeningRecord{Until: failed}, state).Untold["phone"]; told != c.told {
			t.Errorf("%s: told is %v", name, told)
		}
		if first := conversation.noteGap(listeningRecord{}, listeningState{since: state.since}); len(first.Untold) > 0 {
			t.Errorf("%s: an account's first listener has found a gap", name)
		}
	}
}
