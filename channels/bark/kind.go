package bark

import "github.com/askbridge/askbridge/channels"

// Kind declares the type "bark".
func Kind() channels.Kind {
	return channels.Kind{
		Name: "bark", Settings: new(settings), Captions: captions(), Open: Open, NeedsLink: true,

		Label: "Bark (iPhone)",
		Inputs: []channels.Input{
			{Key: "url", Flag: "a `URL` from the app, a SECRET", Label: "A URL from the Bark app", Help: "Copy any of those on its first screen."},
		},
	}
}
