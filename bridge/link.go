package bridge

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"strings"
)

// Link is a signed right to one wait, good on any node and with no key.
type Link struct {
	// Channel is where the link was sent, and so where its answer came from.
	Channel string
	// ReadOnly is set for a link that goes where not every reader may answer.
	ReadOnly bool
	// From is set for a link that a reply page offered. It is the id of the wait whose link the channel was sent.
	From string
}

// Token returns the link as the last part of its URL: id.channel.signature, and then .from if it has that.
func (w Wait) Token(l Link) string {
	right := "answer"
	if l.ReadOnly {
		right = "read"
	}
	signed, suffix := right+":"+l.Channel, ""
	if l.From != "" {
		signed, suffix = "from."+l.From+"."+signed, "."+l.From
	}
	mac := hmac.New(sha256.New, []byte(w.Secret))
	mac.Write([]byte(signed))
	encode := base64.RawURLEncoding.EncodeToString
	return w.ID + "." + encode([]byte(l.Channel)) + "." + encode(mac.Sum(nil)[:16]) + suffix
}

// Link returns the right that a token gives to the wait. ok is false for any token that Token did not make.
func (w Wait) Link(token string) (_ Link, ok bool) {
	_, rest, _ := strings.Cut(token, ".")
	encoded, rest, _ := strings.Cut(rest, ".")
	_, from, _ := strings.Cut(rest, ".")
	channel, err := base64.RawURLEncoding.DecodeString(encoded)
	for _, readOnly := range []bool{false, true} {
		link := Link{Channel: string(channel), ReadOnly: readOnly, From: from}
		if err == nil && w.Secret != "" && hmac.Equal([]byte(token), []byte(w.Token(link))) {
			return link, true
		}
	}
	return Link{}, false
}
