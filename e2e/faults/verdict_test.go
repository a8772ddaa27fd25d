package faults

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// examples is how many violations of a kind are spelled out.
const examples = 5

// verdict is what the checker found.
type verdict struct {
	violations map[kind][]string
	tally      tally
}

func (v verdict) String() string {
	var text strings.Builder
	for _, k := range slices.Sorted(maps.Keys(v.violations)) {
		found := slices.Sorted(slices.Values(v.violations[k]))
		fmt.Fprintf(&text, "\n%s: %d\n\t%s", k, len(found), strings.Join(found[:min(len(found), examples)], "\n\t"))
	}
	return text.String()
}

// tally counts what happened, by heading and then by name.
type tally map[string]map[string]int

func (t tally) add(heading, name string, n int) {
	if t[heading] == nil {
		t[heading] = map[string]int{}
	}
	t[heading][name] += n
}

func (t tally) String() string {
	var lines []string
	for _, heading := range slices.Sorted(maps.Keys(t)) {
		var counts []string
		for _, name := range slices.Sorted(maps.Keys(t[heading])) {
			counts = append(counts, fmt.Sprint(name, " ", t[heading][name]))
		}
		lines = append(lines, heading+": "+strings.Join(counts, "; "))
	}
	return strings.Join(lines, "\n")
}
