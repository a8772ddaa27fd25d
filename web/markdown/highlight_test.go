package markdown

import (
	"html"
	"regexp"
	"strings"
	"testing"
)

func FuzzEveryGrammarKeepsItsCode(f *testing.F) {
	languages := strings.Fields("go ts py rust c java ruby php lua sh sql docker json yaml toml css html diff")
	for i := range languages {
		f.Add(uint8(i), "<a b=\"c\"> key: 1 # x\n+RUN f('it\\'s', `é`) /* 中 */ -- ${y}\n\"\"\"open")
	}
	span, h := regexp.MustCompile(`<span class="\w+">|</span>`), newHighlighter()
	f.Fuzz(func(t *testing.T, which uint8, code string) {
		language := languages[int(which)%len(languages)]
		code, h.bytesLeft = clean(code), maxHighlighted
		if got, _ := h.highlight(language, code); span.ReplaceAllString(got, "") != html.EscapeString(code) {
			t.Fatalf("%q in %s gives %q", code, language, got)
		}
	})
}
