package browsers

import (
	"fmt"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/askbridge/askbridge/channels/bark/barktest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/internal/webdrivertest"
	"github.com/askbridge/askbridge/queue/queuetest"
	"github.com/askbridge/askbridge/web/client"
)

func TestMain(m *testing.M) { harness.Main(m) }

const (
	key = "the-operator-key; 100%"
	// tunnel is only written into links. Nothing connects to it.
	tunnel = "https://tunnel.example.test"
	// logText is in the file that the person attaches.
	logText = "panic: 余额不足\r\n"
)

// The results that both pages must give.
var (
	choiceResult     = harness.Args{"selected": []any{"Queue it"}, "answer": "Keep the key.\nLog each try."}
	permissionResult = harness.Args{"approved": true}
	formResult       = harness.Args{"answer": "1. Which store?\nFile\n\n2. Which checks?\nLint, Fuzz\n\n3. What name?\nHeron"}
)

// person has a browser, and a server that pushes to their phone.
type person struct {
	*webdrivertest.Page
	t    *testing.T
	home *harness.Home
	bark *barktest.Server
	// replyAddress is where the server listens for reply links.
	replyAddress string
}

func TestMainFlows(t *testing.T) {
	for name, browser := range map[string]func(*testing.T) *webdrivertest.Page{"Firefox": webdrivertest.Firefox, "WebKit": webdrivertest.WebKit} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := &person{Page: browser(t), t: t, home: harness.NewHome(t), bark: barktest.Start(t, barktest.Options{})}
			p.home.Key, p.replyAddress = key, queuetest.FreeAddress(t)
			p.home.Configure(
				fmt.Sprintf("api_key = %q\npublic_url = %q\nreply_listen = %q", key, tunnel, p.replyAddress),
				fmt.Sprintf("[channels.iphone]\ntype = 'bark'\nurl = %q\ndevice_key = %q", p.bark.URL, barktest.DeviceKey),
			)
			p.home.Serve()
			p.Resize(390, 900)
			p.useConsole()
			p.useReplyPage()
		})
	}
}

func (p *person) askToChoose(question string) client.Wait {
	return p.home.Create(client.Prompt{Question: question, Options: []string{"Retry", "Queue it", "Fail"},
		Context: "```diff\n-charge(order)\n+charge(order, key)\n```\n\n| Approach | Lost orders |\n|---|--:|\n| Retry | 0 |\n| Queue it | 3 |"})
}

func (p *person) askPermission(command string) client.Wait {
	return p.home.Create(client.Prompt{Question: command, Context: "```sh\n" + command + "\n```", YesNo: true, Permission: true})
}

func (p *person) askForm(question string) client.Wait {
	return p.home.Create(client.Prompt{Question: question, Questions: []client.FormQuestion{
		{Question: "Which store?", Options: []client.Option{{Label: "Redis", Description: "Shared by all nodes."}, {Label: "File"}}},
		{Question: "Which checks?", Multiple: true, Options: []client.Option{{Label: "Lint"}, {Label: "Test"}, {Label: "Fuzz"}}},
		{Question: "What name?"},
	}})
}

// fillForm answers askForm's questions, as formResult says.
func (p *person) fillForm() {
	p.t.Helper()
	p.Click("fieldset:nth-of-type(1) .choice:nth-of-type(2)")
	p.Click("fieldset:nth-of-type(2) .choice:nth-of-type(3)")
	p.Click("fieldset:nth-of-type(2) .choice:nth-of-type(1)")
	p.Type("fieldset:nth-of-type(3) textarea", "Heron")
}

// attach chooses a file with logText in it, and waits until the page lists it.
func (p *person) attach(name string) {
	p.t.Helper()
	path := filepath.Join(p.home.Dir, name)
	p.home.Write(path, logText)
	p.Type("[type=file]", path)
	p.UntilText(name)
}

// collect takes a wait's result as its agent does. It must have the fields of want, and these files from attach.
func (p *person) collect(w client.Wait, want harness.Args, files ...string) {
	p.t.Helper()
	result := p.home.Expect(200, fmt.Sprintf("GET /api/waits/%s/result?wait=60&sessionId=%s", w.ID, w.SessionID), "").JSON
	for field, value := range want {
		if !reflect.DeepEqual(result[field], value) {
			p.t.Fatalf("want %s to be %#v in %v", field, value, result)
		}
	}
	stored, _ := result["files"].([]any)
	if len(stored) != len(files) {
		p.t.Fatalf("want the files %q, got %v", files, stored)
	}
	for i, name := range files {
		if file := stored[i].(harness.Args); file["name"] != name || file["text"] != logText {
			p.t.Errorf("%s arrived as %v", name, file)
		}
	}
}
