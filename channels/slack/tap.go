package slack

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// tap is a press of a card's button or checkbox.
type tap struct {
	person
	card cardID
	// on is the message that was tapped, which may be a twin.
	on address
	// action is what the tap asks for, and number the position that goes with it.
	action string
	number int
	// ticked holds the options that are ticked on the person's own screen.
	ticked          []int
	source, trigger string
}

func (r *receiver) queueTap(ctx context.Context, i interaction, a action) {
	t := tap{card: parseBlockID(a.Block), on: address{i.Channel.ID, i.Container.TS}, ticked: ticked(i.State, a), trigger: i.Trigger}
	t.person = person{route: r.route(t.card), user: i.User.ID, handle: i.User.Name, at: address{Channel: t.on.Channel}}
	t.source = t.on.ref() + "/" + t.user + "/" + a.TS
	verb, number, _ := strings.Cut(a.ID, ":")
	t.action = verb
	t.number, _ = strconv.Atoi(number) // some actions have none

	switch {
	case t.action == actBrowse:
	case t.route == nil:
		t.route = cmp.Or(r.findRoute(func(c *channel) bool { return c.target == t.on.Channel }), r.routes[0])
		r.tasks.Go(func() { t.tell(ctx, t.why(bridge.Wait{}, bridge.ErrNotFound)) })
	case t.action == actTick:
		r.tasks.InTurn("ticks "+t.on.ref(), func() { r.tap(ctx, t) })
	default:
		r.tasks.Go(func() { r.tap(ctx, t) })
	}
}

// ticked returns the positions that a payload shows as ticked, in order.
func ticked(screen inputs, a action) (positions []int) {
	options := slices.Clone(a.Ticked)
	for block, groups := range screen.Values {
		for _, group := range groups {
			if block != a.Block {
				options = append(options, group.Ticked...)
			}
		}
	}
	for _, option := range options {
		if position, err := strconv.Atoi(option.Value); err == nil {
			positions = append(positions, position)
		}
	}
	slices.Sort(positions)
	return positions
}

func (r *receiver) tap(ctx context.Context, t tap) {
	if err := r.admit(ctx, t.person, t.card.Wait); err != nil {
		t.tell(ctx, t.why(bridge.Wait{}, err))
		return
	}
	w, err := r.act(ctx, t)
	if err != nil {
		t.tell(ctx, t.why(w, err))
	}
	if w.ID != "" && !w.Open() {
		r.settleTwin(ctx, t.route, w, t.on)
	}
}

// act does what an allowed person's tap asks, and returns the wait as it then stands.
func (r *receiver) act(ctx context.Context, t tap) (bridge.Wait, error) {
	if t.action == actReply {
		return r.openDialog(ctx, t)
	}
	w, err := r.in.Get(ctx, t.card.Wait)
	if err != nil {
		return w, err
	}
	a := bridge.Answer{Source: t.source}
	switch t.action {
	case actTick:
		return r.pick(ctx, t, w)
	case actChoose:
		a.Selected = labels(w, t.number)
	case actDone:
		if a.Selected = labels(w, t.ticked...); len(a.Selected) == 0 && w.Open() {
			t.tell(ctx, t.route.language.Say("Tick at least one option first, or use Reply.", "请先勾选至少一项，或使用“回复”。"))
			return w, nil
		}
	}
	if w, _, err = r.answer(ctx, t.person, w, a); err == nil && w.Open() {
		t.tell(ctx, t.route.language.Counted(w))
	}
	return w, err
}

// pick stores the ticks of one group of checkboxes, for the next redraw to keep.
func (r *receiver) pick(ctx context.Context, t tap, w bridge.Wait) (bridge.Wait, error) {
	if !w.Open() {
		return w, &bridge.ClosedError{Status: w.Status}
	}
	picked := w.Deliveries[t.route.Name].Picked
	for option := t.number; option < t.number+maxCheckboxes; option++ {
		on := slices.Contains(t.ticked, option)
		if on == slices.Contains(picked, option) {
			continue
		}
		now, err := r.in.Pick(ctx, w.ID, t.route.Name, option, on)
		if errors.Is(err, bridge.ErrUnavailable) {
			// Nothing is lost: the ticks are on the person's screen, where Done reads them.
			return w, nil
		}
		if w = now; err != nil {
			return w, err
		}
	}
	return w, nil
}

// labels returns the choices at the given positions.
func labels(w bridge.Wait, positions ...int) (chosen []string) {
	for i, choice := range w.Question.Choices() {
		if slices.Contains(positions, i) {
			chosen = append(chosen, choice)
		}
	}
	return chosen
}
