package channels

import (
	"context"
	"crypto/rand"
	"errors"
	"regexp"
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// PrivateChats describes a type of channel on which one bot can have a private chat with each of many people.
// Such a chat's channel has the person's id under [Kind.ChatKey].
type PrivateChats struct {
	// BotKeys are the keys that the channel takes from the one that set the bot up.
	BotKeys []string
	// Link, if set, returns an address that opens a chat with a route's bot and sends it a pairing code.
	Link func(ctx context.Context, route bridge.Route, code string) (string, error)
}

// How [Spec.Pair] refuses.
var (
	ErrBadCode      = errors.New("wrong pairing code")
	ErrAccountTaken = errors.New("pairing refused for this account")
)

// NewPairingCode returns a code by which a colleague proves to the team's bot who they are.
func NewPairingCode() string { return "pair-" + rand.Text() }

var (
	// loneCode allows for a link's /start, for a slip in typing, and for the marks that are copied with a code.
	loneCode = Pattern("(?i)^(?:/start(?:@\\w+)? )?[\\s`*_\\\\]*pair\\\\?-([a-z2-7]{20,32})[\\s`*_.\\\\]*$")
	// codeInText is exact, so that other words are not taken for a code.
	codeInText = Pattern(`\bpair\\?-([A-Z2-7]{26})\b`)
)

// PairingCode returns the code in a message, or "". People paste their whole welcome, whose key must reach no agent.
func PairingCode(text string) string {
	for _, pattern := range []*regexp.Regexp{loneCode(), codeInText()} {
		if match := pattern.FindStringSubmatch(text); match != nil {
			return "pair-" + strings.ToUpper(match[1])
		}
	}
	return ""
}
