package bark

import "github.com/askbridge/askbridge/channels"

func captions() channels.Captions {
	return channels.Captions{
		"url":             {Label: "Address from the Bark app", Help: "Copy any of those on its first screen."},
		"device_key":      {Label: "Device key", Help: "Only if the address has none."},
		"username":        {Label: "User name", Help: "For a Bark server that asks for a login."},
		"password":        {Label: "Password for that login"},
		"level":           {Label: "How urgent", Help: "critical rings even when the phone is muted.", Choices: []string{"active", "timeSensitive", "passive", "critical"}},
		"volume":          {Label: "Volume when critical", Help: "From 0 to 10."},
		"sound":           {Label: "Name of the sound"},
		"call":            {Label: "Keep ringing"},
		"icon":            {Label: "Address of an icon", PassedOn: true},
		"group":           {Label: "Group in the app"},
		"encryption_key":  {Label: "Encryption key", Help: "As set in the Bark app."},
		"encryption_mode": {Label: "Encryption mode", Help: "As set in the Bark app."},
	}
}
