// Package rest owns what every HTTP route shares: who may call it, reading a request,
// writing a reply, and the translations between the bridge's types and the API's.
package rest

import (
	"cmp"
	"net/http"

	"github.com/askbridge/askbridge/bridge"
)

// Role is what a key may do. As a route's Allow, it is a set of roles.
type Role uint16

// The roles, and the sets of them that routes use.
const (
	// Operator may do everything. With no keys set, the account that runs the server is one.
	Operator Role = 1 << iota
	// Member is a person who asks, and reads and answers what concerns them.
	Member
	// Viewer reads every wait and agent, and changes nothing.
	Viewer
	// Auditor reads the event log, and no wait or agent.
	Auditor
	// Agent asks, and reads what it asked.
	Agent
	// Nobody is a caller with no key, or a wrong one.
	Nobody
	// NotOwner is a caller of a server with no keys who is not known to be its owner.
	NotOwner
	// Keyless is only for Allow. It lets the server's owner, with no key, finish a wait that was
	// asked before the server had keys: the one that the route's {id} names.
	Keyless
	// Machine is only for Allow. It lets in the stored key of a machine, which has the role Agent, and no other agent's key.
	Machine

	Answerers = Operator | Member
	Readers   = Answerers | Viewer
	Askers    = Answerers | Agent
	AnyKey    = Readers | Askers | Auditor
	Anyone    = AnyKey | Nobody
	// Public routes are the only ones that a server with no keys serves to other accounts.
	Public = Anyone | NotOwner
)

func (r Role) String() string {
	switch r {
	case Operator:
		return "operator"
	case Member:
		return "member"
	case Viewer:
		return "viewer"
	case Auditor:
		return "auditor"
	case Agent:
		return "agent"
	default:
		return "nobody"
	}
}

// Identity is who made a request.
type Identity struct {
	Role Role
	// Credential names the key that was presented.
	Credential string
	// Person is empty for a shared key, which names nobody.
	Person string
	// Owner is whose the waits and agents of this key are: its person, or the owner of an agent's key. It may be empty.
	Owner string
	// Stored is the hash of the key, if it is a stored one.
	Stored string
	// Refused says why a stored key stands for Nobody. RefusedKey is its credential, if the server knows it.
	Refused, RefusedKey string
	// Local is set for a request from this machine that came through no proxy.
	Local bool
}

// Caller returns the identity as the bridge knows it, in a session that may be empty.
func (who Identity) Caller(session string) bridge.Caller {
	c := bridge.Caller{Credential: who.Credential, Owner: who.Owner, Session: session, Confined: who.Role&Readers == 0}
	if who.Role == Member {
		c.Member = who.Person
	}
	return c
}

// GetsCounts reports whether a health check may tell the identity how many waits there are.
// Once there are people, that takes a key which reads waits.
func (who Identity) GetsCounts(p bridge.Policy) bool {
	return who.SeesAll(p) || who.Role&(Member|Agent) != 0
}

// SeesAll reports whether the identity may know of the whole server. With no people, any key may.
func (who Identity) SeesAll(p bridge.Policy) bool {
	return len(p.People) == 0 || who.Role&(Operator|Viewer) != 0
}

// Actor returns the identity as the author of an answer or a cancel. The
// Askbridge-Via header may name one of our own surfaces, but never a channel.
func (who Identity) Actor(r *http.Request) bridge.Actor {
	via := r.Header.Get("Askbridge-Via")
	if via != "console" && via != "cli" && via != "mcp" {
		via = "api"
	}
	return bridge.Actor{By: cmp.Or(who.Person, who.Credential), Person: who.Person, Via: via}
}

// Route is one pattern of http.ServeMux and its handler.
type Route struct {
	Pattern string
	Allow   Role
	Handle  Handler
}

// Handler writes the reply, or returns an error for [WriteError] having written nothing.
type Handler func(w http.ResponseWriter, r *http.Request, who Identity) error
