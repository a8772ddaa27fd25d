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
