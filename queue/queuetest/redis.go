// Package queuetest starts Redis servers for tests.
package queuetest

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
)

// Redis is a server on a free loopback port that keeps its data across Stop and Start.
type Redis struct {
	// URL is the value for redis_url.
	URL string
	// Stop ends the server at once, and Start brings it back.
	Stop, Start func()
}

// StartRedis starts redis-server. Where that is not installed it starts miniredis,
// except when CI=true: then the test fails.
func StartRedis(t testing.TB) *Redis {
	t.Helper()
	if installed(t) {
		server := StartServer(t, Access{})
		return &Redis{URL: "redis://" + server.Address, Stop: server.Stop, Start: server.Start}
	}
	t.Log("redis-server is not installed, so this test uses miniredis")
	return startMini(t)
}

func installed(t testing.TB) bool {
	_, err := exec.LookPath("redis-server")
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal("redis-server is not installed, and CI must test against the real one")
	}
	return err == nil
}

// FreeAddress returns a loopback address that nothing listens on, and that stays free
// for the test. The port is below those that systems hand out by themselves, and
// holding the UDP port of the same number keeps other tests, in any process, from choosing it.
func FreeAddress(t testing.TB) string {
	t.Helper()
	for range 1000 {
		address := fmt.Sprint("127.0.0.1:", 12_000+rand.IntN(20_000))
		claim, err := net.ListenPacket("udp", address)
		if err != nil {
			continue
		}
		t.Cleanup(func() { claim.Close() })
		if listener, err := net.Listen("tcp", address); err == nil {
			listener.Close()
			return address
		}
	}
	t.Fatal("no loopback port is free")
	return ""
}

func startMini(t testing.TB) *Redis {
	mini := miniredis.RunT(t)
	// Keys expire in miniredis only when it is told that time has passed.
	go func() {
		const step = 20 * time.Millisecond
		for ticks := time.Tick(step); t.Context().Err() == nil; <-ticks {
			mini.FastForward(step)
		}
	}()
	return &Redis{URL: "redis://" + mini.Addr(), Stop: mini.Close, Start: func() {
		if err := mini.Restart(); err != nil {
			t.Fatal(err)
		}
	}}
}
