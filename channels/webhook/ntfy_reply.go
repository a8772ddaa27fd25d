package webhook

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

const (
	replySuffix = "-reply"
	maxTopic    = 64
)

// replyTopic returns the address at which a phone publishes its taps, or nil if it is to use none.
// There is none unless it is asked for: its buttons let whoever reads the topic answer, and many topics are public.
func replyTopic(keys settings, target *url.URL) (*url.URL, error) {
	dir, topic := splitTopic(target)
	given := strings.TrimSpace(keys.ReplyURL)
	switch {
	case given == "" && !keys.ReplyTopic:
		return nil, nil
	case given == "":
		if len(topic+replySuffix) > maxTopic {
			topic = channels.Digest(topic)
		}
		// Every reader sees a button's address, so it has neither the login nor the query of url.
		return &url.URL{Scheme: target.Scheme, Host: target.Host, Path: dir + topic + replySuffix}, nil
	}
	if u, ok := channels.WebURL(given); ok {
		if _, replies := splitTopic(u); ntfyTopic().MatchString(replies) && replies != topic {
			return u, nil
		}
	}
	return nil, errors.New("reply_url must be a second topic on the same ntfy server, as in https://ntfy.sh/TOPIC-reply")
}

// splitTopic returns the path of an ntfy server's root, and the topic that an address names there.
func splitTopic(u *url.URL) (root, topic string) {
	return path.Split(cmp.Or(strings.TrimSuffix(u.Path, "/"), "/"))
}

// signedTap is what a button publishes: wait.channel.choice.signature. The signature covers that one choice
// of that one wait. So whoever may write to the reply topic cannot answer, and whoever may read it
// learns only a tap that has been made, which changes nothing when it comes again.
func signedTap(waitID, channel string, choice int, answerToken string) string {
	encode := base64.RawURLEncoding.EncodeToString
	tap := fmt.Sprintf("%s.%s.%d", waitID, encode([]byte(channel)), choice)
	mac := hmac.New(sha256.New, []byte(answerToken))
	mac.Write([]byte(tap))
	return tap + "." + encode(mac.Sum(nil)[:16])
}

// tappedChoice returns the choice that a message stands for, and the channel whose button it was.
// ok is false for any text that signedTap did not make for w.
func tappedChoice(w bridge.Wait, message string) (choice, channel string, ok bool) {
	_, rest, _ := strings.Cut(message, ".")
	encoded, _, _ := strings.Cut(rest, ".")
	name, _ := base64.RawURLEncoding.DecodeString(encoded) // A wrong name matches no signature.
	channel = string(name)
	for i, choice := range w.Question.Choices() {
		if w.Secret != "" && hmac.Equal([]byte(message), []byte(signedTap(w.ID, channel, i, w.Token(bridge.Link{Channel: channel})))) {
			return choice, channel, true
		}
	}
	return "", "", false
}
