package bridge

import "testing"

func TestChannelFindsOnlyWhatItMayShow(t *testing.T) {
	w := Wait{
		Status: Answered, Question: Question{Text: "The database's password?", Context: "On staging, with TOKEN=abc123xyz"},
		Asker: Asker{Project: "shop"}, Agent: AgentRef{ID: "agent_1", Name: "codex-heron"}, ClosedBy: Actor{By: "Ada"},
		Answer: Answer{Text: "hunter2"}, Corrections: []LateReply{{Text: "hunter3"}, {Text: "use the vault"}},
		Deliveries: map[string]Delivery{"phone": {Unmasked: true}},
	}
	plans := []Plan{{Unmasked: true}, {}, {Detail: DetailQuestion}, {Detail: DetailLink}}
	// Each query is found under that many of the plans, which show less and less.
	for query, foundUnder := range map[string]int{
		"": 4, "by:ada": 4,
		"password VAULT": 3, "project:shop": 3, "agent:heron": 3, "agent:ledger": 3, "“the vault”": 3,
		"staging": 2, "ada staging": 2,
		"abc123": 1, "token=a": 1, "hunter2": 1, "hunter3": 1,
		"by:shop": 0, "project:ada": 0, `"vault the"`: 0, "staging production": 0,
	} {
		for i, plan := range plans {
			view := w.HistoryViewUnder("phone", plan, []Agent{{ID: "agent_1", Name: "Ledger"}})
			if got := view.Matches(ParseQuery(query)); got != (i < foundUnder) {
				t.Errorf("under %+v, %q finds it: %v", plan, query, got)
			}
		}
	}
}
