package configs

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Joined is what `askbridge join` saves: the server that this account uses, and its key there.
type Joined struct {
	URL  string `json:"url"`
	Key  string `json:"key"`
	Name string `json:"name"`
	// CodeHash is that of the code which made the key, so that the same command can be run again.
	CodeHash string `json:"codeHash"`
	// CA holds more certificates to trust, as PEM.
	CA string `json:"ca,omitempty"`
	// OwnPort says that URL was a port of this account's own program, such as ssh.
	// The key is then never sent to another account's program that has taken the port.
	OwnPort bool `json:"ownPort,omitempty"`
}

// JoinedPath is where a Joined is saved. It is not beside the config, which people copy between machines.
func (c *Config) JoinedPath() string { return filepath.Join(c.DataDir, "joined.json") }

// ReadJoined returns nil if there is no such file.
func ReadJoined(path string) (*Joined, error) {
	// The folder may be closed to this account, as when it belongs to a service.
	if _, unseen := os.Lstat(path); unseen != nil {
		return nil, nil //nolint:nilerr // nothing of ours is there
	}
	data, err := os.ReadFile(path)
	var joined Joined
	if err == nil && (json.Unmarshal(data, &joined) != nil || joined.URL == "" || joined.Key == "") {
		err = errors.New(path + " is damaged")
	}
	if err != nil {
		return nil, fmt.Errorf("%w; delete it, and join the server again", err)
	}
	return &joined, nil
}

// readJoined points clients at the server that was joined, unless ASKBRIDGE_URL names one.
func (c *Config) readJoined() (err error) {
	if c.Joined, err = ReadJoined(c.JoinedPath()); c.Joined != nil && c.URL == "" {
		c.URL = c.Joined.URL
	}
	return err
}

// UsesJoined reports whether clients use the server that was joined. Its key goes to no other.
func (c *Config) UsesJoined() bool { return c.Joined != nil && c.URL == c.Joined.URL }

// Elsewhere says why clients use a server elsewhere, and how to undo that.
func (c *Config) Elsewhere() (why, undo string) {
	if c.UsesJoined() {
		return "this machine has joined a server elsewhere", "run `askbridge leave`"
	}
	return "ASKBRIDGE_URL names a server elsewhere", "unset ASKBRIDGE_URL"
}
