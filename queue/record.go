package queue

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/askbridge/askbridge/bridge"
)

// Format is the version of what the stores write. A store and each record in it
// carry it, so that an older askbridge refuses newer data instead of damaging it.
const Format = 2

// LogPage is how many log entries are read at once.
const LogPage = 500

type record struct {
	Format int    `json:"format"`
	Stamp  string `json:"stamp,omitempty"`
	*bridge.Wait
}

// EncodeWait returns the record of a wait.
func EncodeWait(w *bridge.Wait) ([]byte, error) {
	return json.Marshal(record{Format, w.Stamp, w})
}

// DecodeWait reads a record. One that is damaged, or in a newer format, gives bridge.ErrDamaged.
func DecodeWait(id string, data []byte) (bridge.Wait, error) {
	var w bridge.Wait
	r := record{Wait: &w}
	// Damage inside a long text often leaves valid JSON, but seldom valid UTF-8.
	if json.Unmarshal(data, &r) != nil || !utf8.Valid(data) {
		return w, fmt.Errorf("wait %s %w, because it is damaged; restore the store from a backup", id, bridge.ErrDamaged)
	}
	if r.Format > Format {
		return w, fmt.Errorf("wait %s %w: it %w", id, bridge.ErrDamaged, NewerFormat(strconv.Itoa(r.Format)))
	}
	if r.Format == 1 {
		if upgraded := bridge.UpgradeWait(data); !bytes.Equal(upgraded, data) && json.Unmarshal(upgraded, &r) != nil {
			return w, fmt.Errorf("the images of wait %s %w; restore the store from a backup", id, bridge.ErrDamaged)
		}
	}
	w.Stamp = r.Stamp
	return w, nil
}

// EncodeLog returns each entry as a line of JSON.
func EncodeLog(entries []bridge.LogEntry) ([][]byte, error) {
	lines := make([][]byte, len(entries))
	for i, entry := range entries {
		var err error
		if lines[i], err = json.Marshal(entry); err != nil {
			return nil, fmt.Errorf("encode %s event: %w", entry.Type, err)
		}
	}
	return lines, nil
}

// DecodeLog reads one line of the log. A damaged one gives bridge.ErrDamaged.
func DecodeLog(line []byte) (entry bridge.LogEntry, err error) {
	if err := json.Unmarshal(line, &entry); err != nil {
		return entry, fmt.Errorf("an event in the log %w: %w", bridge.ErrDamaged, err)
	}
	return entry, nil
}

// NewerFormat is the error for data from a later askbridge. It ends a sentence whose subject the caller supplies.
func NewerFormat(found string) error {
	return fmt.Errorf("is in format %s, and this askbridge reads format %d; upgrade askbridge", found, Format)
}
