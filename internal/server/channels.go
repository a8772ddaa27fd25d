package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"net/url"
	"slices"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/transcribe"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/internal/i18n"
)

// Where a channel was configured.
const (
	sourceFile    = "file"
	sourceStore   = "store"
	sourceDefault = "default"
	// sourcePaired is a person's pairing with the bot of another channel.
	sourcePaired = "paired"
	// sourceInherited is the settings of a tool that askbridge replaces.
	sourceInherited = "inherited"
)

// ChannelSet holds channels that are opened to run side by side, so that those on one
// account share a listener. Opening sends nothing.
type ChannelSet struct {
	Routes []bridge.Route
	// LeftOut says, by name, why a channel cannot be used.
	LeftOut map[string]error

	cfg      *configs.Config
	localURL string
	log      *slog.Logger
	kinds    channels.Kinds
	// pair is nil in a set that is only being checked.
	pair pairFunc
	// read also has the channels that are turned off or left out, other than those in unusable, whose keys may be half read.
	read, unusable []*configs.Channel
}

// OpenChannels opens the channels of a config and the stored ones, to check them. It returns every mistake in the file.
// A stored channel is only left out, or nothing could remove it. So is one of a replaced tool, which ran with those settings.
func OpenChannels(cfg *configs.Config, stored map[string]string) (*ChannelSet, error) {
	return openChannels(cfg, stored, daemon.LocalURL(cfg.Listen), slog.New(slog.DiscardHandler), nil)
}

func openChannels(cfg *configs.Config, stored map[string]string, localURL string, log *slog.Logger, pair pairFunc) (*ChannelSet, error) {
	s := &ChannelSet{cfg: cfg, localURL: localURL, log: log, kinds: Kinds(), pair: pair, LeftOut: map[string]error{}}
	all, err := cfg.ReadChannels(s.kinds.Names())
	if err != nil {
		all = nil
	}
	for _, c := range all {
		if c.Inherited() {
			s.LeftOut[c.Name] = s.add(c, sourceInherited)
		} else {
			s.LeftOut[c.Name] = s.add(c, sourceFile)
			err = errors.Join(err, s.LeftOut[c.Name])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(stored)) {
		s.LeftOut[name] = s.addJSON(cfg.StoredChannel, name, []byte(stored[name]), sourceStore)
	}
	s.addPrivateChats()
	s.dropNeedlessHints()
	maps.DeleteFunc(s.LeftOut, func(_ string, err error) bool { return err == nil })
	return s, err
}

// dropNeedlessHints stops advising a public address for pushes that open a chat.
func (s *ChannelSet) dropNeedlessHints() {
	hasChat := slices.ContainsFunc(s.Routes, func(r bridge.Route) bool { return r.Locate != nil })
	for i, r := range s.Routes {
		if r.OpensChat && hasChat {
			s.Routes[i].Hint = ""
		}
	}
}

// addJSON adds a channel from a JSON object of its keys.
func (s *ChannelSet) addJSON(parse func(string, []byte, []string) (*configs.Channel, error), name string, keys []byte, source string) error {
	c, err := parse(name, keys, s.kinds.Names())
	if _, taken := s.cfg.Channels[name]; taken {
		err = fmt.Errorf("channels.%s is in the config file; change it there, or choose another name", name)
	}
	if err != nil {
		if c != nil {
			s.unusable = append(s.unusable, c)
		}
		return err
	}
	if rule := s.cfg.CheckAnswerer(c.Person); c.Person != "" && rule != "" && !s.cfg.Removed(c.Person) {
		s.read = append(s.read, c) // Colleagues may use its bot.
		return fmt.Errorf("channels.%s.person %s", name, rule)
	}
	return s.add(c, source)
}

// addDefaults adds the channels that this machine gets without asking, unless the user has one of that type or name.
func (s *ChannelSet) addDefaults() {
	for _, k := range s.kinds {
		if k.Default != nil && k.Default() && !slices.ContainsFunc(s.read, func(c *configs.Channel) bool { return c.Type == k.Name || c.Name == k.Name }) {
			if err := s.addJSON(s.cfg.NewChannel, k.Name, fmt.Appendf(nil, `{"type": %q}`, k.Name), sourceDefault); err != nil {
				s.LeftOut[k.Name] = err
			}
		}
	}
}

func (s *ChannelSet) add(c *configs.Channel, source string) error {
	if s.read = append(s.read, c); !c.Enabled || s.cfg.Orphaned(c) {
		return nil
	}
	names := map[string]string{}
	for account, name := range s.cfg.Accounts() {
		if account.Type == c.Type {
			names[account.User] = name
		}
	}
	linksURL := s.localURL
	if s.cfg.ReplyListen != "" {
		linksURL = daemon.LocalURL(s.cfg.ReplyListen)
	}
	spec := channels.Spec{
		Name: c.Name, People: slices.Sorted(maps.Keys(names)), Names: names, Language: i18n.Language(c.Language), Proxy: c.Proxy,
		PublicURL: s.cfg.PublicURL, LocalURL: s.localURL, LANURL: LANURL(linksURL),
	}
	given := fmt.Sprintf("%+v %+v", spec, s.cfg.Transcribe)
	if t := s.cfg.Transcribe; t.URL != "" {
		spec.Transcribe = transcribe.New(t.URL, t.Model, t.APIKey).Text
	}
	if s.pair != nil {
		spec.Pair = func(ctx context.Context, code, user string) (string, error) {
			return s.pair(ctx, code, bridge.Account{Type: c.Type, User: user}, cmp.Or(c.BotOf, c.Name))
		}
	}
	spec.Decode, spec.Logger = c.Decode, s.log.With("channel", c.Name)
	route, err := s.kinds.Find(c.Type).Open(spec)
	if err != nil {
		return c.Refuse(err)
	}
	route.Name, route.Type, route.Source, route.BotOf, route.Language = c.Name, c.Type, source, c.BotOf, c.Language
	common, _ := json.Marshal(c) // It was decoded from plain values.
	route.Digest, route.Destination, route.Settings = c.Digest(), c.Destination(), channels.Digest(given+string(common)+c.Digest())
	if c.Mask == nil {
		c.Mask = new(!route.Plan.Unmasked)
	}
	route.Plan, _ = c.BridgePlan() // It was checked when the channel was read.
	route.Plan.Person = cmp.Or(route.Plan.Person, names[route.Reader])
	s.Routes = append(s.Routes, route)
	return nil
}

// Running implements setup.Channels.
func (s *server) Running() []bridge.Route { return s.channels.Load().Routes }

// Draft implements setup.Channels.
func (s *server) Draft(name string, keys []byte) (bridge.Route, error) {
	set, err := OpenChannels(s.Team(), nil)
	if err != nil {
		return bridge.Route{}, err
	}
	set.Routes = nil
	if err := set.addJSON(set.cfg.NewChannel, name, keys, sourceStore); err != nil || set.Routes == nil {
		return bridge.Route{}, err
	}
	return set.Routes[0], nil
}

// LANURL returns the server's port at this machine's first private IPv4 address, if it has one.
func LANURL(localURL string) string {
	local, _ := url.Parse(localURL) // daemon.LocalURL made it.
	addresses, _ := net.InterfaceAddrs()
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsPrivate() {
			return "http://" + net.JoinHostPort(network.IP.String(), local.Port())
		}
	}
	return ""
}
