package guard

import (
	"fmt"
	"maps"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/askbridge/askbridge/web/rest"
)

// maxAnonymous bounds the buckets that callers with no key can add, by coming from ever new addresses.
const maxAnonymous = 20_000

// limiter gives each caller a bucket of a minute's requests. A caller is a key at
// an address, so others behind the same tunnel cannot use up a key holder's share.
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
	if key.credential == "" && l.buckets[key] == nil && len(l.buckets) >= maxAnonymous {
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

// charge counts a request from beyond loopback against a caller at its address.
func (g *Guard) charge(w http.ResponseWriter, r *http.Request, c caller) error {
	rules := g.Rules()
	if rules.RequestsPerMinute == 0 || local(r) {
		return nil
	}
	if c.address = rules.Client(r); g.limiter.allow(c, rules.RequestsPerMinute) {
		return nil
	}
	w.Header().Set("Retry-After", "1")
	return rest.Refusal(http.StatusTooManyRequests, "rate-limited",
		fmt.Sprintf("too many requests, over %d a minute; slow down, or raise limits.requests_per_minute", rules.RequestsPerMinute))
}
