package configs

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// ParseDuration reads a length of time such as "90s", "1h30m" or "7d". Only 0 needs no unit.
func ParseDuration(text string) (time.Duration, error) {
	text = strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if days, ok := strings.CutSuffix(text, "d"); ok {
		if n, err := strconv.ParseUint(days, 10, 16); err == nil {
			return time.Duration(n) * 24 * time.Hour, nil
		}
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		return 0, errors.New(`must be a length of time with its unit, such as "90s", "10m", "24h" or "7d"`)
	}
	return d, nil
}

// FormatDuration writes a length of time as a person would: "24h", not "24h0m0s".
func FormatDuration(d time.Duration) string {
	text := d.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}
