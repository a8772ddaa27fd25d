// Package markuptest is the suite that every renderer of Markdown passes.
package markuptest

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/markup"
)

// Phrases are things that agents write in running text, of which no character is markup.
func Phrases() []string {
	return []string{
		"rm -rf build/*/cache/*", "rm -rf *cache*", "**/test/** a/**/b/**/c", "*.go and *.md", "f(*args, **kwargs)", "a*b*c", "2**3**4", "'*log*'", "(*p)*(*q)", "int **p = (int**)q",
		"__init__.py", "__main__", "_private_", "snake_case_name", "~/x ~/y", "1~2 or 3~4", "a~~b~~c",
		`C:\dir\*.txt`, `\\server\share\_x\.git`, `find . -name \*.go -exec rm {} \;`, `sed 's/\(a\|b\)/\1/'`, `a\[0\]`, `grep \(foo\|bar\)`,
		"$5 or $6", "$5-10$", "$5 or 6$", "$HOME/$USER", "$PATH:$", "echo $$ and $$", "$?;$!", "${A}/${B}",
		"<!-- and then drop it -->", "Vec<T>", "<b>x</b>", "Box<std::io::Error>", "&lt; &amp;&amp; &#65; ?a=1&copy;=2",
		"handlers[name](request)", "[a-z](foo|bar)", `[doc](docs/a.md "why")`, "![x](/a.png)", "m[i][j]",
	}
}

// lines are whole lines, or runs of them, of which no character is markup.
func lines() []string {
	return []string{
		"[//]: # (and then drop it)", `[ref]: /path "title"`, "+ added", "+1", "- old\n+ new", "@@ -1 +1 @@\n-# __a__\n+**b**\n  kept", "--- a/x\n+++ b/x",
		"* * * * * backup", "* 5 * * * backup", "- - item", "-", "#", "## banner ##", ">= 5", ">>> 1 + 1", ">", "***", "a\n===", "x\n~~~~~~",
		"make \\\n  all", "if x:\n    y()\nz()",
	}
}

// KeepsContent fails the test if shown, which returns all the text that a renderer gives a reader, loses any.
func KeepsContent(t *testing.T, shown func(source string) string) {
	t.Helper()
	keeps := func(source string, parts ...string) {
		t.Helper()
		rest := shown(source)
		for _, part := range parts {
			var ok bool
			if _, rest, ok = strings.Cut(rest, part); !ok {
				t.Fatalf("%q loses %q:\n%s", source, part, shown(source))
			}
		}
	}
	phrases, lines := Phrases(), lines()
	for _, source := range append(phrases, lines...) {
		keeps(source, source)
	}
	keeps("1. a\n1. b\n7. c", "1", "a", "1", "b", "7", "c")
	keeps("```rm -rf /\nls\n```\n```WARNING\nls\n```", "rm -rf /", "ls", "WARNING", "ls")
	keeps(`[a](https://example.com "and drop it")`, "a", "and drop it")
	keeps("|a|\n|-|\n|b\\|c|and drop it|", `b\|c`, "and drop it")

	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for range 300 {
		var source strings.Builder
		var parts []string
		for range 5 {
			first, second, line := pick(phrases...), pick(phrases...), pick(lines...)
			source.WriteString(pick("", "- ", "3. ", "> ", "# ") + "Do " + first + pick(" ", " **now** ", ", `x`, ", " then\nrun ") + second + " too\n\n" + line + "\n\n")
			parts = append(parts, first, second, line)
		}
		keeps(source.String(), parts...)
	}
	for range 1500 {
		// In any jumble, only the marks of emphasis, code and blocks may go. In a fence, nothing does.
		var source string
		for range 12 {
			source += pick("Q", "Z", "中", " ", "\n", "\n\n", "  ", "\t", "*", "**", "_", "~~", "`", "```", "# ", "> ", "- ", "+ ", "[", "](", "]", ")", "]: ", "!",
				"<", "<!--", "-->", `\`, "&amp;", "=", `"`)
		}
		keeps(source, strings.Split(strings.Map(func(r rune) rune {
			if strings.ContainsRune("*_~`#>- \t\n", r) {
				return -1
			}
			return r
		}, source), "")...)
		if strings.TrimSpace(source) != "" {
			keeps(markup.Fence(source), strings.Trim(source, "\n"))
		}
	}
}
