package bridge

import "slices"

// Audience is whom a wait, an agent or a log entry concerns. One with no owner and no approvers
// concerns everyone, and such waits are called the common pool.
type Audience struct {
	Owner      string   `json:"owner,omitempty"`
	Approvers  []string `json:"approvers,omitempty"`
	SharedWith []string `json:"sharedWith,omitempty"`
}

// Audience returns whom the wait concerns.
func (w Wait) Audience() Audience {
	return Audience{Owner: w.Asker.Owner, Approvers: w.Quorum.Approvers, SharedWith: w.SharedWith}
}

// AgentAudience returns whom an agent, its messages and its grants concern. That is its owner alone.
// An agent with no owner concerns those whom its waits do.
func (p Policy) AgentAudience(a Agent) Audience {
	if a.Owner != "" {
		return Audience{Owner: a.Owner}
	}
	return Audience{Approvers: p.quorum(Question{}, a.Project).Approvers}
}

// AsAgent returns the asker as an agent with only its owner and project, which decide who may message it.
func (a Asker) AsAgent() Agent { return Agent{Owner: a.Owner, Project: a.Project} }

// Common reports whether there is no owner and no rule.
func (a Audience) Common() bool { return a.Owner == "" && len(a.Approvers) == 0 }

// Concerns reports whether a person is in the audience.
func (a Audience) Concerns(person string) bool {
	return a.Common() || person != "" && (person == a.Owner || slices.Contains(a.Approvers, person) || slices.Contains(a.SharedWith, person))
}

// Reach is what someone may see. Every surface asks it, and so does routing. The zero Reach is everything.
type Reach struct {
	// limits must all admit an audience.
	limits []func(Audience) bool
	// rules say whom an agent with no owner concerns.
	rules []Rule
}

// Reach returns a person's reach: everything for an operator, nothing for an auditor, and otherwise what concerns them.
// A key that is no person's has the empty name, and no limit.
func (p Policy) Reach(person string) Reach {
	switch role := p.People[person].Role; {
	case person == "" || role == RoleOperator:
		return Reach{}
	case role == RoleAuditor:
		return p.limit(func(Audience) bool { return false })
	default:
		return p.limit(func(a Audience) bool { return a.Concerns(person) })
	}
}

// ChannelReach returns what one of the routes is sent. A person's channel gets what concerns them, even if they are an operator.
// A shared one gets what has no owner. It also gets an owned wait if the owner has [Person.KeepsShared],
// or if the wait concerns someone who has no channel of their own and can answer in that chat.
func (p Policy) ChannelReach(route Route, all []Route) Reach {
	if person := route.Plan.Person; person != "" {
		known := p.mayAnswer(person)
		return p.limit(func(a Audience) bool { return known && a.Concerns(person) })
	}
	relies := func(person string) bool { return p.reliesOn(person, route, all) }
	return p.limit(func(a Audience) bool {
		return a.Owner == "" || p.People[a.Owner].KeepsShared ||
			relies(a.Owner) || slices.ContainsFunc(a.Approvers, relies) || slices.ContainsFunc(a.SharedWith, relies)
	})
}

// reliesOn reports whether a route is a shared chat in which a person could answer, and they have no channel of their own.
func (p Policy) reliesOn(person string, route Route, all []Route) bool {
	hasOwn := p.People[person].HasChannel || slices.ContainsFunc(all, func(r Route) bool { return r.Plan.Person == person })
	return !hasOwn && p.mayAnswer(person) && route.Plan.Person == "" && route.Reader == "" && p.hasAccount(person, route.Type)
}

// mayAnswer reports whether a name is that of a member or an operator.
func (p Policy) mayAnswer(name string) bool {
	person, known := p.People[name]
	return known && person.Role != RoleAuditor
}

func (p Policy) limit(admits func(Audience) bool) Reach {
	return Reach{limits: []func(Audience) bool{admits}, rules: p.Rules}
}

// Named returns a reach that holds only what a person owns, approves or was given. It leaves out the common pool.
func Named(person string) Reach {
	return Policy{}.limit(func(a Audience) bool { return !a.Common() && a.Concerns(person) })
}

// Within returns what is in both reaches.
func (r Reach) Within(other Reach) Reach {
	if r.All() {
		return other
	}
	r.limits = slices.Concat(r.limits, other.limits)
	return r
}

// All reports whether the reach has no limit.
func (r Reach) All() bool { return len(r.limits) == 0 }

// Includes reports whether something with that audience is in reach.
func (r Reach) Includes(a Audience) bool {
	for _, admits := range r.limits {
		if !admits(a) {
			return false
		}
	}
	return true
}

// Sees reports whether a wait or a notification is in reach.
func (r Reach) Sees(w Wait) bool { return r.Includes(w.Audience()) }

// SeesAgent reports whether an agent is in reach, and with it its messages and its grants.
func (r Reach) SeesAgent(a Agent) bool { return r.Includes(Policy{Rules: r.rules}.AgentAudience(a)) }

// SeesEntry reports whether a log entry is in reach. One with no audience is only for those who see everything.
func (r Reach) SeesEntry(e LogEntry) bool {
	return r.All() || e.Audience != nil && r.Includes(*e.Audience)
}
