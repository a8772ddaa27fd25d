package reply

import (
	"fmt"

	textlanguage "golang.org/x/text/language"
)

// language is a value of the page's lang attribute.
type language string

const (
	english language = "en"
	chinese language = "zh-Hans"
)

// preferred returns the language that an Accept-Language header ranks highest, or English.
func preferred(header string) language {
	ranked, _, _ := textlanguage.ParseAcceptLanguage(header) // A malformed header ranks nothing.
	for _, tag := range ranked {
		switch base, _, _ := tag.Raw(); base.String() {
		case "en":
			return english
		case "zh":
			return chinese
		}
	}
	return english
}

// say picks one of two wordings and formats it with args. Each phrase is written where
// it is used and in both languages, so that none can lack one.
func (p *page) say(inEnglish, inChinese string, args ...any) string {
	phrase := inEnglish
	if p.language == chinese {
		phrase = inChinese
	}
	if len(args) == 0 {
		return phrase
	}
	return fmt.Sprintf(phrase, args...)
}
