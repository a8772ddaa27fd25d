package hook

import (
	"sync"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// A call that is refused or cut short brings no event for its end.
func TestASubagentThatNeverEndsIsForgottenWithItsTurn(t *testing.T) {
	delegating := status{State: bridge.AgentWorking}.after(Agent{State: bridge.AgentWorking, Delegates: 1})
	for _, next := range []Agent{{State: bridge.AgentIdle}, {State: bridge.AgentWorking, Begins: true}} {
		if got := delegating.after(next); delegating.Subagents != 1 || got.Subagents != 0 {
			t.Errorf("%+v becomes %+v", delegating, got)
		}
	}
}

func TestEventsThatRunOutOfOrderLeaveTheLatestState(t *testing.T) {
	early, late := time.Unix(1, 0), time.Unix(2, 0)
	idle := status{State: bridge.AgentIdle, At: late, Task: "Fix it"}
	halted := status{State: bridge.AgentIdle, At: early, Halted: true}
	for name, c := range map[string]struct {
		before status
		event  Agent
		want   status
	}{
		"a late start": {idle, Agent{State: bridge.AgentWorking, At: early, Begins: true}, idle},
		"a late stop": {
			idle, Agent{State: bridge.AgentIdle, At: early, LastMessage: "Done"}, status{State: bridge.AgentIdle, At: late, Task: "Fix it", LastMessage: "Done"},
		},
		"a subagent":                  {idle, Agent{State: bridge.AgentWorking, At: late, Subagent: true}, idle},
		"a call beside an interrupt":  {halted, Agent{State: bridge.AgentWorking, At: late}, halted},
		"the turn after an interrupt": {halted, Agent{State: bridge.AgentWorking, At: late, Begins: true}, status{State: bridge.AgentWorking, At: late}},
	} {
		if got := c.before.after(c.event); got != c.want {
			t.Errorf("after %s the status is %+v, not %+v", name, got, c.want)
		}
	}
}

func TestAStatusIsNeverReadHalfWritten(t *testing.T) {
	state := State(t.TempDir())
	write := func(n int64) {
		if _, err := state.update("a", func(status) status { return status{Halted: true, At: time.Unix(n, 0)} }); err != nil {
			t.Error(err)
		}
	}
	write(0)
	var writing sync.WaitGroup
	defer writing.Wait()
	writing.Go(func() {
		for n := range int64(300) {
			write(n)
		}
	})
	for range 3000 {
		if now, _ := state.status("a"); !now.Halted {
			t.Fatal("a call would have missed the interrupt")
		}
	}
}
