package slack

import (
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// maxMentions keeps a long allow list from crowding the question off its card.
const maxMentions = 50

// shared reports whether the route posts where colleagues talk, and not in a direct message.
func (c *channel) shared() bool {
	return strings.HasPrefix(c.target, "C") || strings.HasPrefix(c.target, "G")
}

// mention returns markup that names those whose answer w is waiting for, or "". In a
// shared channel, Slack alerts a phone only for a message that mentions its owner.
func (c *channel) mention(w bridge.Wait) string {
	if !c.shared() || !w.Open() || w.Quiet {
		return ""
	}
	var mentions []string
	for _, user := range c.allow {
		name, mention := c.Names[user], "<@"+user+">"
		awaited := !channels.Ruled(w) || slices.Contains(w.Quorum.Approvers, name) && !slices.Contains(w.Quorum.Voters(), name)
		if awaited && !slices.Contains(mentions, mention) && len(mentions) < maxMentions {
			mentions = append(mentions, mention)
		}
	}
	return strings.Join(mentions, " ")
}
