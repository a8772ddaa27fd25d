package events

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// The document that holds a loggedConfig. It is never exported.
const configKind, configName = "audit", "config"

// loggedConfig is the config that the log was last told of. A salted digest stands in for each secret.
type loggedConfig struct {
	Salt     string           `json:"salt"`
	Subjects []bridge.Subject `json:"subjects"`
}

// RecordConfig logs how a config that a node has put in force differs from the last one that any node did.
// So an edit is logged once however many nodes load it, even one that was made while none ran.
func (l *Log) RecordConfig(ctx context.Context, subjects []bridge.Subject, source map[string]any) error {
	for {
		old, err := l.store.Load(ctx, configKind, configName)
		if err != nil {
			return err
		}
		var last loggedConfig
		_ = json.Unmarshal(old, &last) // With none that can be read, all of the config is logged as added.
		now := loggedConfig{Salt: cmp.Or(last.Salt, rand.Text())}
		now.Subjects = withDigests(subjects, now.Salt)
		entries := bridge.DescribeChanges(last.Subjects, now.Subjects, source, run.Now())
		if len(entries) == 0 {
			return nil
		}
		document, _ := json.Marshal(now) // It holds only text.
		err = l.store.Swap(ctx, []bridge.Swap{{Kind: configKind, Name: configName, Old: old, New: document}}, entries...)
		if !errors.Is(err, bridge.ErrConflict) {
			return err
		}
	}
}

func withDigests(subjects []bridge.Subject, salt string) []bridge.Subject {
	subjects = slices.Clone(subjects)
	for i := range subjects {
		settings := maps.Clone(subjects[i].Settings)
		for name, setting := range settings {
			if setting.Secret != "" {
				mac := hmac.New(sha256.New, []byte(salt))
				mac.Write([]byte(setting.Secret))
				settings[name] = bridge.Setting{Shown: setting.Shown, Secret: fmt.Sprintf("%.4x", mac.Sum(nil))}
			}
		}
		subjects[i].Settings = settings
	}
	return subjects
}

// Describer turns a stored setting into what the log may say of it. An empty value stands for none.
type Describer func(name, value string) bridge.Subject

// Changes returns the entries that record a change to a stored setting, to be written with it.
func (describe Describer) Changes(name, old, value string, by bridge.Actor) []bridge.LogEntry {
	source := map[string]any{"by": by.By, "via": by.Via}
	if by.Person != "" {
		source["person"] = by.Person
	}
	return bridge.DescribeChanges([]bridge.Subject{describe(name, old)}, []bridge.Subject{describe(name, value)}, source, run.Now())
}
