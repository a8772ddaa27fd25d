package slack

import (
	"fmt"
	"strings"

	"github.com/askbridge/askbridge/channels"
)

// address names a message. Without a TS, it names a conversation.
type address struct {
	Channel string `json:"channel"`
	TS      string `json:"ts"`
}

// ref is how a receipt, or an answer's source, names the message.
func (a address) ref() string { return a.Channel + "/" + a.TS }

// cardID names a wait on one route. Every block of a card carries it, so a tap needs
// nothing that a process remembers, and works on a duplicate card too.
type cardID struct {
	// Route is a digest, because a channel's name may be of any length.
	Route string `json:"route"`
	Wait  string `json:"wait"`
}

// block returns the id of a card's nth block. Slack wants new ids at each update.
func (id cardID) block(rev, n int) string {
	return fmt.Sprintf("%d.%d:%s:%s", rev, n, id.Route, id.Wait)
}

// parseBlockID returns the zero cardID for a block that is not a card's.
func parseBlockID(block string) cardID {
	parts := strings.SplitN(block, ":", 3)
	if len(parts) < 3 {
		return cardID{}
	}
	return cardID{Route: parts[1], Wait: parts[2]}
}

// digest tells values apart without showing them.
func digest(value string) string { return channels.Digest(value)[:16] }
