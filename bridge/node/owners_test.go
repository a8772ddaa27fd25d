package node_test

import "github.com/askbridge/askbridge/bridge"

func members(names ...string) map[string]bridge.Person {
	people := map[string]bridge.Person{}
	for _, name := range names {
		people[name] = bridge.Person{Role: bridge.RoleMember}
	}
	return people
}
