package people

import (
	"fmt"
	"slices"

	"github.com/askbridge/askbridge/bridge"
)

// routing is who gets what, at one moment.
type routing struct {
	policy bridge.Policy
	routes []bridge.Route
	// sharedKeysOwner may be empty.
	sharedKeysOwner string
}

func (p *People) routing() routing {
	return routing{p.Policy.Policy(), p.Server.Running(), p.Server.Team().SharedKeysOwner()}
}

func (r routing) sends(owner string, route bridge.Route) bool {
	return r.policy.ChannelReach(route, r.routes).Includes(bridge.Audience{Owner: owner})
}

// lostChannels has a note for each shared channel that got a person's questions before a change, and now does not.
// If the change gave them the shared keys, the questions of those keys count as theirs.
func (p *People) lostChannels(name string, before routing) (notes []string) {
	now, owners := p.routing(), []string{name}
	if now.sharedKeysOwner == name {
		owners = append(owners, before.sharedKeysOwner)
	}
	for _, route := range before.routes {
		got := slices.ContainsFunc(owners, func(owner string) bool { return before.sends(owner, route) })
		if got && route.Plan.Person == "" && route.Reader == "" && !now.sends(name, route) && p.Server.Team().MayAnswer(name) {
			notes = append(notes, fmt.Sprintf("the channel %s no longer gets %s's questions; to make it theirs, %s", route.Name, name, p.stepToOwn(route, name)))
		}
	}
	return notes
}

// stepToOwn says how to make a channel a person's, which depends on where it was set up.
func (p *People) stepToOwn(route bridge.Route, name string) string {
	switch route.Source {
	case "store":
		return fmt.Sprintf(`edit it in the console's settings, and choose %s under "Whose it is"`, name)
	case "default":
		return fmt.Sprintf("add [channels.%s] with type = %q and person = %q to the config", route.Name, route.Type, name)
	default:
		return fmt.Sprintf("add person = %q under [channels.%s] in the config", name, route.Name)
	}
}
