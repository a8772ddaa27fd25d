package configs

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"time"
)

// Channel is one [channels.NAME] table, with the keys that every type of channel takes.
type Channel struct {
	Type    string `toml:"type"`
	Enabled bool   `toml:"enabled"`
	Options

	Name string
	// BotOf names the channel whose bot a [Config.PrivateChannel] uses.
	BotOf string
	table Table
	// own is the struct that the channel's type decoded its keys into.
	own any
}

// Options are the optional keys that every type of channel takes.
type Options struct {
	Language string `toml:"language"`
	Proxy    string `toml:"proxy" secret:"true"`
	Plan
}

// ReadChannels returns the channels by name. types lists the types that exist.
func (c *Config) ReadChannels(types []string) ([]*Channel, error) {
	var all []*Channel
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(c.Channels)) {
		channel, err := c.readChannel(name, c.Channels[name], types)
		all, errs = append(all, channel), append(errs, err)
	}
	return all, errors.Join(errs...)
}

// NewChannel reads a channel that is to be stored, from a JSON object of its keys.
func (c *Config) NewChannel(name string, keys []byte, types []string) (*Channel, error) {
	return c.parseChannel(&source{literal: true}, name, keys, types)
}

// StoredChannel is NewChannel for one that has been stored. Its secrets may look like placeholders.
func (c *Config) StoredChannel(name string, keys []byte, types []string) (*Channel, error) {
	return c.parseChannel(&source{literal: true, stored: true}, name, keys, types)
}

// parseChannel takes values as they are. If "file:PATH" were followed, whoever
// can add a channel could have any of the server's files sent to them.
func (c *Config) parseChannel(from *source, name string, keys []byte, types []string) (*Channel, error) {
	table := Table{source: from, name: "channels." + name}
	decoder := json.NewDecoder(bytes.NewReader(keys))
	decoder.UseNumber()
	if decoder.Decode(&table.values) != nil {
		return nil, fmt.Errorf("%s must be a JSON object", table.name)
	}
	return c.readChannel(name, table, types)
}

func (c *Config) readChannel(name string, table Table, types []string) (*Channel, error) {
	defaults := Options{Language: c.Language, Plan: Plan{RemindEvery: 10 * time.Minute, Detail: "full"}}
	channel := &Channel{Name: name, Enabled: true, Options: defaults, table: table}
	return channel, channel.read(slices.Sorted(slices.Values(types)))
}

func (c *Channel) read(types []string) error {
	if err := c.table.decode(false, c); err != nil {
		return err
	}
	c.Type = strings.ToLower(c.Type)
	proxy, proxyErr := url.Parse(c.Proxy)
	var known bool
	switch c.Language, known = language(c.Language); {
	case !isName(c.Name, "_- "):
		return c.Refuse(errors.New("needs a name of at most 40 letters, digits, spaces, - and _"))
	case c.Type == "":
		return c.table.Error("type", "is missing; use one of "+strings.Join(types, ", "))
	case !slices.Contains(types, c.Type):
		return c.table.Error("type", "is not a type of channel; "+suggest(c.Type, types))
	case !known:
		return c.table.Error("language", `must be "en" or "zh"`)
	case c.Proxy != "" && (proxyErr != nil || proxy.Host == "" || !slices.Contains([]string{"http", "https", "socks5", "socks5h"}, proxy.Scheme)):
		return c.table.Error("proxy", `must be a URL such as "http://127.0.0.1:8080" or "socks5://127.0.0.1:1080"`)
	}
	_, err := c.BridgePlan()
	return err
}

// Inherited reports whether the channel is made of another tool's settings alone.
func (c *Channel) Inherited() bool { return c.table.source.inherited[c.table.name] }

// ChannelText returns a key of a channel as text, with commas between the items of
// a list. It is empty when the key is unset or unusable.
func (c *Config) ChannelText(name, key string) string { return c.Channels[name].text(key) }

func (t Table) text(key string) string {
	var items []string
	if value, ok := t.lookup(key); !ok || t.set(join(t.name, key), reflect.ValueOf(&items).Elem(), value) != nil {
		return ""
	}
	return strings.Join(items, ",")
}

// WithChannel returns a copy of the config in which a channel has the given keys, as
// text, lists of text or switches, over those that it has, over the defaults.
func (c *Config) WithChannel(name string, defaults, keys map[string]any) *Config {
	table := Table{source: c.file, name: "channels." + name, values: map[string]any{}}
	for key, value := range defaults {
		table.values[key] = literally(value)
	}
	for key, value := range c.Channels[name].values {
		table.values[normal(key)] = value
	}
	for key, value := range keys {
		table.values[key] = literally(value)
	}
	changed := *c
	changed.Channels = map[string]Table{}
	maps.Copy(changed.Channels, c.Channels)
	changed.Channels[name] = table
	return &changed
}

// Decode fills a struct with the keys of the channel's own type.
func (c *Channel) Decode(into any) error {
	c.own = into
	return c.table.decode(true, new(Channel), into)
}

// Digest is a hash of an opened channel's settings.
func (c *Channel) Digest() string {
	settings, _ := json.Marshal([]any{c.Type, c.Language, c.own}) // They were decoded from plain values.
	return fmt.Sprintf("%.8x", sha256.Sum256(settings))
}

// Destination is a hash of an opened channel's required keys, which say where it posts.
func (c *Channel) Destination() string {
	keys := []any{c.Type}
	for _, f := range fieldsOf(c.own) {
		if f.required {
			keys = append(keys, f.value.Interface())
		}
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%#v", keys)))
}

// Refuse returns err as an error about this channel, with its place in the file.
func (c *Channel) Refuse(err error) error {
	if _, ok := errors.AsType[keyError](err); ok {
		return err
	}
	return c.table.source.errorAt(c.table.name, "cannot be used: "+err.Error())
}
