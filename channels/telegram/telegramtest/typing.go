package telegramtest

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
)

// maxText is how many UTF-16 units an app puts in one message.
const maxText = 4096

// typedMarkup matches the marks that the apps turn into formatting. Each group is named for its entity.
var typedMarkup = regexp.MustCompile("(?s)```(?:(?P<language>\\w*)\n)?(?P<pre>.+?)\n?```|`(?P<code>[^`\n]+)`" +
	`|\*\*(?P<bold>[^\n]+?)\*\*|__(?P<italic>[^\n]+?)__|~~(?P<strikethrough>[^\n]+?)~~|\|\|(?P<spoiler>[^\n]+?)\|\|` +
	`|\[(?P<text_link>[^\]\n]+)\]\((?P<url>https?://[^)\s]+)\)`)

// detected matches what Telegram itself marks in plain text.
var detected = regexp.MustCompile(`(?P<url>https?://\S*[^\s.,)])|(?:^|\s)(?:(?P<bot_command>/\w+(?:@\w+)?)(?:\s|$)|(?P<mention>@\w{2,32}))`)

// format does what an app does to typed text: it removes the marks, and returns entities in their place.
func format(typed string) (text string, entities []Entity) {
	for {
		at := typedMarkup.FindStringSubmatchIndex(typed)
		if at == nil {
			return text + typed, entities
		}
		text += typed[:at[0]]
		e, inner := Entity{Offset: length(text)}, ""
		for i, name := range typedMarkup.SubexpNames() {
			if name == "" || at[2*i] < 0 {
				continue
			}
			switch group := typed[at[2*i]:at[2*i+1]]; name {
			case "language":
				e.Language = group
			case "url":
				e.URL = group
			default:
				e.Type, inner = name, group
			}
		}
		var nested []Entity
		if e.Type != "pre" && e.Type != "code" {
			inner, nested = format(inner)
		}
		e.Length = length(inner)
		entities = append(entities, e)
		for _, n := range nested {
			n.Offset += e.Offset
			entities = append(entities, n)
		}
		text, typed = text+inner, typed[at[1]:]
	}
}

// detect adds the entities that Telegram finds outside code and links.
func detect(text string, entities []Entity) []Entity {
	for _, at := range detected.FindAllStringSubmatchIndex(text, -1) {
		for i, name := range detected.SubexpNames() {
			if name == "" || at[2*i] < 0 {
				continue
			}
			if start, end := length(text[:at[2*i]]), length(text[:at[2*i+1]]); !inert(entities, start, end) {
				entities = append(entities, Entity{Type: name, Offset: start, Length: end - start})
			}
		}
	}
	slices.SortStableFunc(entities, func(a, b Entity) int { return a.Offset - b.Offset })
	return entities
}

// part is the text of one of the messages that an app sends.
type part struct {
	text     string
	entities []Entity
}

// split cuts a text into messages. There is always one. Telegram trims each, so blanks at a cut are lost.
func split(text string, entities []Entity, atBreaks bool) (parts []part) {
	units := utf16.Encode([]rune(text))
	for start := 0; start == 0 || start < len(units); {
		end := cut(units, start, atBreaks)
		var within []Entity
		for _, e := range entities {
			if from, to := max(e.Offset, start), min(e.Offset+e.Length, end); from < to {
				e.Offset, e.Length = from-start, to-from
				within = append(within, e)
			}
		}
		text, within := tidy(string(utf16.Decode(units[start:end])), within)
		parts = append(parts, part{text, detect(text, within)})
		start = max(end, 1)
	}
	return parts
}

// cut returns where the message that begins at start ends.
func cut(units []uint16, start int, atBreaks bool) int {
	end := start + maxText
	if end >= len(units) {
		return len(units)
	}
	if atBreaks {
		for _, isBreak := range []func(rune) bool{func(r rune) bool { return r == '\n' }, unicode.IsSpace} {
			for at := end; at > start+maxText/2; at-- {
				if isBreak(rune(units[at])) {
					return at
				}
			}
		}
	}
	if 0xdc00 <= units[end] && units[end] <= 0xdfff {
		return end - 1
	}
	return end
}

// parts returns the messages that p's text makes.
func (p Post) parts() []part {
	text, entities := p.Text, p.Entities
	if entities == nil {
		text, entities = format(strings.TrimSpace(text))
	}
	return split(text, entities, p.SplitAtBreaks)
}
