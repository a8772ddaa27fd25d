package webhook

import (
	"net/url"
	"strings"

	"github.com/askbridge/askbridge/channels"
)

// These are turn-mcp-web's.
const (
	discordContext = 300
	discordColor   = 5814783
)

func discordFormat(spec channels.Spec, keys settings, target *url.URL) format {
	// Without wait=true, Discord reports success before it has tried to save the message.
	confirmed, query := *target, target.Query()
	query.Set("wait", "true")
	confirmed.RawQuery = query.Encode()

	f := chatFormat(spec, keys, &confirmed)
	f.perMinute, f.burst = 30, 5
	f.body = func(e event) []byte {
		s := summarize(spec, e, discordContext)
		embed := object{"title": s.label, "description": s.lines("**%s:** %s\n", escapeDiscord), "color": discordColor, "timestamp": e.time()}
		if s.link != "" {
			embed["url"] = s.link
		}
		return marshal(object{"content": escapeDiscord(s.title), "embeds": []object{embed}, "allowed_mentions": object{"parse": []string{}}})
	}
	return f
}

// escapeDiscord makes text read as it is written. Breaking up :// keeps Discord from fetching an agent's URL for a preview.
func escapeDiscord(text string) string {
	pairs := []string{"://", `\://`}
	for _, mark := range "\\*_~`|<>[]#@-" {
		pairs = append(pairs, string(mark), `\`+string(mark))
	}
	return listNumber().ReplaceAllString(strings.NewReplacer(pairs...).Replace(text), `$1\. `)
}

// listNumber matches the start of a list's item, which Discord would give a number of its own.
var listNumber = channels.Pattern(`(?m)^( *\d+)\. `)
