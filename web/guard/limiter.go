package guard

import (
	"maps"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// maxStrangers bounds the buckets that callers with no key can add, by coming from ever new addresses.
const maxStrangers = 20_000

// limiter gives each caller a bucket of a minute's requests. A caller is a key at
// an address, so strangers behind the same tunnel cannot use up a key holder's share.
type limiter struct {
	mu      sync.Mutex
	buckets map[caller]*rate.Limiter
	swept   time.Time
}

type caller struct {
	credential string
	address    netip.Addr
	// route is set for one that needs no key, so that wrong keys do not use up the reply link's share.
	route string
}

func (l *limiter) allow(key caller, perMinute int) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	if now.Sub(l.swept) > time.Minute {
		// A bucket that has filled up again is the same as none.
		maps.DeleteFunc(l.buckets, func(_ caller, b *rate.Limiter) bool { return b.TokensAt(now) >= float64(b.Burst()) })
		l.swept = now
	}
	if key.credential == "" && l.buckets[key] == nil && len(l.buckets) >= maxStrangers {
		key.address = netip.Addr{}
	}
	bucket := l.buckets[key]
	if bucket == nil || bucket.Burst() != perMinute {
		if l.buckets == nil {
			l.buckets = map[caller]*rate.Limiter{}
		}
		bucket = rate.NewLimiter(rate.Limit(perMinute)/60, perMinute)
		l.buckets[key] = bucket
	}
	return bucket.AllowN(now, 1)
}
