package webhook

import (
	"net/url"
	"strings"

	"github.com/askbridge/askbridge/channels"
)

// slackContext is turn-mcp-web's length for a context.
const slackContext = 200

// slackMarks matches what mrkdwn could read as a style, a quote or an emoji.
var slackMarks = channels.Pattern("[*~`]|\\b_|_\\b|(?m:^>)|:[a-z+-][\\w+-]*:")

func slackFormat(spec channels.Spec, keys settings, target *url.URL) format {
	// Escaping stops <!channel>. A bare @here is stopped by verbatim in a block, and by parse at the top.
	escape := channels.Escape
	mrkdwn := func(text string) object { return object{"type": "mrkdwn", "text": text, "verbatim": true} }
	literal := func(text string) object { return object{"type": "plain_text", "text": escape(text), "emoji": false} }
	message := func(text string) object {
		return object{"text": escape(text), "parse": "none", "mrkdwn": false, "unfurl_links": false, "unfurl_media": false}
	}

	f := chatFormat(spec, keys, target)
	f.perMinute, f.burst = 60, 3
	f.body = func(e event) []byte {
		s := summarize(spec, e, slackContext)
		say := spec.Language.Say
		var fields []object
		for _, f := range append([]field{{say("label.event"), e.name}, {say("label.time"), e.time()}}, s.fields...) {
			// mrkdwn has no escape for its marks, so a value with one does without a bold name.
			if slackMarks().MatchString(f.value) {
				fields = append(fields, literal(f.name+"\n"+f.value))
			} else {
				fields = append(fields, mrkdwn("*"+f.name+"*\n"+escape(f.value)))
			}
		}
		blocks := []object{{"type": "section", "text": literal(s.title), "fields": fields}}
		if s.status != "" {
			blocks = append(blocks, object{"type": "section", "text": literal(s.status)})
		}
		if s.link != "" {
			blocks = append(blocks, object{"type": "section", "text": mrkdwn("<" + escape(s.link) + "|" + say("webhook.read_in_full") + ">")})
		}
		// The text is what a lock screen shows, so the title leads it.
		m := message(s.title + "\n" + s.label)
		m["blocks"] = blocks
		return marshal(m)
	}
	f.plain = func(e event) []byte {
		s := summarize(spec, e, slackContext)
		return marshal(message(strings.TrimSpace(s.title + "\n" + s.label + "\n" + s.lines("%s: %s\n", strings.Clone) + "\n" + s.link)))
	}
	return f
}
