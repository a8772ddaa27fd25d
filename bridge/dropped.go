package bridge

import "slices"

// admit refuses someone whom the config has dropped, and discounts any yes that such a person has given.
func (p Policy) admit(w Wait, by Actor) (Wait, error) {
	if p.Dropped == nil || !w.Open() {
		return w, nil
	}
	if p.Dropped(by, w) {
		return w, &ForbiddenError{"the config no longer lets you answer here; if that is a mistake, `askbridge status` says what to mend"}
	}
	if dropped := func(v Vote) bool { return p.Dropped(v.Actor, w) }; slices.ContainsFunc(w.Quorum.Votes, dropped) {
		w = w.edit()
		w.Quorum.Votes = slices.DeleteFunc(slices.Clone(w.Quorum.Votes), dropped)
	}
	return w, nil
}
