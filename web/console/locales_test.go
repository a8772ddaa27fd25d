package console

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func phrasesOf(t *testing.T, language string) map[string]string {
	all := phrases(readSources(), language)
	if len(all) == 0 {
		t.Fatalf("found no phrases for %s", language)
	}
	return all
}

func placeholders(phrase string) []string {
	return slices.Sorted(slices.Values(regexp.MustCompile(`\{\w+\}`).FindAllString(phrase, -1)))
}

func TestEveryLanguageHasEveryPhrase(t *testing.T) {
	english, words := phrasesOf(t, "en"), regexp.MustCompile(`(^|[^{\w])\w`)
	for _, language := range languages()[1:] {
		translated := phrasesOf(t, language)
		for key, phrase := range english {
			switch translation, ok := translated[key]; {
			case !ok:
				t.Errorf("%s lacks %q", language, key)
			case translation == phrase && words.MatchString(phrase):
				t.Errorf("%s has %q in English", language, key)
			case !slices.Equal(placeholders(translation), placeholders(phrase)):
				t.Errorf("%s: %q has the placeholders %v, want %v", language, key, placeholders(translation), placeholders(phrase))
			}
			delete(translated, key)
		}
		for key := range translated {
			t.Errorf("%s has %q, which en lacks", language, key)
		}
	}
}

// The type checker proves the converse: that each phrase in use exists.
func TestEveryPhraseIsUsed(t *testing.T) {
	var code strings.Builder
	refusal, err := os.ReadFile("not_owner.go")
	if err != nil {
		t.Fatal(err)
	}
	code.Write(refusal)
	for name, source := range readSources() {
		if strings.HasPrefix(name, "js/") && !strings.HasPrefix(name, "js/locales/") {
			code.WriteString(source)
		}
	}
	for key := range phrasesOf(t, "en") {
		family, _, _ := strings.Cut(key, ".")
		if !strings.Contains(code.String(), `"`+key+`"`) && !strings.Contains(code.String(), "`"+family+".${") {
			t.Errorf("nothing uses %q; remove it from each language", key)
		}
	}
}
