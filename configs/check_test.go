package configs

import (
	"regexp"
	"strings"
	"testing"
)

func FuzzANameIsUpToFortyLettersDigitsAndMarks(f *testing.F) {
	for _, name := range []string{"", "ada_2-b", "a b", "a.b", "ada\n", "\xff", "Ⅷ½", "e\u0301", strings.Repeat("名", 40), strings.Repeat("a", 41)} {
		f.Add(name)
	}
	rule := regexp.MustCompile(`^[\pL\pN_-]{1,40}$`)
	f.Fuzz(func(t *testing.T, name string) {
		if got := isName(name, "_-"); got != rule.MatchString(name) {
			t.Errorf("%q gives %t", name, got)
		}
	})
}
