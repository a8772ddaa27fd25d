package slack

import (
	"cmp"
	"strings"

	"github.com/askbridge/askbridge/channels"
)

// markupToken matches a target in angle brackets, code, or an emoji with its skin tone. The
// colons of 10:100:20 are no emoji's, since a word touches them.
var markupToken = channels.Pattern("<([^<>]+)>|((?s:```.+?```)|`[^`\n]+`)|\\B:([a-z0-9_+'-]+):(?::skin-tone-([2-6]):)?\\B")

var bracketedTarget = channels.Pattern(`<[^<>]+>`)

// parseMarkup reads Slack's markup, which is all that a message sent through the API may have.
// Its marks for emphasis and code are Markdown too, so they stay as text.
func parseMarkup(source string) (elements []element) {
	text := func(s string) element { return element{Type: "text", Text: unescape(s)} }
	end := 0
	for _, at := range markupToken().FindAllStringSubmatchIndex(source, -1) {
		var e element
		switch {
		case at[2] >= 0:
			e = parseTarget(source[at[2]:at[3]])
		case at[4] >= 0:
			// Slack makes links inside code too.
			e = text(bracketedTarget().ReplaceAllStringFunc(source[at[4]:at[5]], func(link string) string {
				target, label, _ := strings.Cut(link[1:len(link)-1], "|")
				return cmp.Or(label, target)
			}))
		default:
			e = element{Type: "emoji", Name: source[at[6]:at[7]]}
			if at[8] >= 0 {
				e.SkinTone = int(source[at[8]] - '0')
			}
		}
		elements, end = append(elements, text(source[end:at[0]]), e), at[1]
	}
	return append(elements, text(source[end:]))
}

func parseTarget(bracketed string) element {
	target, label, _ := strings.Cut(unescape(bracketed), "|")
	switch {
	case strings.HasPrefix(target, "@") && label == "":
		return element{Type: "user", User: target[1:]}
	case strings.HasPrefix(target, "@"), strings.HasPrefix(target, "#"):
		return element{Type: "text", Text: target[:1] + cmp.Or(label, target[1:])}
	case strings.HasPrefix(target, "!"):
		return element{Type: "text", Text: cmp.Or(label, "@"+target[1:])}
	}
	return element{Type: "link", URL: target, Text: label}
}

func unescape(s string) string {
	return strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&").Replace(s)
}
