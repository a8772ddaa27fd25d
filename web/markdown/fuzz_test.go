package markdown

import (
	"regexp"
	"strings"
	"testing"
)

func FuzzOutputIsInertAndHidesNoWord(f *testing.F) {
	for _, seed := range []string{
		"# ZQ\n> - [x] *ZQ* ~~ZQ~~ <b ZQ> <!-- ZQ -->\n\n[ZQ]: ZQ\n\n\tZQ",
		"[ZQ](ZQ 'ZQ') ![ZQ](javascript:ZQ) <ZQ:ZQ> https://example.com/ZQ a@example.com",
		"|ZQ|b|\n|-:|-|\n|`ZQ\\|`|ZQ|ZQ|",
		"```go ZQ\n// ZQ\nf(\"ZQ\")\n```\n~~~diff\n+ZQ",
		"$\\text{ZQ}^2$ \\(ZQ\\)\n- $$\n  \\frac{ZQ}{\\odd}\n  $$\n\\[\nZQ\n\\]",
	} {
		f.Add(seed)
	}
	tag := regexp.MustCompile(`<[^>]*>?`)
	ours := regexp.MustCompile(`^</?(p|br|hr|h[2-6]|ul|ol|li|blockquote|pre|code|em|strong|del|span|div|table|thead|tbody|tr|th|td|a|m[a-z]+)` +
		`( (class|tabindex|start|value|align|rel|target|display|displaystyle|mathvariant|stretchy|symmetric|form|[lr]space|m..size|width|accent|linethickness|movablelimits)="[\w .-]*"` +
		`| href="(?i:https?://|mailto:)[^"<]*")*>$`)
	// A font command gives a letter another code point.
	respelled := regexp.MustCompile(`\\(math|b[om])`)
	f.Fuzz(func(t *testing.T, source string) {
		for _, got := range []string{string(Render(source)), string(Inline(source))} {
			for _, found := range tag.FindAllString(got, -1) {
				if !ours.MatchString(found) {
					t.Fatalf("%q gives the tag %s", source, found)
				}
			}
			// No entity, command or language has a Q after a Z, so each such Q must show, as text or in a link's address.
			if strings.Count(got, "Q") < strings.Count(source, "ZQ") && !respelled.MatchString(source) {
				t.Fatalf("%q loses text:\n%s", source, got)
			}
		}
	})
}
