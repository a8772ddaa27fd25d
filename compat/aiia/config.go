package aiia

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/netaddr"
	"github.com/askbridge/askbridge/internal/settings"
)

const (
	// Command is the name that ai-intervention-agent is run by.
	Command = "ai-intervention-agent"
	// variablePrefix starts the name of each of its variables.
	variablePrefix = "AI_INTERVENTION_AGENT_"
	// defaultPort is where its console is.
	defaultPort = 8080
	// barkChannel names the channel that its Bark settings become.
	barkChannel = "aiia-bark"

	// minAPIToken is the length below which it takes api_token for unset.
	minAPIToken, maxAPIToken = 16, 256
	maxConfiguredPrompt      = 100_000
	defaultBarkLink          = "{base_url}/?task_id={task_id}"
)

// ReadSettings translates the config file, and the variables that outrank it.
func ReadSettings(in *configs.Inherited) error {
	for _, name := range []string{"AIIA_BUILD_ID", "AIIA_SSE_SCHEMA_VALIDATE", "AI_AGENT_ENABLE_SWAGGER"} {
		if in.Getenv(name) != "" {
			in.Ignore(name, "it is for developing "+Command)
		}
	}
	if in.Command == Command && in.Values[configs.ListenPort].Value == nil {
		in.Set(configs.ListenPort, int64(defaultPort), "")
	}
	r, err := readConfig(in)
	if r.sections != nil {
		r.webUI()
		r.feedback()
		r.notification()
		r.network()
		r.mdns()
	}
	for _, name := range slices.Sorted(maps.Keys(r.env)) {
		r.variable(name, configKey{r.env[name], variablePrefix + name, in})
	}
	return err
}

func (r *configReader) variable(name string, k configKey) {
	switch name {
	case "WEB_UI_HOST":
		r.host(k.text(), k.place)
	case "WEB_UI_PORT":
		if port, err := strconv.ParseUint(k.text(), 10, 16); err != nil || port == 0 {
			k.refuse("a port from 1 to 65535")
		} else {
			r.Set(configs.ListenPort, int64(port), k.place)
		}
	case "WEB_UI_LANGUAGE":
		r.language(k)
	case "LOG_LEVEL":
		r.logLevel(k)
	case "CONFIG_FILE":
		if r.sections == nil && r.Command != Command {
			r.Ignore(k.place, "there is no file at "+r.path)
		}
	case "DEV_MODE", "USER_MODE":
		if r.path == "" {
			r.Ignore(k.place, "that tool's config is read only when askbridge is run as "+Command)
		}
	case "OPEN_WITH":
		r.Ignore(k.place, "askbridge opens no editor")
	default:
		r.Ignore(k.place, Command+" has no such variable; check its spelling")
	}
}

func (r *configReader) webUI() {
	k := r.key("web_ui", "port")
	if port, ok := k.number(1, 65535); ok {
		r.Set(configs.ListenPort, port, k.place)
	}
	r.language(r.key("web_ui", "language"))
	r.logLevel(r.key("web_ui", "log_level"))

	k = r.key("web_ui", "external_base_url")
	base := strings.TrimRight(k.text(), "/")
	switch u, err := url.Parse(base); {
	case base == "":
	case err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" || !strings.EqualFold(base, u.Scheme+"://"+u.Host):
		k.refuse(`a scheme and a host with no path, such as "https://ask.example.com"`)
	default:
		r.Values["public_url"] = configs.Value{Value: base, Place: k.place, NeedsKey: true}
	}
}

func (r *configReader) language(k configKey) {
	switch base, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(k.text()), "_", "-"), "-"); base {
	case "":
	case "auto":
		delete(r.Values, "language")
	case "en", "zh":
		r.Set("language", base, k.place)
	default:
		k.refuse("auto, en, zh-CN or zh-TW")
	}
}

func (r *configReader) logLevel(k configKey) {
	levels := map[string]string{"debug": "debug", "info": "info", "warn": "warn", "warning": "warn", "error": "error", "critical": "error"}
	if text := strings.ToLower(k.text()); levels[text] != "" {
		r.Set("log_level", levels[text], k.place)
	} else if text != "" {
		k.refuse("DEBUG, INFO, WARNING or ERROR")
	}
}

