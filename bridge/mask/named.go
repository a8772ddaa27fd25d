package mask

import (
	"strings"
)

// variant may follow a secret's name, as in API_KEY_PROD.
const variant = `(?:[_-](?:base|data|prod|production|staging|dev|test|live|old|new|v?\d+))?`

var (
	// naming matches a name that ends in a word for a secret, and what parts it from its value.
	// PASSWORD_FILE and --password-command end otherwise, and hold no secret.
	naming = pattern(`((?i:[\w.-]*?(?:password|passwd|passphrase|secret|token|credentials?|key)` + variant + `|` +
		`\b(?:[\w.-]*[_.-])?(?:pass|pwd?|auth|authorization|sig|signature)))(` +
		// These are for Markdown, a declaration with a type, and a call's second argument.
		`[*\x60]*(?::\**| is| \|) +\x60|\*\*: +|:\*\* +|:? &?(?i:str|string) = |["'], *|` +
		`\\?["']?\]?(?:\s*(?::=|=>|:)\s*|\s+=\s*|=)|>| is |\s+)`)
	// alwaysSecret matches the names whose value is a secret even if it is an ordinary word.
	alwaysSecret = pattern(`(?i:(?:pass(?:word|wd|phrase)|[_.-]pass|_pw|pwd|secret(?:.?access)?(?:.?key)?|api.?key|(?:access|auth|api).?token)` + variant + `)$|` +
		`^[A-Z0-9_]*(?:PASS|TOKEN|_KEY)$`)
	// harmless matches values that are no secret under any name: a switch, a type, a placeholder, ports or a path.
	harmless = pattern(`^(?:(?i:true|false|yes|no|on|off|null|nil|none|undefined|string|str|required|optional|bearer|basic|token|x{3,}|\*+|\.+)$|` +
		`\d{1,3}$|\d{2,5}:\d{2,5}$|<.*>$|env:|file:|-----BEGIN|[|>][-+]?$|(?:~|\.\.?)/|/[a-z._-]+(?:/|$)|/Users/|[A-Z]:\\)`)
	// expression matches a field of an object, which is code and not a value.
	expression = pattern(`^[&*]?[A-Za-z_]+(?:\.[A-Za-z_]+)+$|^(?:process|import|settings|config|self|this|var|local|module)\.[A-Za-z_]`)
	// holder matches the name of another variable that holds a secret.
	holder = pattern(`^[A-Za-z_]+(?:_(?:password|secret|token|key|hash)|Password|Secret|Token|Key|Hash)$`)
	// resource matches the name of a file or a service: words and numbers, with marks between them.
	resource = pattern(`^(?:[A-Z]?[a-z]*\d*[-_./:])+[A-Z]?[a-z]*\d*$`)
	// substitution matches where a value stops being literal.
	substitution = pattern("`|\\$[({]|\\{\\{|^\\$[A-Za-z_]|^\\$\\d$|^%\\w+%")
	variable     = pattern(`\$[A-Z_]`)
)

// namedValues finds the values in NAME=value, "name": "value", --name value and their kin.
func namedValues(line string) (found []secret) {
	done := 0
	for _, match := range naming().FindAllStringSubmatchIndex(line, -1) {
		if match[0] < done {
			continue
		}
		name, separator := line[match[2]:match[3]], line[match[4]:match[5]]
		start, end, quoted := valueAt(line, match[1])
		if strings.HasSuffix(separator, ": ") && !quoted && len(line)-end < maxRepeat && !strings.ContainsAny(line[end:], " \"'(),") {
			end = max(end, len(strings.TrimRight(line, ";"))) // In YAML, & and | are part of a value.
		}
		s := literalPart(line, start, end)
		if likely(name, separator, line[s.start:s.end], line[s.end:], quoted) {
			s.name, done = name, s.end
			found = append(found, s)
		} else if !quoted {
			done = end - maxRepeat // Else each name in key=key=key=… would read on to the end.
		}
	}
	return found
}

