// Package mask replaces likely secrets in text with a mark.
//
// It masks a literal value and keeps its name, and never masks a substitution such as
// $(…) or $NAME. It also says when a reader of the result could miss something that runs.
package mask

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Mark stands in for a secret. No markup gives its characters a meaning.
const Mark = "‹masked›"

// secret is the place of one in a text, and the name that it was given there, if any.
type secret struct {
	start, end int
	name       string
}

// Texts masks, in place, texts that are read together. A secret that one of them names
// is also masked wherever it is repeated. Masking the result again changes nothing.
//
// hidesCode reports that the masked texts are not enough to approve a command by: what
// was masked could itself run, or the command goes on to expand or evaluate it.
func Texts(texts ...*string) (hidesCode bool) {
	env := slices.ContainsFunc(texts, func(text *string) bool { return writesEnv(*text) })
	var repeats []string
	for _, text := range texts {
		if *text == "" {
			continue
		}
		original, secrets := *text, find(*text, env)
		if len(secrets) == 0 {
			continue
		}
		*text = replace(original, secrets)
		hidesCode = hidesCode || hides(original, *text, secrets)
		for _, s := range secrets {
			if value := original[s.start:s.end]; len(value) >= 8 && len(value) <= maxRepeat && hasDigit(value) && hasLetter(value) {
				repeats = append(repeats, value, Mark)
			}
		}
	}
	if len(repeats) == 0 {
		return hidesCode
	}
	replacer := strings.NewReplacer(repeats...)
	for _, text := range texts {
		// A repeat has no name beside it, so it could be the name of the program to run.
		if masked := replacer.Replace(*text); masked != *text {
			*text, hidesCode = masked, true
		}
	}
	return hidesCode
}

var (
	asksForSecret = pattern(`(?i)pass(?:word|phrase|code)|secret|token|credential|(?:api|access|private|licen[cs]e).key|\b(?:pin|otp|2fa)\b|密码|密钥|令牌|验证码`)
	loneValue     = pattern(`^\s*[!-~]{4,}\s*$`)
)

// Reply masks a reply that is nothing but the secret which the question asks for: one
// word that has a digit or is long. It returns any other reply as it is.
func Reply(question, reply string) string {
	if (hasDigit(reply) || len(reply) >= 8) && loneValue().MatchString(reply) && asksForSecret().MatchString(question) {
		return Mark
	}
	return reply
}

// maxRepeat is the longest secret, in bytes, that is looked for a second time.
const maxRepeat = 256

// find returns the secrets in text, in order and with no overlap. With env, every variable's value is one.
func find(text string, env bool) []secret {
	found, shapes, offset := append(privateKeys(text), listedVariable.find(text)...), shapesIn(text), 0
	// A command that goes on after a backslash is one line. Two blanks keep every offset.
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", "  ")) {
		if strings.HasPrefix(line, "+++ ") {
			env = writesEnv(line)
		}
		for _, s := range findInLine(strings.TrimRight(line, "\r\n"), shapes, env) {
			found = append(found, secret{offset + s.start, offset + s.end, s.name})
		}
		offset += len(line)
	}
	slices.SortStableFunc(found, func(a, b secret) int { return a.start - b.start })
	var merged []secret
	for _, s := range found {
		switch last := len(merged) - 1; {
		case s.start >= s.end, strings.HasPrefix(text[s.start:], Mark):
		case last >= 0 && s.start <= merged[last].end:
			merged[last].end, merged[last].name = max(merged[last].end, s.end), cmp.Or(merged[last].name, s.name)
		default:
			merged = append(merged, s)
		}
	}
	return merged
}

func replace(text string, secrets []secret) string {
	var masked strings.Builder
	done := 0
	for _, s := range secrets {
		masked.WriteString(text[done:s.start] + Mark)
		done = s.end
	}
	return masked.String() + text[done:]
}

// pattern compiles expr when it is first used, since most runs of the binary mask nothing.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

func hasDigit(s string) bool  { return strings.ContainsAny(s, "0123456789") }
func hasLetter(s string) bool { return strings.ToLower(s) != strings.ToUpper(s) }

func containsAny(s string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(s, word) })
}
