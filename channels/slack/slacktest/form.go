package slacktest

import "slices"

// Fill is what a person enters for one question of a dialog that has several. Each question ends with a text input.
type Fill struct {
	Choose []string
	Text   string
}

// SubmitForm fills in a dialog's questions in order, and sends it as Submit does.
func (s *Server) SubmitForm(d Dialog, fills ...Fill) Ack {
	s.t.Helper()
	values := object{}
	for _, block := range d.view.Blocks {
		if block.Type != "input" {
			continue
		}
		if len(fills) == 0 {
			s.t.Fatalf("slacktest: the dialog has more questions than were filled in")
		}
		e, fill := block.Element, fills[0]
		state, chosen := object{"type": e.Type}, []object{}
		for _, option := range e.Options {
			if slices.Contains(fill.Choose, option.Text.label()) {
				chosen = append(chosen, object{"value": option.Value})
			}
		}
		switch {
		case e.Type == "checkboxes":
			state["selected_options"] = chosen
		case e.Type == "radio_buttons" && len(chosen) > 0:
			state["selected_option"] = chosen[0]
		case e.Type == "radio_buttons":
			state["selected_option"] = nil
		case fill.Text != "":
			state["value"], fills = fill.Text, fills[1:]
		case block.Optional:
			state["value"], fills = nil, fills[1:]
		default:
			s.t.Fatalf("slacktest: Slack does not send a dialog while %q is empty", block.Label.label())
		}
		values[block.BlockID] = object{e.ActionID: state}
	}
	return s.submit(d, values)
}
