package transfer

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/askbridge/askbridge/bridge"
)

// maxLine has room for a wait in format 1 whose answer has ten images of the largest size.
const maxLine = 128 << 20

// splitLines yields each line of text that may have a byte-order mark or be UTF-16,
// without the space around it. A line over maxLine is cut just past that length.
func splitLines(r io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		reader := bufio.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
		var text []byte
		for {
			part, more, err := reader.ReadLine()
			if err != nil && !errors.Is(err, io.EOF) {
				yield(nil, &bridge.InvalidError{Field: "body", Rule: "cannot be read: " + err.Error()})
				return
			}
			// A last line that fills the buffer, and has no line end, is ended only by EOF.
			if err != nil && text == nil {
				return
			}
			if len(text) <= maxLine {
				text = append(text, part...)
			}
			if more {
				continue
			}
			// Files that were joined have a byte-order mark in the middle.
			if !yield(bytes.Trim(text, " \t\r\ufeff"), nil) {
				return
			}
			text = nil
		}
	}
}

// parse reads a line of an export, or of a foreign file.
func parse(text []byte, foreign ...Foreign) (l line, err error) {
	var kind struct {
		Format *int `json:"askbridge"`
	}
	switch {
	case len(text) > maxLine:
		return l, fmt.Errorf("it is over %d MiB; put each record on a line of its own", maxLine>>20)
	case !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0:
		return l, errors.New("it is not UTF-8 text; unpack the file, or save it as UTF-8")
	}
	if err := json.Unmarshal(text, &kind); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			return l, fmt.Errorf(`its format is not a plain whole number; write "askbridge": %d`, format)
		}
		return l, fmt.Errorf("it is not one whole JSON object (%.200s); %s", err.Error(), syntaxAdvice(text))
	}
	switch {
	case kind.Format == nil:
		names := []string{"`askbridge export`"}
		for _, f := range foreign {
			if f.Matches(text) {
				w, err := f.Read(text)
				return line{Wait: &w}, err
			}
			names = append(names, f.Name)
		}
		return l, errors.New("it is from neither " + strings.Join(names, " nor "))
	case *kind.Format == 1:
		return parseExported(upgradeLine(text))
	case *kind.Format != format:
		return l, fmt.Errorf("it is in format %d, and this askbridge reads format %d; upgrade askbridge", *kind.Format, format)
	default:
		return parseExported(text)
	}
}

// upgradeLine rewrites the wait on a line of format 1, if it has one.
func upgradeLine(text []byte) []byte {
	var fields map[string]json.RawMessage
	if !bytes.Contains(text, []byte(`"images"`)) || json.Unmarshal(text, &fields) != nil || fields["wait"] == nil {
		return text
	}
	fields["wait"] = bridge.UpgradeWait(fields["wait"])
	upgraded, _ := json.Marshal(fields) // It was read from JSON.
	return upgraded
}

// syntaxAdvice says how to mend a line that is not a JSON object.
func syntaxAdvice(text []byte) string {
	switch {
	case bytes.Contains(text, []byte("}\r{")):
		return "its lines end in CR alone; save it with LF or CRLF"
	case bytes.HasPrefix(text, []byte("```")), bytes.HasPrefix(text, []byte("//")), bytes.HasPrefix(text, []byte("#")):
		return "remove comments and ``` lines"
	case bytes.HasPrefix(text, []byte("[")):
		return "each record takes one line, which `jq -c '.[]'` makes of a list"
	default:
		return "each record takes one line, with no NaN or trailing comma"
	}
}

// parseExported refuses a field that it does not know, since dropping it could change what a wait allows.
func parseExported(text []byte) (l line, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&l); err != nil {
		if wrong, ok := errors.AsType[*time.ParseError](err); ok {
			return l, fmt.Errorf("the time %.50q is not in RFC 3339; write it as 2030-01-02T15:04:05Z, or with an offset such as +08:00", wrong.Value)
		}
		return l, fmt.Errorf("%.200s; if a newer askbridge wrote it, upgrade this one", strings.TrimPrefix(err.Error(), "json: "))
	}
	switch {
	case l.Wait != nil:
		for a := range l.Wait.Attachments() {
			if data := l.Images[a.ID]; len(data) > 0 {
				a.Size, a.Open = len(data), bridge.NewFile(a.Name, data).Open
			}
		}
	case l.Event != nil && (l.Event.Type == "" || l.Event.At.IsZero()):
		return l, errors.New("an event needs its type and at")
	case l.Setting != nil && (l.Setting.Name == "" || l.Setting.Value == ""):
		return l, errors.New("a setting needs its name and value")
	case l.Event == nil && l.Setting == nil && l.Agent == nil && l.File == nil && l.Start == nil && !l.End:
		return l, errors.New("it holds no wait, event or setting")
	}
	return l, nil
}
