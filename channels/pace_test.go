package channels_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/askbridge/askbridge/channels"
)

func TestNotificationsLeaveATurnForAQuestion(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, p := range []*channels.Pacer{channels.NewPacer(0, 3), channels.NewPacer(2, 3), channels.NewPacer(12, 50)} {
			for range 40 {
				time.Sleep(p.Spare())
				for _, turn := range []string{"a notification", "its file", "a question"} {
					if err := p.Take(); err != nil {
						t.Fatalf("no turn for %s: %v", turn, err)
					}
				}
			}
		}
	})
}

func TestSharedRateHoldsManyChatsAndCostsNoneItsOwnTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := channels.NewPacer(60, 2)
		busy, quiet, late := channels.NewPacer(1, 1).Within(shared), channels.NewPacer(1, 1).Within(shared), channels.NewPacer(1, 1).Within(shared)
		for i, step := range []struct {
			after time.Duration
			chat  *channels.Pacer
			turn  bool
		}{{0, busy, true}, {0, busy, false}, {0, quiet, true}, {0, late, false}, {time.Second, late, true}} {
			time.Sleep(step.after)
			if err := step.chat.Take(); (err == nil) != step.turn {
				t.Errorf("step %d: got %v, want a turn: %t", i, err, step.turn)
			}
		}
	})
}
