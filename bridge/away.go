package bridge

import (
	"context"
	"slices"
)

// SharedAway is the away switch that agents with no owner follow. It is on while anyone is away.
// Setting a person's own switch adds them to People or removes them, so it stays on until the last is back.
type SharedAway struct {
	// Everyone is set when it was turned on for no person in particular.
	Everyone bool
	People   []string
}

// For reports whether it is on for a person. For the empty name, it reports whether it is on at all.
func (s SharedAway) For(person string) bool {
	return s.Everyone || slices.Contains(s.People, person) || person == "" && len(s.People) > 0
}

// Set returns the switch once a person has left or come back. all names everyone who could be away.
func (s SharedAway) Set(person string, away bool, all []string) SharedAway {
	switch {
	case person == "":
		return SharedAway{Everyone: away}
	case away == s.For(person):
		return s
	case away:
		return SharedAway{People: append(slices.Clip(s.People), person)}
	case s.Everyone:
		s.People = all
	}
	return SharedAway{People: slices.DeleteFunc(slices.Clone(s.People), func(name string) bool { return name == person })}
}

// Team is the part of an [Inbox] for each person's switches, and for passing a wait to a colleague.
type Team interface {
	// HasPeople reports whether the server knows any person.
	HasPeople() bool
	// Person returns whom an actor stands for, or "" for someone who is none of the people.
	Person(by Actor) string
	Away(ctx context.Context, person string) (bool, error)
	SetAway(ctx context.Context, person string, away bool, by Actor) error

	CoverOf(person string) string
	Covered(ctx context.Context, person string) (bool, error)
	SetCovered(ctx context.Context, person string, on bool, by Actor) error

	Colleagues(ctx context.Context, id string, by Actor) ([]string, error)
	HandOver(ctx context.Context, id, to string, by Actor) (Wait, error)
}
