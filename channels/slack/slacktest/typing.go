package slacktest

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
)

var (
	// typedBlock matches a block of code, or a run of lines that are quoted or listed.
	typedBlock = regexp.MustCompile("(?ms)^```\n?(.+?)\n?```$\n?|((?:^> [^\n]*\n?)+)|((?:^- [^\n]*\n?)+)")
	// typedInline matches what the composer turns into an element. Each group is named for its meaning.
	typedInline = regexp.MustCompile("`(?P<code>[^`\n]+)`" +
		`|\B\*(?P<bold>[^*\s](?:[^*\n]*[^*\s])?)\*\B|\b_(?P<italic>[^_\n]+)_\b|\B~(?P<strike>[^~\s](?:[^~\n]*[^~\s])?)~\B` +
		`|\[(?P<label>[^\]\n]+)\]\((?P<target>https?://[^)\s]+)\)|(?P<url>https?://\S*[^\s.,)])` +
		`|\B@(?P<user>U[A-Z0-9]+)\b|\B#(?P<channel>C[0-9]+)\b|\B@(?P<broadcast>here|channel)\b` +
		`|\B:(?P<emoji>[a-z+-][a-z0-9_+-]*):(?::skin-tone-(?P<tone>[2-6]):)?`)
)

// Typed returns a message with the Text and Blocks that Slack's composer makes of what a person types:
// *bold*, _italic_, ~struck~, `code`, ```blocks```, "> " quotes, "- " lists, addresses and
// [links](https://example.com), @U02 for a person, #C01, @here, and emoji such as :+1::skin-tone-3: or 👍.
func Typed(text string) (m Message) {
	var parts []object
	add := func(kind, typed string) string {
		markup, elements := typedElements(typed)
		if len(elements) > 0 {
			parts = append(parts, object{"type": kind, "elements": elements})
		}
		return markup
	}
	for text = strings.NewReplacer("👍", ":+1:", "👎", ":-1:").Replace(strings.TrimSpace(text)); text != ""; {
		at := typedBlock.FindStringSubmatchIndex(text)
		if at == nil {
			m.Text += add("rich_text_section", text)
			break
		}
		m.Text += add("rich_text_section", text[:at[0]])
		switch block := strings.TrimSuffix(text[at[0]:at[1]], "\n"); {
		case at[2] >= 0:
			code := text[at[2]:at[3]]
			parts = append(parts, object{"type": "rich_text_preformatted", "elements": []object{{"type": "text", "text": code}}})
			m.Text += "```" + escape(code) + "```\n"
		case at[4] >= 0:
			quoted := add("rich_text_quote", strings.ReplaceAll(block[2:], "\n> ", "\n"))
			m.Text += "&gt; " + strings.ReplaceAll(quoted, "\n", "\n&gt; ") + "\n"
		default:
			first := len(parts)
			for item := range strings.SplitSeq(block[2:], "\n- ") {
				m.Text += "• " + add("rich_text_section", item) + "\n"
			}
			parts = append(parts[:first:first], object{"type": "rich_text_list", "style": "bullet", "indent": 0, "elements": parts[first:]})
		}
		text = text[at[1]:]
	}
	if m.Text = strings.TrimSuffix(m.Text, "\n"); parts != nil {
		m.Blocks, _ = json.Marshal([]object{{"type": "rich_text", "block_id": "typed", "elements": parts}}) // strings and numbers always encode
	}
	return m
}

// typedElements returns a paragraph as Slack's markup, in which text is escaped, and as elements, in which it is not.
func typedElements(text string) (markup string, elements []object) {
	plain := func(s string) {
		if s != "" {
			markup, elements = markup+escape(s), append(elements, object{"type": "text", "text": s})
		}
	}
	for {
		at := typedInline.FindStringSubmatchIndex(text)
		if at == nil {
			plain(text)
			return markup, elements
		}
		plain(text[:at[0]])
		groups := map[string]string{}
		for i, name := range typedInline.SubexpNames() {
			if at[2*i] >= 0 {
				groups[name] = text[at[2*i]:at[2*i+1]]
			}
		}
		written, element := typedElement(text[at[0]:at[1]], groups)
		markup, elements, text = markup+written, append(elements, element), text[at[1]:]
	}
}

