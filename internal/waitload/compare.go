package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"
)

// trial is one measure of a new server, and the rows of the table that come from it.
type trial struct {
	take func(context.Context, *server) (report, error)
	rows []row
}

type row struct{ figure, title string }

func trials(l load) []trial {
	of := func(m measure, l load) func(context.Context, *server) (report, error) {
		return func(ctx context.Context, s *server) (report, error) {
			pause(ctx, time.Second)
			return s.take(ctx, m, l)
		}
	}
	single := l
	single.count = 1000
	return []trial{
		{of(throughput, l), []row{{"per_second", fmt.Sprintf("Round trips a second, %d askers", l.workers)}, {"rss_before_mib", "Idle server, MiB"}}},
		{of(latency, single), []row{{"resumed_p50_ms", "Answer to resumed agent, median, ms"}, {"resumed_p99_ms", "The same, 99th percentile, ms"}}},
		{stdioStart, []row{{"ready_ms", "stdio start to tool list, ms"}, {"rss_mib", "stdio process, MiB"}, {"private_mib", "Of which not shared, MiB"}}},
		{of(hold, l), []row{{"rss_held_mib", fmt.Sprintf("%d blocked callers, MiB", l.count)}, {"idle_cpu_percent", "Idle with those callers, % of a core"}}},
	}
}

// stdioStart leaves the server running, as it is for every agent but the first. The peer's stdio process is a server too, and needs the port.
func stdioStart(ctx context.Context, s *server) (report, error) {
	if pause(ctx, time.Second); s.stdio[0] == "node" {
		kill(s.process)
	}
	return coldstart(ctx, s.command(ctx, s.stdio...))
}

// compare takes every measure of every contender, in turns, and prints the medians with their ratios to the peer's.
func compare(ctx context.Context, l load, binary, peerFolder string) error {
	inMemory, withFiles := peer(peerFolder)
	embedded, onRedis := askbridge(binary)
	fmt.Printf("| Measure | %s | %s | %s |\n|---|---|---|---|\n", inMemory.name, embedded.name, onRedis.name)
	for i, t := range trials(l) {
		contenders := []contender{inMemory, embedded, onRedis}
		if i == 0 {
			contenders = append(contenders, withFiles)
		}
		reports, err := t.inTurns(ctx, l.turns, contenders)
		if err != nil {
			return err
		}
		for j, r := range t.rows {
			base, own, shared := median(reports[0], r.figure), median(reports[1], r.figure), median(reports[2], r.figure)
			note := ""
			if i == 0 && j == 0 {
				note = fmt.Sprintf(" (%.4g with its files)", median(reports[3], r.figure))
			}
			fmt.Printf("| %s | %.4g%s | %.4g (%.2f×) | %.4g (%.2f×) |\n", r.title, base, note, own, own/base, shared, shared/base)
		}
	}
	return nil
}

// inTurns returns each contender's reports, and shows each on stderr as it comes.
func (t trial) inTurns(ctx context.Context, turns int, contenders []contender) ([][]report, error) {
	reports := make([][]report, len(contenders))
	for range turns {
		for i, c := range contenders {
			err := c.run(ctx, "", func(s *server) error {
				out, err := t.take(ctx, s)
				reports[i] = append(reports[i], out)
				fmt.Fprintln(os.Stderr, c.name, out)
				return err
			})
			if err != nil {
				return nil, err
			}
		}
	}
	return reports, nil
}

func median(reports []report, figure string) float64 {
	var sample []float64
	for r := range slices.Values(reports) {
		sample = append(sample, r[figure])
	}
	return percentile(sample, 50)
}
