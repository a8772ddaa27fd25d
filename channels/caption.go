package channels

// Caption is how the console's form presents a key. Its texts are in English, and the console translates them.
type Caption struct {
	Label, Help string
	// Choices, if set, are all the values that the key takes.
	Choices []string
	// PassedOn marks an address that askbridge only passes on. Since no secret goes there, changing it keeps the saved ones.
	PassedOn bool
}

// Captions are by key.
type Captions map[string]Caption

// CommonCaptions are for the keys that every type of channel takes.
func CommonCaptions() Captions {
	return Captions{
		"language":     {Label: "Language of its messages", Choices: []string{"en", "zh"}},
		"proxy":        {Label: "Proxy address", Help: "Such as http://127.0.0.1:8080 or socks5://127.0.0.1:1080."},
		"person":       {Label: "Whose it is", Help: "It then gets only what concerns that person. Empty is a shared channel."},
		"projects":     {Label: "Only these projects", Help: "Names or patterns, such as shop-*. Empty is all of them."},
		"after":        {Label: "Send only after", Help: "How long a question stays unanswered before it comes here, such as 5m."},
		"only_away":    {Label: "Only while Away is on"},
		"reminders":    {Label: "Number of reminders", Help: "From 0 to 10."},
		"remind_every": {Label: "Time between reminders", Help: "Such as 10m."},
		"quiet_hours":  {Label: "Quiet hours", Help: "Messages wait until these end, such as 22:00-07:00."},
		"time_zone":    {Label: "Time zone", Help: "Such as Europe/Berlin. Empty is the server's."},
		"detail":       {Label: "How much it shows", Help: "Everything (full), no context (question), or only a link (link).", Choices: []string{"full", "question", "link"}},
		"mask":         {Label: "Mask likely secrets"},
	}
}
