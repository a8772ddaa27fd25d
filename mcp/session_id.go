package mcp

import (
	"net/http"
	"strings"

	"github.com/mark3labs/mcp-go/server"

	"github.com/askbridge/askbridge/bridge"
)

// sessionIDs makes the session ids of one owner's keys. A wait shows its session to its approvers, and the library
// lets whoever has the id cancel that session's calls. So the id says whose it is, which any node can check.
type sessionIDs struct {
	*server.StatelessGeneratingSessionIdManager
	// owner is empty for a key that is nobody's, whose ids have no mark.
	owner string
}

// ResolveSessionIdManager returns the manager for the owner of a request's key. r is nil in the library's own clean-up.
func (ids sessionIDs) ResolveSessionIdManager(r *http.Request) server.SessionIdManager { //nolint:revive // the library's spelling
	if r != nil {
		ids.owner = peerFrom(r.Context()).owner
	}
	return ids
}

func (ids sessionIDs) Generate() string {
	return ids.mark(ids.StatelessGeneratingSessionIdManager.Generate())
}

func (ids sessionIDs) Validate(id string) (terminated bool, err error) {
	plain, _, _ := strings.Cut(id, ".")
	return ids.StatelessGeneratingSessionIdManager.Validate(plain)
}

func (ids sessionIDs) mark(plain string) string {
	if ids.owner == "" {
		return plain
	}
	return plain + "." + bridge.Digest(ids.owner, plain)[:12]
}

// foreign reports whether an id was made for another owner.
func (ids sessionIDs) foreign(id string) bool {
	plain, _, marked := strings.Cut(id, ".")
	return marked && id != ids.mark(plain)
}
