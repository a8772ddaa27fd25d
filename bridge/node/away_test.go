package node_test

import (
	"sync"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

func (o *office) setAway(person string, away bool) {
	o.Helper()
	o.equal(o.SetAway(o.Context(), person, away, as(person)), nil)
	pass(time.Second)
}

// expectAway checks which switches are on. The empty name is the shared one.
func (o *office) expectAway(want ...string) {
	o.Helper()
	var got []string
	for _, name := range []string{"", "ada", "bob", "cy"} {
		if must(o.Away(o.Context(), name)) {
			got = append(got, name)
		}
	}
	o.equal(got, want)
}

func TestSharedSwitchStaysOnUntilTheLastPersonIsBack(t *testing.T) {
	inOffice(t, nil, func(o *office) {
		var leaving sync.WaitGroup
		for _, name := range []string{"ada", "bob"} {
			leaving.Go(func() { must(0, o.SetAway(o.Context(), name, true, as(name))) })
		}
		leaving.Wait()
		o.expectAway("", "ada", "bob")
		o.setAway("ada", false)
		o.expectAway("", "bob")
		o.setAway("bob", false)
		o.expectAway()

		o.setAway("", true)
		o.expectAway("")
		o.setAway("ada", false)
		o.setAway("bob", false)
		o.expectAway("")
		o.setAway("cy", false)
		o.expectAway()

		o.setAway("ada", true)
		o.setAway("", false)
		o.expectAway("ada")
		o.setAway("ada", true)
		o.change("ada", bridge.Person{Role: bridge.RoleAuditor})
		o.equal(must(o.Away(o.Context(), "")), false)
		o.refused(o.SetAway(o.Context(), "eve", true, bridge.Actor{}), `"eve" is not one`)
	})
}

func TestOnlyAwayFollowsTheChannelsPerson(t *testing.T) {
	inOffice(t, nil, func(o *office) {
		for name := range o.phones {
			o.plans[name] = bridge.Plan{OnlyAway: true}
		}
		o.start()
		own, common := o.adaAsks(), o.asks("nobody's", bridge.Question{Text: "Anyone?"})
		o.setAway("bob", true)
		news := must(o.Notify(o.Context(), bridge.Asker{Credential: "ada"}, "", "Built"))
		pass(time.Minute)
		o.expectCards(own)
		o.expectCards(news)
		o.expectCards(common, "bob")
		o.setAway("ada", true)
		o.expectCards(own, "ada")
		o.expectCards(common, "ada", "bob")
		o.setAway("", true)
		o.expectCards(common, "ada", "bob", "cy")
	})
}
