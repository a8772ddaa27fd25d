package reply

import (
	"golang.org/x/text/language"

	"github.com/askbridge/askbridge/internal/i18n"
)

// preferred returns the language that an Accept-Language header ranks highest, or English.
func preferred(header string) i18n.Language {
	ranked, _, _ := language.ParseAcceptLanguage(header) // A malformed header ranks nothing.
	for _, tag := range ranked {
		base, _, _ := tag.Raw()
		if l := i18n.Language(base.String()); l.Known() {
			return l
		}
	}
	return i18n.English
}

func (p *page) say(id string, args ...any) string { return p.language.Say(id, args...) }
