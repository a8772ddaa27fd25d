package configs

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/askbridge/askbridge/internal/netaddr"
)

// minKeyLength is the shortest key of a server that others can reach.
const minKeyLength = 16

const placeholderRule = `has a placeholder that nothing has filled in, and askbridge expands none; ` +
	`in the config file, write "env:NAME" to take the whole value from a variable, or "file:PATH" from a file`

// placeholder matches what shells and templates fill in. A bare $NAME or %NAME% counts only as a whole
// word of a header or a URL, since passwords have dollar signs and URLs have percent signs.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{.*\}|\$\(.*\)|\{\{.*\}\}|(^|[\s:/=@])(\$(env:)?[A-Za-z_]\w*|%[A-Za-z_]\w*%)($|[\s:/&?@])`)
})

// hasPlaceholder reports whether a value as it was written, or any value inside it, has one.
// Where "env:" and "file:" are not followed, they are placeholders too.
func (s *source) hasPlaceholder(value any) bool {
	switch v := value.(type) {
	case string:
		if refers(strings.TrimSpace(v)) {
			return s.literal
		}
		return s.hasPlaceholder(literal(v))
	case literal:
		return strings.ContainsAny(string(v), "$%{") && placeholder().MatchString(string(v))
	case []any:
		return slices.ContainsFunc(v, s.hasPlaceholder)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(v)), s.hasPlaceholder)
	default:
		return false
	}
}

// reachable reports whether other machines are meant to reach the server, directly or through a proxy.
func (c *Config) reachable() bool {
	public, _ := url.Parse(c.PublicURL) // It has been checked.
	return !c.Loopback() || c.PublicConsoleURL() != "" && !netaddr.IsLoopback(public.Hostname()) ||
		len(c.Network.TrustedHosts)+len(c.Network.TrustedProxies) > 0
}

// checkKeyLengths refuses the keys that someone who reaches the server could guess. An inherited key gets only
// a warning: the other program took it, and its user's scripts already hold it.
func (c *Config) checkKeyLengths() (errs []error) {
	keys := c.Keys()
	short := func(key string) bool { return utf8.RuneCountInString(key) < minKeyLength }
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		if !slices.ContainsFunc(keys[name], short) || !c.reachable() {
			continue
		}
		err := c.file.errorAt(name, fmt.Sprintf(
			"has under %d characters, and others can reach this server; set a long random secret, such as `openssl rand -hex 32` prints", minKeyLength))
		if c.file.inherited[name] {
			c.Warnings = append(c.Warnings, err.Error())
		} else {
			errs = append(errs, err)
		}
	}
	return errs
}
