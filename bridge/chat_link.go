package bridge

// ChatLink opens a wait's card in a chat's own app, or else the chat that has the card. It gives no right of its own.
type ChatLink struct {
	// Service is the app's name, for people to read.
	Service, URL string
}
