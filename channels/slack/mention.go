package slack

import (
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// maxMentions keeps a long allow list from crowding the question off its card.
const maxMentions = 50

// shared reports whether the route posts where colleagues talk, and not in a direct message.
func (c *channel) shared() bool {
	return strings.HasPrefix(c.target, "C") || strings.HasPrefix(c.target, "G")
}

// mention returns markup that names those whose answer v is waiting for, or "". In a
// shared channel, Slack alerts a phone only for a message that mentions its owner.
func (c *channel) mention(v bridge.View) string {
	if !c.shared() || !v.Open() || v.Quiet {
		return ""
	}
	var mentions []string
	for _, user := range c.allow {
		name, mention := c.Names[user], "<@"+user+">"
		awaited := !v.Ruled() || slices.Contains(v.Quorum.Approvers, name) && !slices.Contains(v.Quorum.Voters(), name)
		if awaited && !slices.Contains(mentions, mention) && len(mentions) < maxMentions {
			mentions = append(mentions, mention)
		}
	}
	return strings.Join(mentions, " ")
}
