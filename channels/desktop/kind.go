package desktop

import "github.com/askbridge/askbridge/channels"

// Kind declares the type "desktop".
func Kind() channels.Kind {
	return channels.Kind{Name: "desktop", Settings: new(settings), Captions: captions(), Open: Open, Default: Available, DisplayOnly: true}
}
