// Command waitload is askbridge's benchmark. It talks only to loopback, and reads
// memory and processor time from Linux's /proc. A lost or misdirected answer fails the run.
//
// These start servers of their own, and print the tables of docs/performance.md:
//
//	waitload [-turns 3] compare ASKBRIDGE PEER_FOLDER
//	waitload [-n 100000] scale ASKBRIDGE
//
// These take one measure of a running askbridge or turn-mcp-web, and print it as JSON:
//
//	waitload -url URL [-pid PID] [-n 1000] latency
//	waitload -url URL [-pid PID] [-c 50] [-t 10s] throughput
//	waitload -url URL [-pid PID] [-n 1000] [-t 10s] hold
//	waitload coldstart COMMAND [ARG...]
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"time"
)

// load is how hard and how long to push.
type load struct {
	count, workers, turns int
	period                time.Duration
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "waitload:", err)
		os.Exit(1)
	}
}

func run() error {
	var l load
	url := flag.String("url", "", "the server's address, on loopback")
	pid := flag.Int("pid", 0, "the server's process, to read its memory and processor time")
	limit := flag.Duration("limit", 30*time.Minute, "the deadline of the whole run")
	flag.IntVar(&l.count, "n", 0, "round trips (latency), blocked callers (hold, compare) or waits of history (scale)")
	flag.IntVar(&l.workers, "c", 50, "askers at once")
	flag.IntVar(&l.turns, "turns", 3, "how often compare takes each measure")
	flag.DurationVar(&l.period, "t", 10*time.Second, "the length of a throughput run, and of each of the two pauses while callers are held")
	flag.Parse()
	if l.count < 0 || l.count > 100_000 || l.workers < 1 || l.workers > 10_000 || l.turns < 1 || l.period <= 0 || *limit > time.Hour {
		return errors.New("-n must be up to 100000, -c from 1 to 10000, -turns and -t above 0, and -limit at most 1h")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, *limit)
	defer cancel()

	var out report
	var err error
	measure := map[string]measure{"latency": latency, "throughput": throughput, "hold": hold}[flag.Arg(0)]
	switch mode, args := flag.Arg(0), flag.Args(); {
	case mode == "compare" && len(args) == 3:
		l.count = cmp.Or(l.count, 10_000)
		return compare(ctx, l, args[1], args[2])
	case mode == "scale" && len(args) == 2:
		l.count = cmp.Or(l.count, 100_000)
		return scale(ctx, l, args[1])
	case mode == "coldstart" && len(args) > 1:
		cmd := exec.CommandContext(ctx, args[1], args[2:]...)
		cmd.Stderr = os.Stderr
		out, err = coldstart(ctx, cmd)
	case measure != nil && len(args) == 1:
		l.count = cmp.Or(l.count, 1000)
		if out, err = measure.take(ctx, l, *url, *pid); *pid == 0 {
			// Without the process these are unknown, which is not zero.
			maps.DeleteFunc(out, func(figure string, _ float64) bool {
				return strings.Contains(figure, "rss") || strings.Contains(figure, "cpu")
			})
		}
	default:
		return errors.New("name a mode after the flags: compare ASKBRIDGE PEER_FOLDER, scale ASKBRIDGE, latency, throughput, hold or coldstart COMMAND")
	}
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(out)
}
