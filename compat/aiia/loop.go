package aiia

import "maps"

// loop holds the fields with which the tool and the task routes tie a question to a piece of work.
type loop struct {
	LoopID    string `json:"loop_id"`
	Phase     string `json:"loop_phase"`
	Iteration string `json:"iteration_label"`
	Objective string `json:"loop_objective"`
	Criteria  string `json:"success_criteria"`
}

// fields returns every field by its name, cut to its length.
func (l loop) fields() map[string]string {
	return map[string]string{
		"loop_id": shortLine(l.LoopID, 64), "loop_phase": shortLine(l.Phase, 32), "iteration_label": shortLine(l.Iteration, 32),
		"loop_objective": shortLine(l.Objective, 500), "success_criteria": shortLine(l.Criteria, 500),
	}
}

// labels returns the fields that were given.
func (l loop) labels() map[string]string {
	labels := l.fields()
	maps.DeleteFunc(labels, func(_, value string) bool { return value == "" })
	return labels
}
