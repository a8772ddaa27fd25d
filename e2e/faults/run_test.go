package faults

import (
	"context"
	"hash/crc32"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

const (
	// waitsPerRound keeps a run with many waits and few kills to a steady rate.
	waitsPerRound = 50
	// crowd is how many agents may be waiting before new rounds and faults are held back.
	// A slow machine then takes longer, and is not buried in retries.
	crowd = 250
	// stall is how long a run may go without progress. It covers a lease and the longest back-off.
	stall = harness.Patience + 30*time.Second
)

// play is one run.
type play struct {
	t       *testing.T
	script  script
	ledger  *ledger
	chats   *chats
	cluster *cluster
	// waiting counts the agents that have yet to learn how their waits ended, or to get their messages.
	waiting atomic.Int64
}

// run plays the script that the flags give, under faults, and returns what each side saw.
// The seed fixes what is asked, answered and broken; the scheduler still decides how they meet.
func run(t *testing.T, s setUp, binary string) history {
	p := &play{t: t, script: newScript(random("script"), *waits)}
	p.ledger = newLedger(p.script.questions)
	p.chats = startChats(t, p.ledger)
	p.cluster = startCluster(t, s, binary, p.chats.open(p.script.desks))
	p.cluster.startMachines(t, p.script.questions)

	// Faults end with the last round. Agents and people go on until nothing is left to do.
	var faults, cast sync.WaitGroup
	ctx, stop := context.WithCancel(t.Context())
	storm, calm := context.WithCancel(ctx)
	finish := func() { calm(); stop(); faults.Wait(); cast.Wait() }
	defer finish()
	cast.Go(func() { (&people{play: p}).run(ctx) })
	for _, l := range p.listeners() {
		cast.Go(func() { l.run(ctx, storm) })
	}
	for _, target := range p.targets() {
		faults.Go(func() { p.inflict(storm, target) })
	}
	p.playRounds(ctx, &cast)
	calm()
	faults.Wait()
	if !await(ctx, 0, p.unfinished) {
		t.Logf("gave up after %s without progress", stall)
	}
	finish()
	p.export()
	return p.ledger.history
}

// random gives each part of a run numbers of its own, so that none depends on another's timing.
func random(part string) *rand.Rand {
	return rand.New(rand.NewPCG(*seed, uint64(crc32.ChecksumIEEE([]byte(part)))))
}

// playRounds starts the agents at a steady rate, and kills nodes among them.
func (p *play) playRounds(ctx context.Context, cast *sync.WaitGroup) {
	r, rounds := random("kills"), max(*kills, *waits/waitsPerRound, 1)
	for i := 0; i < rounds && p.awaitRoom(ctx); i++ {
		// before returns how many of n come before a round.
		before := func(n, round int) int { return n * round / rounds }
		share, started := p.script.questions[before(*waits, i):before(*waits, i+1)], make(chan struct{})
		cast.Go(func() {
			defer close(started)
			for _, q := range share {
				p.waiting.Add(1)
				cast.Go(func() {
					defer p.waiting.Add(-1)
					saw := (&agent{question: q, cluster: p.cluster}).run(ctx)
					p.ledger.write(func(h *history) { h.agents[q.tag] = saw })
				})
				sleep(ctx, round/time.Duration(len(share)))
			}
		})
		if before(*kills, i+1) > before(*kills, i) {
			p.killNode(r)
		}
		<-started
	}
}

func (p *play) awaitRoom(ctx context.Context) bool {
	return await(ctx, crowd, func() int { return int(p.waiting.Load()) })
}

// unfinished counts the agents that are waiting, the open waits, and what channels have yet to show.
func (p *play) unfinished() int {
	left, api := int(p.waiting.Load()), p.cluster.nodes[0].api()
	open, err := api.Waits(p.t.Context())
	if err != nil {
		return math.MaxInt
	}
	channels, err := api.Channels(p.t.Context())
	if err != nil {
		return math.MaxInt
	}
	for _, c := range channels {
		left += c.Queued
	}
	return left + len(open)
}

// await reports whether count came down to goal. It gives up once count has been nothing new
// for a long time, and leaves the checker to say what is wrong.
func await(ctx context.Context, goal int, count func() int) bool {
	seen := map[int]bool{}
	for progress := time.Now(); time.Since(progress) < stall; {
		n := count()
		if n <= goal {
			return true
		}
		if !seen[n] {
			seen[n], progress = true, time.Now()
		}
		if !sleep(ctx, 2*glanceEvery) {
			break
		}
	}
	return false
}

// export enters the store's account in the ledger. With -artifacts it is also kept, for
// whoever has to explain a violation.
func (p *play) export() {
	export, err := p.cluster.nodes[0].api().Export(p.t.Context(), client.ExportOptions{})
	harness.Must(p.t, err)
	defer export.Close()
	kept, err := os.Create(filepath.Join(p.t.ArtifactDir(), "export.jsonl"))
	harness.Must(p.t, err)
	defer kept.Close()
	harness.Must(p.t, p.ledger.readExport(io.TeeReader(export, kept)))
}
