package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"
)

// prose makes a search work as it would on real questions, with capitals, escapes and near misses.
const prose = "The migration renames `user_id` in \"orders\" and needs a lock.\nIt took 41 s on staging — shall I go on?\n\n"

// shortRetention lets the store reach its steady size within seconds.
const shortRetention = "[waits]\nretention = \"4s\"\n"

// scale prints how each store copes with a long history, and with a long life.
func scale(ctx context.Context, l load, binary string) error {
	embedded, onRedis := askbridge(binary)
	var columns []report
	for _, c := range []contender{embedded, onRedis} {
		out := report{}
		if err := c.run(ctx, "", func(s *server) error { return longHistory(ctx, s, l, out) }); err != nil {
			return err
		}
		if err := c.run(ctx, shortRetention, func(s *server) error { return longLife(ctx, s, l, out) }); err != nil {
			return err
		}
		fmt.Fprintln(os.Stderr, c.name, out)
		columns = append(columns, out)
	}
	fmt.Printf("| Measure | %s | %s |\n|---|---|---|\n", embedded.name, onRedis.name)
	for _, figure := range slices.Sorted(maps.Keys(columns[0])) {
		fmt.Printf("| %s | %.4g | %.4g |\n", figure, columns[0][figure], columns[1][figure])
	}
	return nil
}

// longHistory fills the store with l.count closed waits, and measures it before and after.
func longHistory(ctx context.Context, s *server, l load, out report) error {
	single := l
	single.count = 1000
	timeRound := func(history string) error {
		r, err := s.take(ctx, latency, single)
		out["Ask and answer, "+history+", median, ms"] = r["shown_p50_ms"] + r["resumed_p50_ms"]
		return err
	}
	fill := func(ctx context.Context, c *client, l load, _ int) (report, error) {
		c.context = strings.Repeat(prose, 1024/len(prose)+1)
		start, made := time.Now(), 0
		for _, n := range []int{l.count / 10, l.count} {
			if _, err := c.rounds(ctx, ctx, n-made); err != nil {
				return nil, err
			}
			made, out[fmt.Sprintf("Make %d round trips, s", n)] = n, time.Since(start).Seconds()
		}
		return report{}, nil
	}
	if err := timeRound("empty store"); err != nil {
		return err
	}
	if _, err := s.take(ctx, fill, l); err != nil {
		return err
	}
	if err := timeRound("full history"); err != nil {
		return err
	}

	kill(s.process)
	start := time.Now()
	if err := s.start(ctx); err != nil {
		return err
	}
	found, err := s.take(ctx, func(ctx context.Context, c *client, l load, pid int) (report, error) {
		out["Start after kill -9, ms"] = ms(time.Since(start))
		return search(ctx, c, l.count, pid)
	}, l)
	maps.DeleteFunc(found, func(figure string, _ float64) bool { return strings.HasPrefix(figure, "rss") })
	maps.Copy(out, found)
	return err
}

// search times words that no wait has, and that n have. The first is also the server's first read of its history.
// The last asks as the console does, for a first page that needs no exact total.
func search(ctx context.Context, c *client, n, pid int) (report, error) {
	out := report{}
	for _, s := range []struct {
		title, text, more string
		want              int
	}{
		{"Search 1, no match", "needs a rollback", "", 0},
		{"Search 2, all match", "ON STAGING", "", n},
		{"Search 3, Cyrillic, no match", "Откат", "", 0},
		{"Search 4, ten words, no match", "the migration renames orders and needs a lock on production", "", 0},
		{"Search 5, all match, first page", "ON STAGING", "&limit=25&exactTotal=false", n},
	} {
		start, ran := time.Now(), cpuTime(pid)
		data, err := c.call(ctx, "GET", "/api/history?q="+url.QueryEscape(s.text)+s.more, nil)
		out[s.title+", ms"], out[s.title+", server's processor ms"] = ms(time.Since(start)), ms(cpuTime(pid)-ran)
		found := struct {
			Total      int
			ExactTotal bool
		}{ExactTotal: true}
		if err := errors.Join(err, json.Unmarshal(data, &found)); err != nil {
			return nil, err
		}
		if found.Total > s.want || found.ExactTotal && found.Total < s.want {
			return nil, fmt.Errorf("a search for %q found %d waits, not %d", s.text, found.Total, s.want)
		}
	}
	return out, nil
}

// longLife makes twice l.count round trips, and notes the memory after each quarter.
func longLife(ctx context.Context, s *server, l load, out report) error {
	_, err := s.take(ctx, func(ctx context.Context, c *client, l load, pid int) (report, error) {
		for quarter := 1; quarter <= 4; quarter++ {
			if _, err := c.rounds(ctx, ctx, l.count/2); err != nil {
				return nil, err
			}
			out[fmt.Sprintf("Memory after %6d round trips, MiB", quarter*l.count/2)] = rssMiB(pid)
		}
		return report{}, nil
	}, l)
	return err
}
