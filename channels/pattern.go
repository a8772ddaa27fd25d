package channels

import (
	"regexp"
	"sync"
)

// Pattern returns a regular expression that is compiled when first used. The binary
// is also the stdio process, which uses no channel and should not pay for one.
func Pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
