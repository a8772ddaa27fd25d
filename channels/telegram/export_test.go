package telegram

import (
	"time"

	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/chat"
	"github.com/askbridge/askbridge/channels/chat/chattest"
)

// NewQuickOpener is NewOpener with pauses that a test can sit out. A poll is held for a second.
func NewQuickOpener(slack time.Duration) channels.Opener {
	t := defaultTiming()
	t.poll, t.slack, t.Timing = time.Second, slack, chattest.Timing()
	return newOpener(t)
}

// HangNoticedAfter is how long a dead poll lasts by default.
func HangNoticedAfter() time.Duration { return defaultTiming().poll + defaultTiming().slack }

// NewOpenerWith is NewQuickOpener with the conversation's durations given.
func NewOpenerWith(conversation chat.Timing) channels.Opener {
	t := defaultTiming()
	t.poll, t.Timing = time.Second, conversation
	return newOpener(t)
}
