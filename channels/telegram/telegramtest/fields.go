package telegramtest

import "encoding/json"

// Fields are fields of the Bot API's Message, for what a [Post] has no name for.
type Fields = map[string]any

// Sticker is a sticker that is filed under an emoji.
func Sticker(emoji string) Fields {
	return Fields{"sticker": object{"file_id": "sticker", "type": "regular", "width": 512, "height": 512, "emoji": emoji}}
}

// Location is a point on the map.
func Location(latitude, longitude float64) Fields {
	return Fields{"location": object{"latitude": latitude, "longitude": longitude}}
}

// Venue is a named place, which Telegram also describes as a location.
func Venue(title, address string, latitude, longitude float64) Fields {
	f := Location(latitude, longitude)
	f["venue"] = object{"title": title, "address": address, "location": f["location"]}
	return f
}

// Contact is an entry of an address book.
func Contact(name, phone string) Fields {
	return Fields{"contact": object{"first_name": name, "phone_number": phone}}
}

// Poll is a poll with two options.
func Poll(question string) Fields {
	return Fields{"poll": object{"id": "1", "question": question, "options": []object{{"text": "Yes"}, {"text": "No"}}}}
}

// Forwarded marks a message as one that someone else wrote.
func Forwarded(from int64) Fields {
	return Fields{"forward_origin": object{"type": "user", "date": 1, "sender_user": encodeUser(from)}}
}

// Quote is the part of the message replied to that the person selected.
func Quote(text string) Fields {
	return Fields{"quote": object{"text": text, "position": 0, "is_manual": true}}
}

// Rich is a rich message, which has no text. blocks is a JSON array of the Bot API's RichBlock.
func Rich(blocks string) Fields {
	return Fields{"rich_message": object{"blocks": json.RawMessage(blocks)}}
}
