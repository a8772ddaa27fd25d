package channels

import (
	"context"
	"errors"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// Kind declares a type of channel. The config, `setup`, `doctor` and the console know a type only
// through its Kind. Name, Settings and Open are required.
type Kind struct {
	// Name is the value of type in the config.
	Name string
	// Settings points to a struct of the type that Open decodes into. Its tags
	// name the keys, and say which are secret or required: see [Spec.Decode].
	Settings any
	// Captions has an entry for each of those keys.
	Captions Captions
	// Open opens channels that run side by side, so each set of channels needs a Kind of its own.
	// For a live check, the route's Channel is a [Checker] and its Listener an [InUseChecker].
	Open Opener

	// Default, if set, reports whether this machine gets such a channel without asking for it.
	Default func() bool
	// NeedsLink says that people answer through the reply link alone, and DisplayOnly that they cannot answer.
	NeedsLink, DisplayOnly bool

	// CheckAccount is set where people have ids, as in `NAME = "id"` under [people.ann].
	// Its error is the rule that an id breaks.
	CheckAccount func(id string) error
	// ChatKey is the key that says where a channel posts. For a private chat it holds the user's id.
	ChatKey string
	// Private is set where a colleague can pair with a bot that is already running.
	Private *PrivateChats

	// Label is the type's entry in `setup`'s menu. With none, `setup` does not offer the type.
	Label string
	// Intro is what `setup` says before its questions, and Help what the console's form says.
	Intro string
	Help  Translations
	// Inputs are the keys that `setup` takes, in the order that it asks for them.
	Inputs []Input
	// App is set where the user must first create an app at the service.
	App *App

	// Pair is set where a person joins by opening a link. It gets a route that was opened with
	// PairKeys, and isOurs reports whether a wait is this server's.
	Pair func(ctx context.Context, route bridge.Route, isOurs func(ctx context.Context, waitID string) bool) (Pairing, error)
	// PairKeys are the keys that pairing finds out, each with a value that stands in until then.
	PairKeys map[string]any
}

// Translations holds a text in the console's languages: "en", which is the fallback, "zh-CN" and "zh-TW".
type Translations = map[string]string

// Input is a key that `setup` takes as a flag. One with a Label or a Generate is also at the top of the console's form.
type Input struct {
	Key string
	// Flag is the flag's usage. A word in backquotes names its value.
	Flag string
	// Label is the question that `setup` asks. With none, only the flag gives the key.
	Label, Help string
	Choices     []string
	// AskIf, if set, reports whether the question is worth asking, given the keys before it.
	AskIf func(keys map[string]any) bool
	// Example is shown in the console's empty field.
	Example string
	// Public, if set, reports whether the value of a secret key is no secret after all, given the keys before it.
	Public func(value string, keys map[string]any) bool
	// Generate, if set, makes a secret for a key that was left out, or returns "" if these keys need none.
	Generate func(keys map[string]any) string
}

// App is what the user creates at the service for a channel to use.
type App struct {
	Manifest string
	// Link returns the address of the page that creates it, and Label is the console's text for that link.
	Link  func() string
	Label Translations
}

// Pairing finds a channel's one person: whoever opens Link first. It listens to the
// route's account, so nothing else may. Its functions are not for concurrent use.
type Pairing struct {
	// Bot is the account's name for people.
	Bot, Link string
	// CheckInUse returns an error that wraps [ErrInUse] if the account serves another machine.
	CheckInUse func(ctx context.Context) error
	// Poll waits up to hold for the link to be opened. It returns the person's name and the values
	// of [Kind.PairKeys], or no keys if nobody has come. An error that wraps [ErrInUse] ends the pairing.
	Poll func(ctx context.Context, hold time.Duration) (person string, keys map[string]any, err error)
}

// Kinds is a list of the types of channel.
type Kinds []Kind

// Find returns the kind with a name, or the zero Kind.
func (all Kinds) Find(name string) Kind {
	for _, k := range all {
		if k.Name == name {
			return k
		}
	}
	return Kind{}
}

// Names returns the name of each kind.
func (all Kinds) Names() (names []string) {
	for _, k := range all {
		names = append(names, k.Name)
	}
	return names
}

// ErrInUse is wrapped by each error which says that another program listens to a channel's account.
// Its text is the way out.
var ErrInUse = errors.New("let the machines share one server, with `askbridge invite` on it and `askbridge join` on the others")

// Checker is a [bridge.Channel] that can try its settings on its service without showing anyone anything.
type Checker interface {
	// Check says what it has confirmed. Its error names the fix and holds no secret.
	Check(ctx context.Context) (confirmed string, err error)
}

// InUseChecker is a [bridge.Listener] whose account only one program can listen to.
type InUseChecker interface {
	// CheckInUse listens briefly and takes nothing. It must not run while askbridge
	// listens, which it would mistake for another program.
	CheckInUse(ctx context.Context) error
}
