package policy

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/askbridge/askbridge/bridge"
)

// AwaySettings is the group of [Holder.Settings] that holds the switches for away and for cover.
const AwaySettings = "presence"

// The names of the switches. A person's name follows each prefix. A switch that is off is not stored,
// and one that is on holds switchedOn. The shared one may instead hold a JSON list of the people who keep it on.
const (
	sharedAway  = "away"
	awayPrefix  = "away:"
	coverPrefix = "cover:"
	switchedOn  = "on"
)

// HasPeople reports whether the server knows any person.
func (h *Holder) HasPeople() bool { return len(h.Policy().People) > 0 }

// Person returns whom an actor stands for. Someone with no name of their own acts as the person whose channel they use.
func (h *Holder) Person(by bridge.Actor) string {
	if by = h.Identify(by); by.Person != "" {
		return by.Person
	}
	route, _ := h.Route(by.Via)
	return route.Plan.Person
}

// Away reports whether a person has said that they are away from the desk. The empty name reads the shared switch.
func (h *Holder) Away(ctx context.Context, person string) (bool, error) {
	if person != "" {
		return h.switched(ctx, awayPrefix+person)
	}
	shared, _, err := h.sharedAway(ctx)
	return shared.For(""), err
}

// AwayOn reports whether a channel with only_away takes what owner's agents send. It follows its
// person, or else that owner. It reads the store only for such a channel.
func (h *Holder) AwayOn(ctx context.Context, route bridge.Route, owner string) (bool, error) {
	if !route.Plan.OnlyAway {
		return false, nil
	}
	person := route.Plan.Person
	if person == "" {
		person = owner
	}
	shared, _, err := h.sharedAway(ctx)
	if err != nil || shared.For(person) || owner == "" {
		return shared.For(person), err
	}
	return h.Away(ctx, person)
}

// SetAway sets a person's switch, or with the empty name the shared one, for every node.
// Turning it on sends the open waits to the channels that are kept for it.
func (h *Holder) SetAway(ctx context.Context, person string, away bool, by bridge.Actor) error {
	if person != "" {
		if err := h.Policy().CheckPerson("person", person); err != nil {
			return err
		}
	}
	err := h.saveAway(ctx, person, away)
	if err != nil {
		return err
	}
	h.logSwitch(ctx, sharedAway, person, away, by)
	for _, route := range h.Routes() {
		if theirs := person == "" || route.Plan.Person == "" || route.Plan.Person == person; err == nil && away && route.Plan.OnlyAway && theirs {
			err = h.OnAway(ctx, route.Name)
		}
	}
	return err
}

func (h *Holder) saveAway(ctx context.Context, person string, away bool) error {
	for {
		if err := h.swapAway(ctx, person, away); !errors.Is(err, bridge.ErrConflict) {
			return err
		}
	}
}

// swapAway changes a person's switch and the shared one in one write.
func (h *Holder) swapAway(ctx context.Context, person string, away bool) error {
	kind := settingsKind(AwaySettings)
	if person == "" {
		return h.store.Save(ctx, kind, sharedAway, switchValue(away))
	}
	shared, stored, err := h.sharedAway(ctx)
	if err != nil {
		return err
	}
	own, err := h.store.Load(ctx, kind, awayPrefix+person)
	if err != nil {
		return err
	}
	shared = shared.Set(person, away, h.Policy().Answerers())
	value := switchValue(shared.Everyone)
	if len(shared.People) > 0 {
		value, _ = json.Marshal(shared.People) // Strings cannot fail.
	}
	return h.store.Swap(ctx, []bridge.Swap{
		{Kind: kind, Name: sharedAway, Old: stored, New: value},
		{Kind: kind, Name: awayPrefix + person, Old: own, New: switchValue(away)},
	})
}

// sharedAway also returns the switch as it is stored. Someone who has been removed keeps it on no longer.
func (h *Holder) sharedAway(ctx context.Context) (s bridge.SharedAway, stored []byte, err error) {
	if stored, err = h.store.Load(ctx, settingsKind(AwaySettings), sharedAway); stored == nil {
		return s, nil, err
	}
	s.Everyone = json.Unmarshal(stored, &s.People) != nil
	people := h.Policy().Answerers()
	s.People = slices.DeleteFunc(s.People, func(name string) bool { return !slices.Contains(people, name) })
	return s, stored, nil
}

// CoverOf names a person's cover. It is empty if they have none.
func (h *Holder) CoverOf(person string) string {
	if chain := h.Policy().CoverChain(person); chain != nil {
		return chain[1]
	}
	return ""
}

// Covered reports whether a person has switched cover on. The switch counts only while they have a cover.
func (h *Holder) Covered(ctx context.Context, person string) (bool, error) {
	if h.CoverOf(person) == "" {
		return false, nil
	}
	return h.switched(ctx, coverPrefix+person)
}

// SetCovered sets a person's cover switch, for every node. While it is on their questions go to their cover too, the open ones at once.
// Turning it on also turns away on, or their agents' own prompts would wait at an empty desk.
func (h *Holder) SetCovered(ctx context.Context, person string, on bool, by bridge.Actor) error {
	if person == "" {
		return &bridge.ForbiddenError{Reason: "only a person has a cover; use your own key or chat account, or name the person"}
	}
	if err := h.Policy().CheckPerson("person", person); err != nil {
		return err
	}
	if on && h.CoverOf(person) == "" {
		return bridge.Invalid("cover", "is not set for %s; name one with `askbridge people set %s --cover NAME`", person, person)
	}
	if on {
		if err := h.SetAway(ctx, person, true, by); err != nil {
			return err
		}
	}
	if err := h.store.Save(ctx, settingsKind(AwaySettings), coverPrefix+person, switchValue(on)); err != nil {
		return err
	}
	h.logSwitch(ctx, "cover", person, on, by)
	return h.OnCover(ctx)
}

// ClearSwitches turns off the switches of someone who has been removed, so that they start afresh if they return.
func (h *Holder) ClearSwitches(ctx context.Context, person string) error {
	return errors.Join(h.saveAway(ctx, person, false), h.store.Save(ctx, settingsKind(AwaySettings), coverPrefix+person, nil))
}

func (h *Holder) switched(ctx context.Context, name string) (bool, error) {
	value, err := h.store.Load(ctx, settingsKind(AwaySettings), name)
	return value != nil, err
}

func switchValue(on bool) []byte {
	if on {
		return []byte(switchedOn)
	}
	return nil
}

// logSwitch tells the person, and those who see everything.
func (h *Holder) logSwitch(ctx context.Context, name, person string, on bool, by bridge.Actor) {
	entry := bridge.LogEntry{Type: bridge.EventSettings, Data: map[string]any{"group": AwaySettings, "name": name, "on": on, "by": by.By, "via": by.Via}}
	if person != "" {
		entry.Data["for"], entry.Audience = person, &bridge.Audience{Owner: person}
	}
	h.events.Record(ctx, entry)
}
