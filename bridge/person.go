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
	// KeepsShared is set for someone whom the shared channels were set up to reach. What they own still goes to all of those.
	KeepsShared bool
}
