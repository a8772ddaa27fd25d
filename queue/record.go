package queue

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/askbridge/askbridge/bridge"
)

// format is the version of what the stores write. A store and each record in it
// carry it, so that an older askbridge refuses newer data instead of damaging it.
const format = 1

// logPage is how many log entries are read at once.
const logPage = 500

type record struct {
	Format int    `json:"format"`
	Stamp  string `json:"stamp,omitempty"`
	*bridge.Wait
}

func encodeWait(w *bridge.Wait) ([]byte, error) {
	return json.Marshal(record{format, w.Stamp, w})
}

func decodeWait(id string, data []byte) (bridge.Wait, error) {
	var w bridge.Wait
	r := record{Wait: &w}
	// The decoder would take noise inside a long text for part of it.
	if json.Unmarshal(data, &r) != nil || !utf8.Valid(data) {
		return w, fmt.Errorf("wait %s %w, because it is damaged; restore the store from a backup", id, bridge.ErrDamaged)
	}
	if r.Format > format {
		return w, fmt.Errorf("wait %s %w: it %w", id, bridge.ErrDamaged, newerFormat(strconv.Itoa(r.Format)))
	}
	w.Stamp = r.Stamp
	return w, nil
}

// decoded gathers the waits of one Get, and what is wrong with those that are left out.
type decoded struct {
	waits  []bridge.Wait
	damage error
}

func (d *decoded) add(id string, record []byte) {
	if w, err := decodeWait(id, record); err != nil {
		d.damage = errors.Join(d.damage, err)
	} else {
		d.waits = append(d.waits, w)
	}
}

func encodeLog(entries []bridge.LogEntry) ([][]byte, error) {
	lines := make([][]byte, len(entries))
	for i, entry := range entries {
		var err error
		if lines[i], err = json.Marshal(entry); err != nil {
			return nil, fmt.Errorf("encode %s event: %w", entry.Type, err)
		}
	}
	return lines, nil
}

func decodeLog(line []byte) (entry bridge.LogEntry, err error) {
	if err := json.Unmarshal(line, &entry); err != nil {
		return entry, fmt.Errorf("an event in the log %w: %w", bridge.ErrDamaged, err)
	}
	return entry, nil
}

// encodeNotice returns n as JSON, given its log as encodeLog has encoded it.
func encodeNotice(n bridge.Notice, lines [][]byte) (string, error) {
	n.Log = nil
	rest, err := json.Marshal(n)
	if err != nil {
		return "", err
	}
	between := "],"
	if string(rest) == "{}" {
		between = "]"
	}
	return `{"log":[` + string(bytes.Join(lines, []byte(","))) + between + string(rest[1:]), nil
}

func newerFormat(found string) error {
	return fmt.Errorf("is in format %s, and this askbridge reads format %d; upgrade askbridge", found, format)
}

// unavailable marks err as a failure of the store, and adds what to do about it.
func unavailable(err error, fix string) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, bridge.ErrUnavailable) {
		return err
	}
	return fmt.Errorf("%w: %w; %s", bridge.ErrUnavailable, err, fix)
}
