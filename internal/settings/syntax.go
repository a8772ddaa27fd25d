package settings

import (
	"cmp"
	"strings"
)

// TOMLAdvice says how to mend a line of a TOML file that does not parse, and quotes nothing from it. Lines count from 1.
func TOMLAdvice(text string, line int) string {
	if strings.Contains(lineOf(text, line), "\r") && !strings.Contains(text, "\x00") {
		return "its lines end in CR alone; save it with LF or CRLF"
	}
	return cmp.Or(copyingAdvice(lineOf(text, line)),
		`text needs straight quotes, as in key = "text", a Windows path single ones, and a key may be set only once`)
}

// JSONAdvice is TOMLAdvice for JSON.
func JSONAdvice(text string, line int) string {
	return cmp.Or(copyingAdvice(lineOf(text, line)),
		`text needs straight double quotes and \\ for a backslash, items a comma between them, and NaN and Infinity are not numbers`)
}

func lineOf(text string, line int) string {
	lines := strings.Split(text, "\n")
	return strings.TrimSuffix(lines[min(max(line, 1), len(lines))-1], "\r")
}

// copyingAdvice names a cause that comes of copying or saving a line, if there is one. An editor shows few of them.
func copyingAdvice(at string) string {
	switch {
	case strings.Contains(at, "\x00"):
		return "the file is UTF-16 with no byte-order mark; save it as UTF-8"
	case strings.HasPrefix(strings.TrimSpace(at), "```"):
		return "remove the ``` lines that were copied with it"
	case strings.ContainsAny(at, "\u00a0\u202f\u3000\u200b"):
		return "the line has a no-break, wide or invisible space; type it again with plain ones"
	default:
		return ""
	}
}
