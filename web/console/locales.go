package console

import (
	"regexp"

	"golang.org/x/text/language"
)

// languages lists those under js/locales. The first is the fallback.
func languages() []string { return []string{"en", "zh-CN", "zh-TW"} }

// languageFor returns the language that best fits an Accept-Language header.
func languageFor(accepted string) string {
	var tags []language.Tag
	for _, tag := range languages() {
		tags = append(tags, language.Make(tag))
	}
	_, best := language.MatchStrings(language.NewMatcher(tags), accepted)
	return languages()[best]
}

// phrases reads the page's own catalogue for a language.
func phrases(sources map[string]string, tag string) map[string]string {
	all := map[string]string{}
	for _, entry := range regexp.MustCompile(`(?m)^  "([\w.]+)":\s+"(.+)",$`).FindAllStringSubmatch(sources["js/locales/"+tag+".js"], -1) {
		all[entry[1]] = entry[2]
	}
	return all
}
