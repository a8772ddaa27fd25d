package bridge

import "time"

// Role is what a person may do, in a chat and with their own key.
type Role string

// The roles. The empty one is a member's.
const (
	// RoleMember sees and answers what concerns them.
	RoleMember Role = "member"
	// RoleOperator sees everything, and changes settings.
	RoleOperator Role = "operator"
	// RoleAuditor reads the log, and answers nothing.
	RoleAuditor Role = "auditor"
)

// Person is one of the people who share a server. [Policy.People] holds them by name.
type Person struct {
	Role  Role
	Quiet QuietHours
	// Cover names who gets their questions while they are off, and once one has been open for CoverAfter, if that is set.
	Cover      string
	CoverAfter time.Duration
	// HasChannel is set if a channel is theirs, even one that is turned off or cannot be opened.
	HasChannel bool
	// KeepsShared sends what they own to every shared channel too. It is set for someone in the config, and for
	// the owner of the shared keys, until a channel is expressly made theirs. So an older config routes as it did.
	KeepsShared bool
}
