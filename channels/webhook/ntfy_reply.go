package webhook

import (
	"cmp"
	"errors"
	"net/url"
	"path"
	"strings"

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
