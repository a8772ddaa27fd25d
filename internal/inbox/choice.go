package inbox

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/client"
)

// grantKey follows Yes and No, and allows a permission for the session.
const grantKey = 3

func question(w client.Wait) bridge.Question {
	return bridge.Question{YesNo: w.YesNo, Options: w.Options}
}

// keyPrefix is "#" when a label is itself a number, so that typing 2 cannot mean two things.
func keyPrefix(w client.Wait) string {
	if slices.ContainsFunc(w.Options, func(label string) bool { return numbers(label, "") != nil }) {
		return "#"
	}
	return ""
}

// numbers reads a list such as "1, 3", and returns nil for any other text.
func numbers(text, prefix string) (list []int) {
	for _, field := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == '，' || unicode.IsSpace(r) }) {
		digits, prefixed := strings.CutPrefix(field, prefix)
		n, err := strconv.ParseUint(digits, 10, 16)
		if !prefixed || err != nil {
			return nil
		}
		list = append(list, int(n))
	}
	return list
}

// parse turns a line into an answer to w. The server takes a typed label, or a word for yes or no, as that choice.
func parse(w client.Wait, text string) (reply client.Reply, err error) {
	if literal, ok := strings.CutPrefix(text, "/text "); ok {
		return client.Reply{Message: literal}, nil
	}
	labels, picked := question(w).Choices(), numbers(text, keyPrefix(w))
	if len(labels) == 0 || picked == nil {
		return client.Reply{Message: text}, nil
	}
	if len(picked) > 1 && !w.Multiple {
		return reply, errors.New("this wait takes one option; to send numbers as text, put /text before them")
	}
	if picked[0] == grantKey && w.Scope != (client.Scope{}) {
		return client.Reply{Options: []string{bridge.Yes}, ForSession: true}, nil
	}
	for _, n := range picked {
		if n < 1 || n > len(labels) {
			return client.Reply{}, fmt.Errorf("there is no option %d; to send a number as text, put /text before it", n)
		}
		reply.Options = append(reply.Options, labels[n-1])
	}
	return reply, nil
}
