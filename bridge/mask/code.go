package mask

import (
	"slices"
	"strings"
)

// This file decides whether masking could hide something that runs. It does not parse
// the shell: where it is in doubt it says yes, which only sends the approver to the original.

const shell = `(?:(?:ba|z|da|k|fi)?sh|pwsh|powershell|python[\d.]*|node|perl|ruby|php)`

var (
	fence = pattern("(?m)^`{3,}\\w*$")
	// evaluates matches a command that runs text, or that reads variables without naming them.
	evaluates = pattern(`\b(?:eval|iex|Invoke-Expression|printenv)\b|\b(?:exec|system|popen)\w*\(|\$\{?[!_]|(?s:` +
		// What follows the mark pipes it to an interpreter, or saves it and runs a file.
		Mark + `.*\|\s*(?:sudo |env |-\w+ |/[\w/]*/)*(?:` + shell + `\s*(?:$|[\n;&|)'"]|-[s\s]|-$)|xargs\b)|` +
		Mark + `.*(?:>|\btee\b).*[\n;&|]\s*(?:sudo )?(?:source|\.|` + shell + `) |` +
		// The mark is inside a substitution, or after one whose end is hard to tell.
		`[$<]\((?:[^)]*|[^)]*['"\\(#].*)` + Mark + "|`.*" + Mark + `)`)

	// leadingAssignments matches a command as far as the opening quote of one of the variables that it starts with.
	leadingAssignments = pattern("^(?:[^'\"\\\\<#]*[\n;&])?[ +]*(?:export )?(?:\\w+=[\\w.:/@-]* )*\\w+=['\"]$")
	program            = pattern(`^[a-z]{1,12}$`)
	keyLines           = pattern(`^[\w+/=]{16,}(?:` + keyBreak + `[\w+/=]+)+$`)
	reference          = pattern(`(?:\$(?i:env:)?|\$\{|%|\benv\.|\benviron\W+(?:get\W+)?|\b(?i:getenv)\W+|\bENV\W+)(\w+)`)
	identifier         = pattern(`\w+`)
)

const (
	// maxChecked is the most secrets that are looked at one by one.
	maxChecked = 200
	// maxRead is the longest text, in bytes, that is looked through. No card holds so much.
	maxRead = 200_000
)

// hides reports whether a reader of masked could miss something that original does.
func hides(original, masked string, secrets []secret) bool {
	if len(secrets) > maxChecked || len(masked) > maxRead {
		return true
	}
	if masked = fence().ReplaceAllString(masked, ""); evaluates().MatchString(masked) {
		return true
	}
	expanded, uses := map[string]bool{}, map[string]int{}
	for _, match := range reference().FindAllStringSubmatch(masked, -1) {
		expanded[match[1]] = true
	}
	for _, word := range identifier().FindAllString(masked, -1) {
		uses[word]++
	}
	return slices.ContainsFunc(secrets, func(s secret) bool {
		before, value := original[:s.start], original[s.start:s.end]
		name := s.name[strings.LastIndexAny(s.name, ".-")+1:]
		switch {
		case expanded[name]:
			return true
		case s.name == "" && keyLines().MatchString(value):
			// Base64 has capitals, and the name of a program does not.
			return slices.ContainsFunc(strings.Fields(value), func(line string) bool { return hasLetter(line) && strings.ToLower(line) == line })
		case strings.ContainsAny(value, " \t\n;&|<>()$"):
			// Such a value is inert only as a variable that nothing goes on to use. Elsewhere its
			// quotes may close one string and open the next, or ssh may hand it to another shell.
			return uses[name] > 1 || !leadingAssignments().MatchString(before)
		}
		// A plain word on its own could be a program, as in: env -u password: reboot
		line := before[strings.LastIndexByte(before, '\n')+1:]
		return program().MatchString(value) && strings.HasSuffix(line, " ") && len(strings.Fields(strings.Trim(line, "+-= "))) > 1
	})
}
