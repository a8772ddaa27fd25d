package slack

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/markup"
)

// markupToken matches a target in angle brackets, code, or an emoji with its skin tone. The
// colons of 10:100:20 are no emoji's, since a word touches them.
var markupToken = channels.Pattern("<([^<>]+)>|((?s:```.+?```)|`[^`\n]+`)|\\B:([a-z0-9_+'-]+):(?::skin-tone-([2-6]):)?\\B")

var bracketedTarget = channels.Pattern(`<[^<>]+>`)

// markup reads Slack's markup, which is all that a message sent through the API may have.
// Its marks for emphasis and code are Markdown too, so they stay as text.
func (r *reader) markup(source string) (all []markup.Span) {
	add := func(text, url string) {
		if text != "" {
			all = append(all, markup.Span{Text: text, URL: url})
		}
	}
	end := 0
	for _, at := range markupToken().FindAllStringSubmatchIndex(source, -1) {
		group := func(n int) string { return source[max(at[2*n], 0):max(at[2*n+1], 0)] }
		add(unescape(source[end:at[0]]), "")
		switch end = at[1]; {
		case group(1) != "":
			add(r.target(group(1)))
		case group(2) != "":
			// Slack makes links inside code too.
			add(unescape(bracketedTarget().ReplaceAllStringFunc(group(2), func(link string) string {
				target, label, _ := strings.Cut(link[1:len(link)-1], "|")
				return cmp.Or(label, target)
			})), "")
		default:
			skinTone, _ := strconv.Atoi(group(4)) // most have none
			add(emoji(group(3), "", skinTone), "")
		}
	}
	add(unescape(source[end:]), "")
	return all
}

// target returns what stands in angle brackets: a mention or a link.
func (r *reader) target(bracketed string) (text, url string) {
	target, label, _ := strings.Cut(unescape(bracketed), "|")
	switch {
	case strings.HasPrefix(target, "@") && label == "":
		return r.mention(target[1:]), ""
	case strings.HasPrefix(target, "@"), strings.HasPrefix(target, "#"):
		return target[:1] + cmp.Or(label, target[1:]), ""
	case strings.HasPrefix(target, "!"):
		return cmp.Or(label, "@"+target[1:]), ""
	}
	return link(label, target)
}

func unescape(s string) string {
	return strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&").Replace(s)
}
