// Package channels holds what every channel shares: the [Kind] that declares a type, its settings, an HTTP
// client, pacing, reply links and the hiding of secrets in errors. Each channel is a package under it.
package channels

import (
	"context"
	"io"
	"log/slog"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/i18n"
)

// Spec is one [channels.NAME] table of the config, and what the server tells every channel.
type Spec struct {
	Name string
	// Decode fills a struct from the keys that belong to the channel's type, by its
	// `toml` tags, over any defaults that it holds. It refuses a key with no field.
	// A field tagged `secret:"true"` is hidden wherever the config is shown, and
	// one tagged `required:"true"` is marked so in forms, and says where the channel posts.
	Decode func(into any) error

	// Language is "en" or "zh".
	Language i18n.Language
	// Proxy is an http, https or socks5 URL. When empty, HTTPS_PROXY and its kin apply, and then ALL_PROXY.
	Proxy string

	// People holds the ids that configured people have on this type of channel. They
	// may answer, besides those whom the channel itself allows.
	People []string
	// Names holds the name of each of those people, by that id.
	Names map[string]string

	// Pair spends a colleague's pairing code on a user, and returns whose it was. It refuses with
	// [ErrBadCode] or [ErrAccountTaken], and after any other error may be tried again. It may be nil.
	Pair func(ctx context.Context, code, user string) (person string, err error)

	// PublicURL is the address that a phone can reach, with no trailing slash, or empty.
	PublicURL string
	// LocalURL is the console's address on this machine.
	LocalURL string
	// LANURL is what PublicURL could be on this network, or empty when there is none.
	LANURL string

	// Transcribe returns the words in a recording, whose name's extension gives its format. It is nil
	// without [transcribe] in the config. Its errors hold no secret.
	Transcribe func(ctx context.Context, name string, audio io.Reader) (string, error)

	Logger *slog.Logger
}

// Opener checks a channel's settings and returns its route, with no traffic sent.
// Its error names the key and the fix; the caller adds the table's name, and sets
// the route's Name, Type and Plan. A channel that sends nothing off this machine
// sets Plan.Unmasked, which then is its default.
type Opener func(Spec) (bridge.Route, error)
