// Package faults tests the promises of docs/reliability.md on real processes. Agents ask
// and people answer and send messages while nodes, Redis, its links and the chat services fail. Each side
// writes what it sees in a ledger, and a checker then reads the whole history.
package faults

import (
	"flag"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
)

var (
	seed    = flag.Uint64("seed", 1, "chooses the questions, the answers and the faults")
	waits   = flag.Int("waits", 150, "questions to ask in each set-up")
	kills   = flag.Int("kills", 4, "nodes to kill in each set-up")
	planted = flag.Bool("planted", false, "also build askbridge with bugs, and check that each is caught")
)

func TestMain(m *testing.M) { harness.MainWithOwnBinary(m) }

// setUp is a way to run askbridge.
type setUp struct {
	name  string
	nodes int
	redis bool
}

func onRedis() setUp    { return setUp{name: "redis", nodes: 3, redis: true} }
func onEmbedded() setUp { return setUp{name: "embedded", nodes: 1} }

func TestNothingIsLostUnderFaults(t *testing.T) {
	for _, s := range []setUp{onRedis(), onEmbedded()} {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			verdict := check(run(t, s, harness.Binary()))
			t.Logf("seed %d\n%s", *seed, verdict.tally)
			if len(verdict.violations) > 0 {
				t.Error(verdict)
			}
		})
	}
}
