package channels

import "github.com/askbridge/askbridge/internal/i18n"

// Language is the language that cards are written in, as [Spec.Language] names it.
// Any value but Chinese is English.
type Language string

// The languages of cards.
const (
	English Language = "en"
	Chinese Language = "zh"
)

// Say returns the catalogue's text for id, formatted with args.
func (l Language) Say(id string, args ...any) string { return i18n.Language(l).Say(id, args...) }
