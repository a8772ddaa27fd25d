package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// warmup is how many round trips a latency run leaves out of its figures.
const warmup = 100

// report holds figures by name. Each name ends with its unit.
type report map[string]float64

// measure loads the server with the given process id.
type measure func(ctx context.Context, c *client, l load, pid int) (report, error)

func (m measure) take(ctx context.Context, l load, url string, pid int) (report, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c, err := connect(ctx, url, l.workers)
	if err != nil {
		return nil, err
	}
	defer c.http.CloseIdleConnections()
	before := rssMiB(pid)
	out, err := m(ctx, c, l, pid)
	if err != nil {
		return nil, err
	}
	out["rss_before_mib"], out["rss_end_mib"] = before, rssMiB(pid)
	return out, nil
}

// each calls f with 0 to n-1 from all the workers, until ctx ends or a call fails. It returns how many calls succeeded.
func (c *client) each(ctx context.Context, n int, f func(int) error) (int, error) {
	var next, done atomic.Int64
	workers, ctx := errgroup.WithContext(ctx)
	for range c.workers {
		workers.Go(func() error {
			for i := int(next.Add(1)); i <= n && ctx.Err() == nil; i = int(next.Add(1)) {
				if err := f(i - 1); err != nil {
					return err
				}
				done.Add(1)
			}
			return nil
		})
	}
	err := workers.Wait()
	return int(done.Load()), err
}

// rounds makes up to n round trips, starting none once window has ended.
func (c *client) rounds(ctx, window context.Context, n int) (int, error) {
	done, err := c.each(window, n, func(i int) error {
		_, _, err := c.round(ctx, i)
		return err
	})
	return done, errors.Join(err, ctx.Err())
}

func latency(ctx context.Context, c *client, l load, _ int) (report, error) {
	var shown, resumed []float64
	for i := range warmup + l.count {
		s, r, err := c.round(ctx, i)
		if err != nil {
			return nil, fmt.Errorf("round trip %d: %w", i, err)
		}
		shown, resumed = append(shown, ms(s)), append(resumed, ms(r))
	}
	return report{
		"shown_p50_ms": percentile(shown[warmup:], 50), "shown_p99_ms": percentile(shown[warmup:], 99),
		"resumed_p50_ms": percentile(resumed[warmup:], 50), "resumed_p99_ms": percentile(resumed[warmup:], 99),
	}, nil
}

func throughput(ctx context.Context, c *client, l load, pid int) (report, error) {
	window, cancel := context.WithTimeout(ctx, l.period)
	defer cancel()
	start, cpu := time.Now(), cpuTime(pid)
	done, err := c.rounds(ctx, window, math.MaxInt32)
	return report{
		"round_trips": float64(done), "per_second": math.Round(float64(done) / time.Since(start).Seconds()),
		"cpu_each_ms": ms((cpuTime(pid) - cpu) / time.Duration(max(done, 1))),
	}, err
}

// hold blocks callers, lets the server rest, lists the waits and answers them all.
func hold(ctx context.Context, c *client, l load, pid int) (report, error) {
	waits, shown := make([]*wait, l.count), make([]event, l.count)
	start := time.Now()
	if n, err := c.each(ctx, l.count, func(i int) error {
		waits[i] = c.ask(ctx, i)
		shown[i] = waits[i].appear()
		return shown[i].err
	}); n < l.count {
		return nil, fmt.Errorf("opened %d of %d waits: %w", n, l.count, errors.Join(err, ctx.Err()))
	}
	out := report{"open_ms": ms(time.Since(start)), "rss_held_mib": rssMiB(pid)}

	pause(ctx, l.period) // The runtime is still handing back what the rush took.
	start, cpu := time.Now(), cpuTime(pid)
	pause(ctx, l.period)
	out["idle_cpu_percent"] = 100 * float64(cpuTime(pid)-cpu) / float64(time.Since(start))

	start = time.Now()
	data, err := c.call(ctx, "GET", "/api/waits", nil)
	out["list_ms"] = ms(time.Since(start))
	var list struct{ Waits []struct{} }
	if err := errors.Join(err, json.Unmarshal(data, &list)); err != nil {
		return nil, fmt.Errorf("list the waits: %w", err)
	}
	if len(list.Waits) != l.count {
		return nil, fmt.Errorf("%d of %d waits are listed", len(list.Waits), l.count)
	}

	start = time.Now()
	if n, err := c.each(ctx, l.count, func(i int) error {
		_, err := c.answer(ctx, waits[i], shown[i].id)
		return err
	}); n < l.count {
		return nil, fmt.Errorf("%d of %d callers had their answer: %w", n, l.count, errors.Join(err, ctx.Err()))
	}
	out["answer_ms"] = ms(time.Since(start))
	return out, nil
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

func ms(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// percentile returns the nearest-rank percentile of a sample that is not empty.
func percentile(sample []float64, p int) float64 {
	return slices.Sorted(slices.Values(sample))[(len(sample)*p+99)/100-1]
}
