package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/bark"
	"github.com/askbridge/askbridge/channels/desktop"
	"github.com/askbridge/askbridge/channels/slack"
	"github.com/askbridge/askbridge/channels/telegram"
	"github.com/askbridge/askbridge/channels/webhook"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/web/client"
)

// openers lists the types of channel.
func openers() map[string]channels.Opener {
	return map[string]channels.Opener{
		"telegram": telegram.NewOpener(),
		"slack":    slack.NewOpener(),
		"bark":     bark.Open,
		"webhook":  webhook.Open,
		"desktop":  desktop.Open,
	}
}

// Where a channel was configured.
const (
	sourceFile    = "file"
	sourceStore   = "store"
	sourceDefault = "default"
	// sourceInherited is the settings of a tool that askbridge replaces.
	sourceInherited = "inherited"
)

// channelSet opens channels that will run side by side, so that those on one
// account share a listener. Opening sends nothing.
type channelSet struct {
	cfg      *configs.Config
	localURL string
	log      *slog.Logger
	openers  map[string]channels.Opener

	read   []*configs.Channel
	routes []bridge.Route
	// leftOut says why each inherited channel that cannot be used is not among the routes.
	leftOut []string
}

func newChannelSet(cfg *configs.Config, localURL string, log *slog.Logger) *channelSet {
	return &channelSet{cfg: cfg, localURL: localURL, log: log, openers: openers()}
}

func (s *channelSet) types() []string { return slices.Sorted(maps.Keys(s.openers)) }

// addFile adds the channels of the config file, and returns every mistake in them.
// A channel made of another tool's settings is only left out, since that tool ran with them.
func (s *channelSet) addFile() error {
	all, err := s.cfg.ReadChannels(s.types())
	if err != nil {
		return err
	}
	for _, c := range all {
		if !c.Inherited() {
			err = errors.Join(err, s.add(c, sourceFile))
		} else if err := s.add(c, sourceInherited); err != nil {
			s.leftOut = append(s.leftOut, fmt.Sprintf("%v; mend the setting that it is made of, or add keys under [channels.%s] in %s", err, c.Name, s.cfg.Path))
		}
	}
	return err
}

// addJSON adds a channel from a JSON object of its keys.
func (s *channelSet) addJSON(name string, keys []byte, source string) error {
	if slices.ContainsFunc(s.read, func(c *configs.Channel) bool { return c.Name == name }) {
		return nameTaken(name)
	}
	c, err := s.cfg.ParseChannel(name, keys, s.types())
	if err != nil {
		return err
	}
	return s.add(c, source)
}

// nameTaken refuses to store a channel under the name of one in the config file.
func nameTaken(name string) error {
	return fmt.Errorf("channels.%s is in the config file; change it there, or choose another name", name)
}

// addDesktop adds desktop notifications where there is a desktop, unless the user has spoken of them.
func (s *channelSet) addDesktop() error {
	if !desktop.Available() || slices.ContainsFunc(s.read, func(c *configs.Channel) bool { return c.Type == "desktop" || c.Name == "desktop" }) {
		return nil
	}
	return s.addJSON("desktop", []byte(`{"type": "desktop"}`), sourceDefault)
}

func (s *channelSet) add(c *configs.Channel, source string) error {
	if s.read = append(s.read, c); !c.Enabled {
		return nil
	}
	names := map[string]string{}
	for account, name := range s.cfg.Accounts() {
		if account.Type == c.Type {
			names[account.User] = name
		}
	}
	spec := channels.Spec{
		Name: c.Name, People: slices.Sorted(maps.Keys(names)), Names: names, Language: c.Language, Proxy: c.Proxy,
		PublicURL: s.cfg.PublicURL, LocalURL: s.localURL, LANURL: lanURL(s.localURL),
	}
	given := fmt.Sprintf("%+v", spec)
	spec.Decode, spec.Logger = c.Decode, s.log.With("channel", c.Name)
	route, err := s.openers[c.Type](spec)
	if err != nil {
		return c.Refuse(err)
	}
	route.Name, route.Type, route.Source, route.Language = c.Name, c.Type, source, c.Language
	common, _ := json.Marshal(c) // It was decoded from plain values.
	route.Digest, route.Destination, route.Settings = c.Digest(), c.Destination(), channels.Digest(given+string(common)+c.Digest())
	if c.Mask == nil {
		c.Mask = new(!route.Plan.Unmasked)
	}
	route.Plan, _ = c.Bridge() // It was checked when the channel was read.
	s.routes = append(s.routes, route)
	return nil
}

// ChannelTypes implements api.Admin. It learns a type's keys from the struct that its opener decodes into.
func (n *server) ChannelTypes() (types []client.ChannelType) {
	all := openers()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		t := client.ChannelType{Type: name}
		_, _ = all[name](channels.Spec{Logger: n.log, Decode: func(into any) error {
			for _, key := range slices.Concat(configs.Keys(into), configs.Keys(&configs.Channel{})) {
				if key.Name != "type" && key.Name != "enabled" {
					t.Fields = append(t.Fields, client.ChannelField{Key: key.Name, Kind: key.Kind, Secret: key.Secret, Required: key.Required})
				}
			}
			return errors.ErrUnsupported // There is nothing to open.
		}})
		types = append(types, t)
	}
	return types
}

// counted returns the routes with their deliveries counted. A channel that could be checked still can.
func (n *server) counted(routes []bridge.Route) []bridge.Route {
	routes = slices.Clone(routes)
	for i, route := range routes {
		routes[i].Channel = n.metrics.Channel(route.Name, route.Channel)
		if checker, ok := route.Channel.(channels.Checker); ok {
			routes[i].Channel = struct {
				bridge.Channel
				channels.Checker
			}{routes[i].Channel, checker}
		}
	}
	return routes
}
