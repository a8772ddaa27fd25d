package bridge

import (
	"bytes"
	"encoding/json"
)

// FilesKind is the kind of the documents that lead from a record to its files. In format 1 they were the images themselves.
func FilesKind(ownerID string) string { return "images:" + ownerID }

// UpgradeWait rewrites the JSON of a wait from format 1, in which an answer had images in place of attachments.
// Their bytes stay where they are. JSON that it cannot read is returned as it is, for the caller to refuse.
func UpgradeWait(record []byte) []byte {
	if !bytes.Contains(record, []byte(`"images"`)) {
		return record
	}
	type object = map[string]any
	var wait object
	decoder := json.NewDecoder(bytes.NewReader(record))
	decoder.UseNumber()
	if decoder.Decode(&wait) != nil {
		return record
	}
	id, _ := wait["id"].(string)
	quorum, _ := wait["quorum"].(object)
	votes, _ := quorum["votes"].([]any)
	for _, holder := range append([]any{wait}, votes...) {
		holder, _ := holder.(object)
		answer, _ := holder["answer"].(object)
		images, ok := answer["images"].([]any)
		if !ok {
			continue
		}
		for _, image := range images {
			if image, ok := image.(object); ok {
				image["image"], image["location"] = true, FilesKind(id)
			}
		}
		answer["attachments"] = images
		delete(answer, "images")
	}
	upgraded, _ := json.Marshal(wait) // It was read from JSON.
	return upgraded
}
