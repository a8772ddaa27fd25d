package hook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	// bigEdit is the number of changed lines from which a heading counts them. Fewer can be seen at a glance.
	bigEdit = 20
	// fewFiles is the most files whose names leave room on a lock screen. More are counted first.
	fewFiles = 3
)

// change is the subject of a call, and how many lines the call adds to it and removes, as [Describe] shows them.
type change struct {
	subject        string
	added, removed int
}

func (c *change) count(diffLine string) {
	switch {
	case strings.HasPrefix(diffLine, "+"):
		c.added++
	case strings.HasPrefix(diffLine, "-"):
		c.removed++
	}
}

func (c change) String() string {
	text := c.subject
	if c.added > 0 {
		text += fmt.Sprintf(" +%d", c.added)
	}
	if c.removed > 0 {
		text += fmt.Sprintf(" −%d", c.removed)
	}
	return text
}

// edited returns the change that a tool's input makes to its one subject.
func edited(subject string, fields Object) change {
	text := func(name string) string {
		s, _ := fields[name].(string)
		return s
	}
	// A unified diff names its file in lines that start with --- and +++, before its first hunk.
	_, hunks, _ := strings.Cut(text("diff"), "@@")
	c := change{subject: subject}
	for line := range strings.Lines(marked("-", text("old_string")) + marked("+", cmp.Or(text("new_string"), text("content"))) + hunks) {
		c.count(line)
	}
	return c
}

// patched returns the change to each file that a patch in Codex's format touches.
func patched(patch string) (changes []change) {
	current := -1
	for line := range strings.Lines(patch) {
		for _, mark := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
			if file, ok := strings.CutPrefix(strings.TrimSpace(line), mark); ok {
				if current = slices.IndexFunc(changes, func(c change) bool { return c.subject == file }); current < 0 {
					current, changes = len(changes), append(changes, change{subject: file})
				}
			}
		}
		if current >= 0 {
			changes[current].count(line)
		}
	}
	return changes
}

// listChanges names the subjects, with their counts if the edit is big: "cart.go +300 −280, tax.go +4".
func listChanges(changes []change) string {
	total := change{subject: fmt.Sprintf("%d files", len(changes))}
	var plain, counted []string
	for _, c := range changes {
		total.added, total.removed = total.added+c.added, total.removed+c.removed
		plain, counted = append(plain, c.subject), append(counted, c.String())
	}
	switch {
	case total.added+total.removed < bigEdit:
		return strings.Join(plain, ", ")
	case len(changes) > fewFiles:
		return total.String() + ": " + strings.Join(counted, ", ")
	}
	return strings.Join(counted, ", ")
}
