package telegramtest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	maxEntities    = 100
	maxEntityBytes = 9_500
	maxMarkupBytes = 10_000
)

var mention = regexp.MustCompile(`(?:^|[^\pL\pN_])(@\w{2,32})`)

// readContent sets the message's text, entities and keyboard from a request.
func (m *Message) readContent(r *http.Request) *Fault {
	text := r.FormValue("text")
	switch {
	case r.FormValue("parse_mode") != "":
		return &Fault{Status: http.StatusNotImplemented, Description: "this fake takes entities, and no parse_mode"}
	case !utf8.ValidString(text):
		return refuse("strings must be encoded in UTF-8")
	case text == "":
		return refuse("message text is empty")
	case len(text) > 32_768:
		return refuse("text is too long")
	case strings.TrimSpace(text) == "":
		return refuse("text must be non-empty")
	case utf8.RuneCountInString(text) > 4096:
		return refuse("message is too long")
	}
	entities, badEntity := readEntities(text, r.FormValue("entities"))
	keyboard, badButton := readKeyboard(r.FormValue("reply_markup"))
	if fault := cmp.Or(badEntity, badButton); fault != nil {
		return fault
	}
	m.Text, m.Entities = tidy(text, entities)
	m.Keyboard, m.Pings = keyboard, pings(m.Text, m.Entities)
	return nil
}

func readEntities(text, encoded string) (entities []Entity, fault *Fault) {
	if json.Unmarshal([]byte(cmp.Or(encoded, "null")), &entities) != nil {
		return nil, refuse("can't parse entities JSON object")
	}
	units, size := utf16.Encode([]rune(text)), 0
	splits := func(at int) bool { return at < len(units) && 0xdc00 <= units[at] && units[at] <= 0xdfff }
	for _, e := range entities {
		switch end := e.Offset + e.Length; {
		case !slices.Contains([]string{"bold", "italic", "underline", "strikethrough", "spoiler", "code", "pre", "blockquote", "text_link"}, e.Type):
			return nil, refuse("can't parse MessageEntity: Unsupported type specified")
		case e.Offset < 0 || e.Length < 0 || e.Offset > len(units):
			return nil, refuse("entity begins after the end of the text at UTF-16 offset %d", e.Offset)
		case end > len(units):
			return nil, refuse("entity beginning at UTF-16 offset %d ends after the end of the text at UTF-16 offset %d", e.Offset, end)
		case splits(e.Offset) || splits(end):
			return nil, refuse("entity begins in a middle of a UTF-16 symbol at byte offset %d", e.Offset)
		case e.Type == "text_link" && !validURL(e.URL):
			return nil, refuse("entity URL '%s' is invalid: Wrong HTTP URL", e.URL)
		}
		size += 12 + len(e.URL) + len(e.Language)
	}
	if size > maxEntityBytes {
		return nil, refuse("ENTITIES_TOO_LONG")
	}
	return entities[:min(len(entities), maxEntities)], nil
}

func readKeyboard(encoded string) ([][]Button, *Fault) {
	if encoded == "" {
		return nil, nil
	}
	var markup struct {
		Rows [][]Button `json:"inline_keyboard"`
	}
	if json.Unmarshal([]byte(encoded), &markup) != nil || markup.Rows == nil {
		return nil, refuse(`field "inline_keyboard" must be of type Array`)
	}
	buttons, size := slices.Concat(markup.Rows...), 0
	for _, b := range buttons {
		switch {
		case strings.TrimSpace(b.Text) == "":
			return nil, refuse("can't parse inline keyboard button: the button has no text")
		case b.Data == "" && b.URL == "":
			return nil, refuse("can't parse inline keyboard button: Text buttons are unallowed in the inline keyboard")
		case !slices.Contains([]string{"", "primary", "success", "danger"}, b.Style):
			return nil, refuse("can't parse inline keyboard button: invalid button style specified")
		case len(b.Data) > 64:
			return nil, refuse("BUTTON_DATA_INVALID")
		case b.URL != "" && !validURL(b.URL):
			return nil, refuse("inline keyboard button URL '%s' is invalid: Wrong HTTP URL", b.URL)
		}
		size += 12 + len(b.Text) + len(b.Data) + len(b.URL)
	}
	wide := slices.ContainsFunc(markup.Rows, func(row []Button) bool { return len(row) > 8 })
	if wide || len(buttons) > 100 || size > maxMarkupBytes {
		return nil, refuse("reply markup is too long")
	}
	if len(buttons) == 0 {
		return nil, nil
	}
	return markup.Rows, nil
}

func validURL(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && strings.ContainsAny(u.Hostname(), ".:")
}

// tidy is Telegram's silent clean-up of a text, with the entities moved to match.
func tidy(text string, entities []Entity) (string, []Entity) {
	units := utf16.Encode([]rune(text))
	first := slices.IndexFunc(units, func(u uint16) bool { return u > ' ' })
	var kept []uint16
	// moved maps each old offset to its new one.
	moved := make([]int, len(units)+1)
	for i, u := range units {
		switch {
		case i < first, u == '\r', 0x2028 <= u && u <= 0x202e:
		case u < ' ' && u != '\n':
			kept = append(kept, ' ')
		default:
			kept = append(kept, u)
		}
		moved[i+1] = len(kept)
	}
	text = strings.TrimRight(string(utf16.Decode(kept)), " \n")
	var tidied []Entity
	for _, e := range entities {
		end := min(moved[e.Offset+e.Length], length(text))
		if e.Offset = moved[e.Offset]; end > e.Offset {
			e.Length = end - e.Offset
			tidied = append(tidied, e)
		}
	}
	return text, tidied
}

// pings returns the mentions that no code or link overlaps.
func pings(text string, entities []Entity) (live []string) {
	for _, match := range mention.FindAllStringSubmatchIndex(text, -1) {
		if !inert(entities, length(text[:match[2]]), length(text[:match[3]])) {
			live = append(live, text[match[2]:match[3]])
		}
	}
	return live
}

// inert reports whether code or a link overlaps a stretch, so that Telegram detects nothing there.
func inert(entities []Entity, start, end int) bool {
	return slices.ContainsFunc(entities, func(e Entity) bool {
		return (e.Type == "code" || e.Type == "pre" || e.Type == "text_link") && e.Offset < end && start < e.Offset+e.Length
	})
}

func length(s string) int { return len(utf16.Encode([]rune(s))) }
