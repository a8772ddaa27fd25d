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
}

// Token returns the link as the last part of its URL: id.channel.signature.
func (w Wait) Token(l Link) string {
	right := "answer"
	if l.ReadOnly {
		right = "read"
	}
	mac := hmac.New(sha256.New, []byte(w.Secret))
	mac.Write([]byte(right + ":" + l.Channel))
	encode := base64.RawURLEncoding.EncodeToString
	return w.ID + "." + encode([]byte(l.Channel)) + "." + encode(mac.Sum(nil)[:16])
}

// Link returns the right that a token gives to the wait. ok is false for any token that Token did not make.
func (w Wait) Link(token string) (_ Link, ok bool) {
	_, rest, _ := strings.Cut(token, ".")
	encoded, _, _ := strings.Cut(rest, ".")
	channel, err := base64.RawURLEncoding.DecodeString(encoded)
	for _, readOnly := range []bool{false, true} {
		link := Link{Channel: string(channel), ReadOnly: readOnly}
		if err == nil && w.Secret != "" && hmac.Equal([]byte(token), []byte(w.Token(link))) {
			return link, true
		}
	}
	return Link{}, false
}
