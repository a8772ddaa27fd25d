package bridge

import (
	"cmp"
	"context"
	"time"
)

// A grant is a permission that a person has allowed for the rest of its agent's session. It is no record of
// its own: it is the answered wait. So it is stored with the answer, and exported and deleted with the wait.

// ViaGrant is the [Actor.Via] of a wait that a grant answered.
const ViaGrant = "grant"

// Scope is what a grant covers: one Command in one Dir, or changes to one File. A later
// permission is covered only if its scope is equal. The asker decides which permissions have one.
type Scope struct {
	Command string `json:"command,omitempty"`
	Dir     string `json:"dir,omitempty"`
	File    string `json:"file,omitempty"`
}

// MaxScope is the most characters in each part of a scope, so that a card can show it whole.
const MaxScope = 300

// IsZero reports whether there is nothing to grant.
func (s Scope) IsZero() bool { return s == Scope{} }

func (s Scope) check(permission bool) error {
	switch {
	case s.IsZero():
		return nil
	case !permission:
		return Invalid("scope", "needs a permission")
	case (s.Command == "") != (s.Dir == "") || (s.Command == "") == (s.File == ""):
		return Invalid("scope", "must have a command and a dir, or only a file")
	}
	return checkLines(line{"scope.command", s.Command, MaxScope}, line{"scope.dir", s.Dir, MaxScope}, line{"scope.file", s.File, MaxScope})
}

// GrantIndex holds an agent's grants that have not been revoked, by when they were given.
func GrantIndex(agentID string) string { return "grants:" + agentID }

// Grantable returns what an Allow for the session covers. It is zero where that is not offered:
// with no conversation for it to end with, or when one person's yes is not enough.
func (w Wait) Grantable() Scope {
	if w.Asker.Conversation == "" || w.Quorum.Needed > 1 {
		return Scope{}
	}
	return w.Question.Scope
}

// GrantableBy is Grantable on a person's channel. A colleague has been given the wait, and not the rest of its session.
func (w Wait) GrantableBy(person string) Scope {
	if owner := w.Asker.Owner; w.Open() && owner != "" && person != "" && person != owner {
		return Scope{}
	}
	return w.Grantable()
}

// IsGrant reports whether the wait was allowed for the session, and has not been revoked.
func (w Wait) IsGrant() bool { return w.Answer.ForSession && !w.Revoked }

// GrantsTo reports whether the wait is a grant that holds for an agent. One that has gone loses its grants, even if it is resumed.
// One that takes over another's wait gets its answer, and not its grant.
func (w Wait) GrantsTo(a Agent) bool {
	return w.IsGrant() && w.Asker.AgentID() == a.ID && !a.Gone() && !w.ClosedAt.Before(a.JoinedAt)
}

// Revoke ends a grant. The permission that it was given on stays allowed.
func (w Wait) Revoke(by Actor, now time.Time) (Wait, error) {
	switch {
	case !w.Answer.ForSession:
		return w, ErrNotFound
	case w.Revoked:
		return w, nil
	}
	w = w.edit()
	w.Revoked = true
	return w.record(Event{Type: EventRevoked, At: now, Actor: by}), nil
}

// AllowedBy answers a new wait from a grant, in the name of the person who gave that. No channel is told.
func (w Wait) AllowedBy(grant Wait) Wait {
	by := Actor{By: cmp.Or(grant.ClosedBy.By, grant.ClosedBy.Via), Person: grant.ClosedBy.Person, Via: ViaGrant}
	w = w.close(Answered, EventResponded, by, w.CreatedAt)
	w.Answer, w.Grant, w.Deliveries, w.Quiet = Answer{Selected: []string{Yes}}, grant.ID, nil, true
	return w
}

// Grants is the part of an [Inbox] that lists and revokes grants.
type Grants interface {
	Grants(ctx context.Context, a Agent) ([]Wait, error)
	Revoke(ctx context.Context, id string, by Actor) error
}