func (r *configReader) feedback() {
	k := r.key("feedback", "frontend_countdown", "auto_resubmit_timeout")
	if seconds, ok := k.number(0, settings.MaxCountdown); ok {
		r.Set("feedback.countdown", fmt.Sprint(clampCountdown(float64(seconds))), k.place)
	}
	if k = r.key("feedback", "resubmit_prompt"); k.text() != "" {
		r.Set("feedback.resubmit_prompt", bridge.Head(k.text(), maxConfiguredPrompt), k.place)
	}
	k = r.key("feedback", "prompt_suffix")
	if suffix, ok := k.value.(string); ok {
		r.Set("feedback.prompt_suffix", bridge.Head(suffix, maxConfiguredPrompt), k.place)
	} else {
		k.refuse("text")
	}
}

func (r *configReader) notification() {
	if master := r.key("notification", "enabled"); !master.on(true) {
		r.Set("channels.desktop.type", "desktop", "")
		r.Set("channels.desktop.enabled", false, master.place)
		return
	}
	enabled := r.key("notification", "bark_enabled")
	if !enabled.on(false) {
		return
	}
	if r.key("notification", "bark_url").text() == "" {
		r.Ignore(enabled.place, "it needs bark_url")
		return
	}
	const table = "channels." + barkChannel + "."
	r.Set(table+"type", "bark", "")
	for _, name := range []string{"url", "device_key", "icon"} {
		if k := r.key("notification", "bark_"+name); k.text() != "" {
			r.Set(table+name, k.text(), k.place)
		}
	}
	const reason = "a push opens the page that answers its question"
	if k := r.key("notification", "bark_action"); !slices.Contains([]string{"", "none", "url"}, strings.ToLower(k.text())) {
		r.Ignore(k.place, reason)
	}
	if k := r.key("notification", "bark_url_template"); cmp.Or(k.text(), defaultBarkLink) != defaultBarkLink {
		r.Ignore(k.place, reason)
	}
}

// host binds beyond this machine only where there is a key.
func (r *configReader) host(host, place string) {
	r.Values[configs.ListenHost] = configs.Value{Value: host, Place: place, NeedsKey: !netaddr.IsLoopback(host)}
}

func (r *configReader) network() {
	const section = "network_security"
	bind := r.key(section, "bind_interface")
	r.host(cmp.Or(bind.text(), "0.0.0.0"), cmp.Or(bind.place, "the default bind_interface of "+r.path))
	if k := r.key(section, "api_token"); len([]rune(k.text())) >= minAPIToken {
		r.Set("api_key", bridge.Head(k.text(), maxAPIToken), k.place)
	} else if k.text() != "" {
		k.refuse(fmt.Sprintf("at least %d characters", minAPIToken))
	}

	loopback := []string{"127.0.0.0/8", "::1/128"}
	r.Set("network.trusted_proxies", loopback, "")
	// Its own name is on the list so that, as there, the list is never empty and other names are refused.
	hosts := r.key(section, "trusted_hosts")
	r.Set("network.trusted_hosts", append(hosts.list("a host name with no scheme or wildcard", netaddr.IsHost), "localhost"), hosts.place)
	if !r.key(section, "access_control_enabled", "enable_access_control").on(true) {
		return
	}
	const rule = `an address or a range, such as "192.168.0.0/16"`
	isRange := func(text string) bool { _, ok := netaddr.ParseRange(text); return ok }
	allowed, blocked := r.key(section, "allowed_networks"), r.key(section, "blocked_ips")
	ranges := allowed.list(rule, isRange)
	switch {
	case allowed.value == nil:
		ranges = slices.Concat(loopback, []string{"192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12"})
	case len(ranges) == 0:
		ranges = loopback // An empty list would let everyone in here, and lets nobody in there.
	}
	r.Set("network.allowed_networks", ranges, allowed.place)
	if ranges := blocked.list(rule, isRange); len(ranges) > 0 {
		r.Set("network.blocked_networks", ranges, blocked.place)
	}
}

func (r *configReader) mdns() {
	enabled, host, name := r.key("mdns", "enabled"), r.key("mdns", "hostname"), r.key("mdns", "service_name")
	r.Set("network.mdns", enabled.on(true), enabled.place)
	r.Set("network.mdns_name", cmp.Or(name.text(), "AI Intervention Agent"), name.place)
	r.Set("network.mdns_hostname", cmp.Or(host.text(), "ai.local"), host.place)
}
