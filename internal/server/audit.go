package server

import (
	"context"
	"os"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/events"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/account"
	"github.com/askbridge/askbridge/internal/settings"
)

// describers has the groups of stored settings whose changes are logged with their values.
func (s *server) describers() map[string]events.Describer {
	return map[string]events.Describer{
		settings.General: describeSetting,
		settings.People: func(name, record string) bridge.Subject {
			_, inFile := s.config().People[name]
			return configs.StoredPersonSubject(name, record, inFile)
		},
		settings.Channels: func(name, keys string) bridge.Subject {
			return configs.StoredChannelSubject(name, keys, channelSettings)
		},
	}
}

func describeSetting(name, value string) bridge.Subject {
	subject := bridge.Subject{Kind: bridge.SubjectSetting, Name: name}
	switch {
	case value == "":
	case secretSetting(name) && value != `""`:
		subject.Settings = map[string]bridge.Setting{"value": {Shown: "***", Secret: value}}
	default:
		subject.Settings = map[string]bridge.Setting{"value": {Shown: value}}
	}
	return subject
}

func channelSettings(channelType string) any { return Kinds().Find(channelType).Settings }

// logConfig logs what the config in force changes, unless this node has done so already. If the store refuses,
// the config stays in force, and the next reload tries again. The caller holds s.reloading.
func (s *server) logConfig(ctx context.Context, cfg *configs.Config) {
	if s.logged == cfg {
		return
	}
	// A file does not record who edited it, so the entry gives the host, the file's owner and when it was saved.
	source := map[string]any{"via": "config"}
	source["host"], _ = os.Hostname()
	if file, err := os.Stat(cfg.Path); err == nil {
		source["path"], source["savedAt"], source["fileOwner"] = cfg.Path, bridge.Millis(file.ModTime()), account.FileOwner(file)
	}
	if err := s.core.Events.RecordConfig(ctx, cfg.Subjects(channelSettings), source); err != nil {
		s.log.Warn("log the changes to the config", "error", err)
		return
	}
	s.logged = cfg
}
