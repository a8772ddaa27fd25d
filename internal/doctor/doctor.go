// Package doctor checks an installation, with or without its server running. It
// starts no server, shows nobody a message and changes no setting.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/agents"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/daemon"
	"github.com/askbridge/askbridge/internal/server"
)

// The statuses of a finding. Only Fail means that something does not work.
const (
	OK   = "ok"
	Warn = "warn"
	Fail = "fail"
)

// Finding is one line of the report.
type Finding struct {
	// Check is "config", "server", "port", "store", "channel NAME", "person NAME", "transcribe", "client NAME" or "reply link".
	Check   string `json:"check"`
	Status  string `json:"status"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

// finding splits a text, as askbridge words its errors, into the cause and the fix that follows its last semicolon.
func finding(check, status, format string, args ...any) Finding {
	f := Finding{Check: check, Status: status, Message: fmt.Sprintf(format, args...)}
	if i := strings.LastIndex(f.Message, "; "); i >= 0 && status != OK {
		f.Message, f.Fix = f.Message[:i], f.Message[i+2:]
	}
	return f
}

// Examine runs every check that the state of the config allows.
func Examine(ctx context.Context, from configs.Sources, version string) []Finding {
	cfg, findings := checkConfig(from)
	if cfg == nil {
		return findings
	}
	for _, warning := range cfg.Warnings {
		findings = append(findings, finding("config", Warn, "%s", warning))
	}
	switch running, err := daemon.Find(ctx, cfg); {
	case err == nil:
		findings = append(findings, online(ctx, cfg, running, version, findings[0].Status == Fail)...)
	case cfg.UsesJoined():
		findings = append(findings, finding("server", Fail, "%v", err))
	case cfg.URL != "":
		findings = append(findings, finding("server", Fail, "%v; start the server there, or unset ASKBRIDGE_URL", err))
	default:
		findings = slices.Concat(findings, offline(ctx, cfg), []Finding{checkLink(ctx, cfg, cfg.PublicURL, false)})
	}
	return slices.Concat(findings, checkTranscribe(ctx, cfg), checkClients(cfg))
}

// checkConfig returns no config if it is too broken to go on with.
func checkConfig(from configs.Sources) (cfg *configs.Config, findings []Finding) {
	cfg, err := configs.Load(from)
	if err != nil {
		cfg = nil
	} else if cfg.URL == "" {
		full, _, serverErr := server.Load(from)
		cfg, err = cmp.Or(full, cfg), serverErr
	}
	switch {
	case err != nil:
		return cfg, configFailures(err)
	case !cfg.Found:
		return cfg, []Finding{finding("config", OK, "there is no %s, so the defaults apply", cfg.Path)}
	case exposed(cfg):
		return cfg, []Finding{finding("config", Warn, "other users can read %s, which has keys or channels; run `chmod 600` on it", cfg.Path)}
	default:
		return cfg, []Finding{finding("config", OK, "%s", cfg.Path)}
	}
}

func configFailures(err error) (findings []Finding) {
	for line := range strings.Lines(err.Error()) {
		findings = append(findings, finding("config", Fail, "%s", strings.TrimSpace(line)))
	}
	return findings
}

func exposed(cfg *configs.Config) bool {
	info, err := os.Stat(cfg.Path)
	return err == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o004 != 0 &&
		(strings.HasPrefix(cfg.Place("api_key"), cfg.Path) || len(cfg.Channels) > 0)
}

func checkClients(cfg *configs.Config) (findings []Finding) {
	m, err := agents.Here(cfg)
	if err != nil {
		return []Finding{finding("clients", Warn, "%v", err)}
	}
	for _, c := range agents.Clients() {
		check, fix := "client "+c.ID, "run `askbridge setup client "+c.ID+"`"
		switch s := m.Inspect(c); {
		case !s.Installed:
		case s.Unreadable != nil:
			findings = append(findings, finding(check, Warn, "%s: %v", s.Path, s.Unreadable))
		case !s.HasEntry:
			findings = append(findings, finding(check, Warn, "installed, but %s has no askbridge entry; %s", s.Path, fix))
		case len(s.Faults) > 0:
			for _, f := range s.Faults {
				status := Fail
				if f.Optional {
					status = Warn
				}
				findings = append(findings, Finding{Check: check, Status: status, Message: f.Harm, Fix: f.Fix})
			}
		case s.Hooks:
			findings = append(findings, finding(check, OK, "connected in %s, with hooks", s.Path))
		default:
			findings = append(findings, finding(check, OK, "connected in %s", s.Path))
		}
	}
	if findings == nil {
		return []Finding{finding("clients", Warn, "no agent was found here; connect one with `askbridge setup client NAME`")}
	}
	return findings
}

func noChannel() Finding {
	return finding("channels", Warn, "there are none, so questions show only in the console; run `askbridge setup`")
}

// channelFinding reports a live check's failure, or else the channel's hint, or else what the check confirmed.
func channelFinding(name, confirmed, hint string, err error) Finding {
	switch check := "channel " + name; {
	case err != nil:
		return finding(check, Fail, "%v", err)
	case hint != "":
		return finding(check, Warn, "%s", hint)
	default:
		return finding(check, OK, "%s", confirmed)
	}
}
