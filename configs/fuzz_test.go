package configs_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/askbridge/askbridge/configs"
)

func FuzzConfigReadsAlikeHoweverSavedAndShowsNoSecret(f *testing.F) {
	f.Add("listen = ':1'\n[Waits]\ntimeout = '7d'\ngrace = '1 H'\n[limits]\nopen-waits = '5'\n[network]\ntrusted_proxies = '::1'\n")
	f.Add("[channels.phone]\ntype = 'Telegram'\ntoken = 'env:HOME'\nchat_id = '1'\nallow = [7]\nafter = '5m'\nprojects = ['a*']\n")
	f.Add("[people.ann]\ntelegram = 1\n[[rules]]\nprojects = ['*']\napprovers = ['ann']\napprovals = 1\n")
	f.Add("waits = {timeuot = 1979-05-27}\n")
	f.Fuzz(func(t *testing.T, text string) {
		text = "api_key = '" + secret + "'\n" + text
		// The fuzzer must not choose files of this machine to read.
		var document any
		if _ = toml.Unmarshal([]byte(text), &document); strings.Contains(fmt.Sprint(document), "file:") {
			return
		}
		m := newMachine(t)
		outcome := func(saved string) (string, error) {
			cfg, phone, err := m.config(saved).read()
			if err != nil {
				return err.Error(), err
			}
			if again, err := configs.ParseDuration(configs.FormatDuration(cfg.Waits.Timeout)); err != nil || again != cfg.Waits.Timeout {
				t.Fatalf("%s is printed as %s", cfg.Waits.Timeout, configs.FormatDuration(cfg.Waits.Timeout))
			}
			printed, err := cfg.Print(nil)
			if err != nil || toml.Unmarshal([]byte(printed), new(any)) != nil {
				t.Fatalf("%q is printed as %q: %v", saved, printed, err)
			}
			return printed + fmt.Sprint(phone), nil
		}
		plain, err := outcome(text)
		if strings.Contains(plain, secret) {
			t.Fatalf("%q shows the secret: %s", text, plain)
		}
		if !utf8.ValidString(text) {
			return
		}
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		if got, wideErr := outcome(wide); (err == nil) != (wideErr == nil) || err == nil && got != plain {
			t.Fatalf("%q gives\n%s\nand from Notepad\n%s", text, plain, got)
		}
	})
}
