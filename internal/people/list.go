package people

import (
	"fmt"
	"maps"
	"slices"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/web/client"
)

// List describes everyone in what [Merge] returned, given the server's policy and channels.
func List(team *configs.Config, policy bridge.Policy, routes []bridge.Route) []client.Person {
	people := []client.Person{}
	for _, name := range slices.Sorted(maps.Keys(team.People)) {
		people = append(people, describe(team, policy, routes, name))
	}
	return people
}

func describe(team *configs.Config, policy bridge.Policy, routes []bridge.Route, name string) client.Person {
	p := team.People[name]
	view := client.Person{
		Name: name, Source: "store", Role: string(p.BridgeRole()), QuietHours: p.QuietHours, TimeZone: p.TimeZone, Cover: p.Cover,
		Accounts: p.IDs, SharedKeys: p.SharedKeys,
	}
	if filed, inFile := team.Filed(name); inFile {
		set := map[string]bool{"role": true, "quietHours": filed.QuietHours != "", "timeZone": filed.TimeZone != "", "cover": filed.Cover != "", "coverAfter": filed.CoverAfter > 0}
		maps.DeleteFunc(set, func(_ string, isSet bool) bool { return !isSet })
		view.Source, view.InFile = "file", slices.Sorted(maps.Keys(set))
	}
	if p.CoverAfter > 0 {
		view.CoverAfter = configs.FormatDuration(p.CoverAfter)
	}
	for _, route := range routes {
		if route.Plan.Person == name {
			view.Channels = append(view.Channels, route.Name)
		}
	}
	if team.MayAnswer(name) {
		view.Hint = hint(team, policy, routes, view)
	}
	return view
}

// hint says why a person's questions may not reach them, or them alone.
func hint(team *configs.Config, policy bridge.Policy, routes []bridge.Route, p client.Person) string {
	fix := fmt.Sprintf("have them use their pairing link, or get a new one with `askbridge people pair %s`", p.Name)
	if !slices.ContainsFunc(routes, func(r bridge.Route) bool { return team.Sources().Chats[r.Type].ChatKey != "" }) {
		fix = fmt.Sprintf("add a bot with `askbridge setup` and pair them, or set person = %q on a channel", p.Name)
	}
	shared := slices.ContainsFunc(policy.RoutesFor(bridge.Audience{Owner: p.Name}, routes), func(r bridge.Route) bool { return r.Plan.Person == "" })
	switch {
	case p.Channels == nil && shared:
		return "has no channel of their own, so their questions go to the shared channels; " + fix
	case p.Channels == nil && policy.People[p.Name].HasChannel:
		return "has no channel that runs, so their questions show only in the console; turn theirs on, or see `askbridge doctor`"
	case p.Channels == nil:
		return "has no channel, so their questions show only in the console; " + fix
	case p.Cover != "" && !team.MayAnswer(p.Cover):
		return fmt.Sprintf("has %s as cover, who can no longer answer; name another cover", p.Cover)
	case shared:
		return fmt.Sprintf("has their questions sent to the shared channels too; to end that, set person = %q on their own", p.Name)
	default:
		return ""
	}
}