func typedElement(typed string, groups map[string]string) (markup string, element object) {
	for _, style := range []string{"code", "bold", "italic", "strike"} {
		if groups[style] != "" {
			return escape(typed), object{"type": "text", "text": groups[style], "style": object{style: true}}
		}
	}
	switch {
	case groups["label"] != "":
		return "<" + escape(groups["target"]+"|"+groups["label"]) + ">", object{"type": "link", "url": groups["target"], "text": groups["label"]}
	case groups["url"] != "":
		return "<" + escape(typed) + ">", object{"type": "link", "url": typed}
	case groups["user"] != "":
		return "<" + typed + ">", object{"type": "user", "user_id": groups["user"]}
	case groups["channel"] != "":
		return "<" + typed + "|>", object{"type": "channel", "channel_id": groups["channel"]}
	case groups["broadcast"] != "":
		return "<!" + groups["broadcast"] + ">", object{"type": "broadcast", "range": groups["broadcast"]}
	}
	element = object{"type": "emoji", "name": groups["emoji"]}
	// A workspace's own emoji has no code point, and Slack may leave out that of any other.
	code := map[string]string{"+1": "1f44d", "-1": "1f44e"}[groups["emoji"]]
	if tone, _ := strconv.Atoi(cmp.Or(groups["tone"], "0")); tone > 0 {
		element["skin_tone"] = tone
		if code != "" {
			code += "-" + strconv.FormatInt(int64(0x1f3f9+tone), 16)
		}
	}
	if code != "" {
		element["unicode"] = code
	}
	return typed, element
}

// typed returns a person's message to post.
func typed(user, channel, thread, text string, files ...File) Message {
	m := Typed(text)
	m.User, m.Channel, m.Thread, m.Files = user, channel, thread, files
	return m
}

// Edit replaces the text of a person's message with what they type, and waits for the acknowledgement if a socket is open.
func (s *Server) Edit(m Message, text string) Ack {
	s.t.Helper()
	return s.change(m, func(m *Message) {
		edited := Typed(text)
		m.Text, m.Blocks = edited.Text, edited.Blocks
		m.Fields = object{"edited": object{"user": m.User, "ts": s.newTS()}}
	})
}

// Unfurl adds a link's preview to a person's message. Slack reports that as a change, though nobody edited anything.
func (s *Server) Unfurl(m Message, link string) Ack {
	s.t.Helper()
	return s.change(m, func(m *Message) {
		m.Fields = object{"attachments": []object{{"from_url": link, "original_url": link, "title": "A page", "text": "Its first lines"}}}
	})
}

func (s *Server) change(sent Message, apply func(*Message)) Ack {
	s.t.Helper()
	unlock := s.lock()
	m := s.find(sent.Channel, sent.TS)
	previous := s.wire(*m)
	apply(m)
	changed, heard := *m, s.receiver() != nil
	unlock()
	if !heard {
		return Ack{}
	}
	return s.exchange(func() string { return s.publishChange(changed, previous) })
}

func (s *Server) publishChange(m Message, previous object) string {
	return s.publish(m.Channel, s.newTS(), 0, object{
		"type": "message", "subtype": "message_changed", "hidden": true, "message": s.wire(m), "previous_message": previous,
	})
}

// Forwarded returns the Fields of a message that shares what someone else typed.
func Forwarded(author, text string) map[string]any {
	return object{"attachments": []object{{
		"is_share": true, "is_msg_unfurl": true, "author_id": author, "author_name": Name(author), "text": Typed(text).Text,
	}}}
}
