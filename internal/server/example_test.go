package server

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/askbridge/askbridge/configs"
)

// uncommented is the example with every key set.
func uncommented() string {
	return regexp.MustCompile(`(?m)^#([\[a-z])`).ReplaceAllString(configs.Example, "$1")
}

func printed(t *testing.T, home, text string) string {
	t.Helper()
	path := filepath.Join(home, "config.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	env := map[string]string{
		"HOME": home, "USERPROFILE": home, "BOT_TOKEN": "1:abc", "SLACK_BOT_TOKEN": "xoxb-1", "SLACK_APP_TOKEN": "xapp-1", "BARK_KEY": "key",
		"HOOK_SECRET": "whsec_" + strings.Repeat("AAAA", 8), "ONCALL_KEY": "oncall", "SHOP_KEY": "shop", "SHOP_AGENT_KEY": "shop",
	}
	cfg, channels, err := Load(configs.Sources{Path: path, Chats: ChatTypes(), Getenv: func(name string) string { return env[name] }})
	if err != nil {
		t.Fatal(err)
	}
	shown, err := cfg.Print(channels)
	if err != nil {
		t.Fatal(err)
	}
	return shown
}

func TestExampleChangesNothingAndShowsTheDefaults(t *testing.T) {
	home := t.TempDir()
	defaults := printed(t, home, "")
	withoutChannels, _, _ := strings.Cut(uncommented(), "[channels.")
	for _, text := range []string{configs.Example, withoutChannels} {
		if got := printed(t, home, text); got != defaults {
			t.Errorf("the example gives\n%s\nand no file\n%s", got, defaults)
		}
	}
}

func TestExampleLoadsWithEveryKeySet(t *testing.T) {
	if shown := printed(t, t.TempDir(), strings.Replace(uncommented(), `api_key = ""`, `api_key = "operator"`, 1)); !strings.Contains(shown, "[channels.phone]") {
		t.Errorf("no channel in\n%s", shown)
	}
}

func TestExampleAndReferenceHaveEveryKey(t *testing.T) {
	var example map[string]any
	reference, err := os.ReadFile("../../docs/configuration.md")
	if err == nil {
		err = toml.Unmarshal([]byte(uncommented()), &example)
	}
	if err != nil {
		t.Fatal(err)
	}
	need := func(table map[string]any, name, key string) {
		if _, ok := table[key]; !ok {
			t.Errorf("configs/config.example.toml lacks %s in %s", key, name)
		}
		if !regexp.MustCompile("[`[]" + key + "[`.\\]]").Match(reference) {
			t.Errorf("docs/configuration.md lacks %s in %s", key, name)
		}
	}

	var walk func(table map[string]any, of reflect.Type)
	walk = func(table map[string]any, of reflect.Type) {
		for _, field := range reflect.VisibleFields(of) {
			if key := field.Tag.Get("toml"); key != "" {
				if need(table, of.Name(), key); field.Type.Kind() == reflect.Struct {
					inner, _ := table[key].(map[string]any)
					walk(inner, field.Type)
				}
			}
		}
	}
	walk(example, reflect.TypeFor[configs.Config]())

	// The keys that every type takes are shown once.
	byType, all := map[any]map[string]any{}, map[string]any{}
	for _, table := range example["channels"].(map[string]any) {
		keys := table.(map[string]any)
		byType[keys["type"]] = keys
		for key := range keys {
			all[key] = true
		}
	}
	walk(all, reflect.TypeFor[configs.Channel]())
	common := configs.ChannelKeys(new(struct{}))
	for _, channel := range new(server).ChannelTypes() {
		for _, field := range channel.Fields {
			if !slices.ContainsFunc(common, func(k configs.Key) bool { return k.Name == field.Key }) {
				need(byType[channel.Type], channel.Type, field.Key)
			}
		}
	}
}