// likely tells a secret from the prose and the source code that use the same words.
func likely(name, separator, value, after string, quoted bool) bool {
	always, word := alwaysSecret().MatchString(name), !hasDigit(value)
	random := looksRandom(value)
	switch spaced := strings.TrimSpace(separator); {
	case value == "", name == "proxy_pass", !quoted && strings.HasPrefix(value, "="), !quoted && strings.HasPrefix(after, "("), !quoted && strings.HasPrefix(value, "--"):
		return false
	case name == "PASS" && spaced != "=" && !quoted:
		return false // A test's result.
	case quoted && strings.ContainsAny(value[:1], " ,)"):
		return false // The quote closes a string, as in: grep "TOKEN=" .env | cut -d"=" -f2
	case strings.HasSuffix(spaced, ","):
		return always && quoted && !word && value != strings.ToUpper(value) && strings.HasPrefix(after[1:], ")")
	case spaced == "" && strings.HasPrefix(name, "--"):
		return random || always || strings.HasSuffix(name, "token")
	case spaced == "":
		return always && (random || quoted && strings.EqualFold(name, "password"))
	case spaced == "is", strings.ContainsAny(separator, "*`"):
		return random || always && (quoted || !word && hasLetter(value))
	case spaced == ">":
		return always && strings.HasPrefix(after, "</")
	case quoted && name == "pass":
		return len(value) >= 6
	case quoted, separator == "=" && name == strings.ToUpper(name):
	case expression().MatchString(value), strings.EqualFold(value, name), strings.HasSuffix(value, "["), strings.HasSuffix(separator, "= ") && holder().MatchString(value):
		return false
	case word && separator != "=" && len(value) < 16 && strings.Trim(after, `"'\`) != "" && !strings.HasPrefix(after, `"`) && !strings.HasPrefix(after, "'"):
		return false // A sentence or an expression goes on.
	case word && (strings.HasPrefix(after, ",") || strings.HasPrefix(after, ")")):
		return false
	}
	return always || random || strings.HasSuffix(strings.ToLower(name), "token") && (len(value) >= 16 || len(value) >= 6 && !word || len(value) >= 8 && quoted)
}

// looksRandom reports whether a value is one long word of letters and digits that names nothing.
func looksRandom(value string) bool {
	return len(value) >= 16 && hasDigit(value) && hasLetter(value) && !strings.Contains(value, " ") &&
		strings.Count(value, "-")+strings.Count(value, "_") < len(value)/6 && !resource().MatchString(value)
}

// valueAt returns the bounds of the value that starts at line[i], less its quotes.
func valueAt(line string, i int) (start, end int, quoted bool) {
	rest := line[i:]
	for _, quote := range []string{`\"`, `"`, "'"} {
		if inner, ok := strings.CutPrefix(rest, quote); ok {
			for n := 0; n < len(inner); n++ {
				if strings.HasPrefix(inner[n:], quote) {
					return i + len(quote), i + len(quote) + n, true
				} else if inner[n] == '\\' && quote == `"` {
					n++
				}
			}
			return i, i, false
		}
	}
	if n := strings.IndexAny(rest, " \t'\"`;&|<>()\\，。"); n >= 0 {
		rest = rest[:n]
	}
	return i, i + len(strings.TrimRight(rest, ",.?}]")), false
}

// literalPart returns the part of a value that may be masked: none of a harmless one,
// and otherwise what comes before its first substitution.
func literalPart(line string, start, end int) secret {
	value := line[start:end]
	if harmless().MatchString(value) {
		return secret{start: start, end: start}
	}
	// One more character shows whether a closing $ starts $(…).
	if at := substitution().FindStringIndex(line[start:min(end+1, len(line))]); at != nil {
		value = value[:min(at[0], len(value))]
	}
	if at := variable().FindStringIndex(value); at != nil && !strings.HasSuffix(line[:start], "'") {
		value = value[:at[0]]
	}
	return secret{start: start, end: start + len(value)}
}

var (
	envWrite = pattern(`(?im)(?:>|@@|\+\+\+|\b(?:tee|sed|file|file_?path|write|edit|create|update|add|append)\b)(?:.*[\s/\\'"` + "`" + `])?` +
		`(?:\.env(?:rc|\.[a-z]+)*|[\w-]+\.env)(?:[\s'"?:` + "`" + `]|$)`)
	envExample = pattern(`\.env\.(?:example|sample|template|dist)`)
	assignment = pattern(`(?:^[-+ ]*([A-Za-z_]\w*) ?= ?|(?:[\s"']|\\n)([A-Z][A-Z0-9_]*)=)`)
	// setting matches the values that an approver needs to see, and that are nobody's secret.
	setting = pattern(`^(?:\d{1,5}|development|production|staging|test|local|localhost|debug|info|warn|error)$`)
	// runnable matches the variables that make a program run or load another.
	runnable = pattern(`(?:PATH|PAGER|EDITOR|VISUAL|BROWSER|SHELL|ASKPASS|COMMAND|CMD|OPTIONS|OPTS?|FLAGS|PRELOAD|_ENV|_SSH|_DIFF|^ENV|^CC)$`)
)

// writesEnv reports whether text tells of a write to a .env file, where any value may be a secret.
func writesEnv(text string) bool {
	for line := range strings.Lines(text) {
		if strings.Contains(line, ".env") && envWrite().MatchString(line) && !envExample().MatchString(line) {
			return true
		}
	}
	return false
}

// variables finds the values in a line of a .env file, or of a command that writes one.
func variables(line string) (found []secret) {
	done := 0
	for _, match := range assignment().FindAllStringSubmatchIndex(line, -1) {
		if match[0] < done {
			continue
		}
		name := strings.TrimLeft(line[match[0]:max(match[3], match[5])], "-+ \t\"'")
		start, end, quoted := valueAt(line, match[1])
		if !quoted && match[0] == 0 && strings.ContainsAny(line[:1], "+-") {
			// A line of a diff is no command, so the value runs to its comment or its end.
			value, _, _ := strings.Cut(line[start:], " #")
			end = start + len(strings.TrimRight(value, " "))
		}
		value := line[start:end]
		if s := literalPart(line, start, end); !setting().MatchString(value) && !runnable().MatchString(name) && !hasPassword().MatchString(value) {
			s.name, done = strings.TrimPrefix(name, `\n`), end
			found = append(found, s)
		}
	}
	return found
}

// hasPassword matches an address whose password is masked alone, which leaves its host to be read.
var hasPassword = pattern(`^[\w+]+://[^\s:/]*:[^\s/]+@`)
