package desktop

import "github.com/askbridge/askbridge/channels"

func captions() channels.Captions { return channels.Captions{"sound": {Label: "Play a sound"}} }
