package bark

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/channels"
)

// maxStyleBytes bounds the settings that ride in every push, so that the question has room.
const maxStyleBytes = 600

// generatedKey matches the device keys that a Bark server hands out.
var generatedKey = channels.Pattern(`^[A-Za-z0-9]{22}$`)

// settings are the keys of a Bark channel.
type settings struct {
	// URL is the server, or any URL copied from the app, which holds the device key too.
	URL       string `toml:"url" secret:"true" required:"true"`
	DeviceKey string `toml:"device_key" secret:"true"`
	// Username and Password are for a server behind basic auth.
	Username string `toml:"username"`
	Password string `toml:"password" secret:"true"`

	// Level, Volume, Sound and Call apply to a wait's first push. Later ones are silent.
	Level  string `toml:"level"`
	Volume int    `toml:"volume"`
	Sound  string `toml:"sound"`
	Call   bool   `toml:"call"`
	Icon   string `toml:"icon"`
	Group  string `toml:"group"`

	// EncryptionKey and EncryptionMode repeat what is set in the app.
	EncryptionKey  string `toml:"encryption_key" secret:"true"`
	EncryptionMode string `toml:"encryption_mode"`
}

// check also spells the level as the app wants it.
func (s *settings) check() error {
	levels := []string{"active", "timeSensitive", "passive", "critical"}
	i := slices.IndexFunc(levels, func(level string) bool { return strings.EqualFold(level, s.Level) })
	switch {
	case i < 0:
		return fmt.Errorf("level must be one of %s", strings.Join(levels, ", "))
	case s.Volume < 0 || s.Volume > 10:
		return errors.New("volume must be from 0 to 10")
	case size(s.Icon+s.Sound)+2*size(s.Group) > maxStyleBytes:
		return errors.New("icon, sound and group leave too little of a push for the question; shorten them")
	}
	s.Level = levels[i]
	return nil
}

// server says where pushes go, and as whom.
type server struct {
	// base ends in a slash.
	base               string
	deviceKey          string
	username, password string
}

// server takes the URL apart. One from the app is the server's address, the device
// key, and a sample message, which is dropped.
func (s settings) server() (server, error) {
	u, ok := channels.WebURL(cmp.Or(strings.TrimSpace(s.URL), "https://api.day.app"))
	if !ok {
		// The value may hold the key, so it is not quoted.
		return server{}, errors.New("url must start with https:// or http://; paste the one that the Bark app shows")
	}
	key := strings.TrimSpace(s.DeviceKey)
	path := strings.FieldsFunc(u.Path, func(r rune) bool { return r == '/' })
	if len(path) > 0 && path[len(path)-1] == "push" {
		path = path[:len(path)-1]
	}
	at := slices.IndexFunc(path, func(part string) bool { return part == key || generatedKey().MatchString(part) })
	if at < 0 && key == "" && len(path) > 0 {
		at = 0 // a key that its owner chose
	}
	if at >= 0 {
		if key != "" && key != path[at] {
			return server{}, errors.New("url holds a device key that is not device_key; leave out one of the two")
		}
		key, path = path[at], path[:at]
	}
	if key == "" {
		return server{}, errors.New("device_key is missing; set it, or set url to the one that the Bark app shows")
	}
	base := url.URL{Scheme: u.Scheme, Host: u.Host, Path: "/" + strings.Join(append(path, ""), "/")}
	password, _ := u.User.Password()
	return server{base.String(), key, cmp.Or(s.Username, u.User.Username()), cmp.Or(s.Password, password)}, nil
}

func (s server) secrets() channels.Secrets {
	if s.password == "" {
		return channels.Secrets{s.deviceKey}
	}
	return channels.Secrets{s.deviceKey, s.password, s.username + ":" + s.password}
}
