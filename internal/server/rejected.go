package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"

	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/web/guard"
)

// rejectedEdit is an edit of the config that is not in force. It can still shut people out,
// since whoever removes someone takes it for done.
type rejectedEdit struct {
	reason string
	// parsed is the latest such edit that was valid TOML, and nil if none was.
	parsed    *configs.Config
	announced bool
}

// ConfigError implements api.Admin.
func (n *server) ConfigError() string {
	if rejected := n.rejected.Load(); rejected != nil {
		return rejected.reason
	}
	return ""
}

// reject leaves the old settings running, less whom the edit drops, and tells people once.
func (n *server) reject(ctx context.Context, reason error) {
	last := *cmp.Or(n.rejected.Load(), &rejectedEdit{})
	parsed, _ := configs.Load(n.from) // Its error is the reason, or a part of it.
	edit := rejectedEdit{reason: reason.Error(), parsed: cmp.Or(parsed, last.parsed), announced: true}

	n.reloading.Lock()
	n.rejected.Store(&edit)
	n.setAccess()
	n.reloading.Unlock()

	if edit.reason != last.reason {
		n.log.Error("the edited config is not in force; the old one stays", "error", reason)
	}
	if last.announced {
		return
	}
	const message = "The edited config is not in force. The old one stays until this is mended:\n\n"
	if n.core.Delivery.Announce(ctx, message+"```\n"+edit.reason+"\n```") != nil {
		n.rejected.Store(&rejectedEdit{reason: edit.reason, parsed: edit.parsed}) // The next try at the edit announces it.
	}
}

// withoutDropped voids each key that the edit no longer has. They stay in the list, since a server with no keys asks for none.
func withoutDropped(keys []guard.Key, edit *configs.Config) []guard.Key {
	kept := guardRules(edit).Keys
	for i, key := range keys {
		if !slices.Contains(kept, key) {
			keys[i].Secret = rand.Text()
		}
	}
	return keys
}
