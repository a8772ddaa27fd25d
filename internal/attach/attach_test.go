//go:build unix

package attach

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/queue/storetest"
)

// machine is a folder that stands for a whole disk. Each file that write makes holds its own path.
type machine struct {
	t    *testing.T
	root string
}

func newMachine(t *testing.T, files ...string) machine {
	m := machine{t, storetest.Must(filepath.EvalSymlinks(t.TempDir()))}
	for _, file := range append(files, "tmp/shot.png") {
		m.write(file, file)
	}
	return m
}

func (m machine) path(name string) string { return filepath.Join(m.root, name) }

func (m machine) write(name, text string) {
	storetest.Check(m.t, os.MkdirAll(filepath.Dir(m.path(name)), 0o700))
	storetest.Check(m.t, os.WriteFile(m.path(name), []byte(text), 0o600))
}

func (m machine) link(name, to string) { storetest.Check(m.t, os.Symlink(to, m.path(name))) }

func (m machine) rules(dir string) Rules {
	return New(m.path(dir), m.path("ada"), []string{m.path("tmp")}, []string{m.path("ada/shop/data"), m.path("ada/shop/bot.txt")})
}

// read returns a file's content, or why it is refused.
func read(r Rules, paths ...string) string {
	files, done, err := r.Open(paths)
	if err != nil {
		return err.Error()
	}
	defer done()
	return string(storetest.Must(io.ReadAll(files[0].Open())))
}

func TestWhichFilesMayBeSent(t *testing.T) {
	const shop, outside, secret, own = "ada/shop/", "outside the workspace", "looks like a key", "askbridge's own"
	m := newMachine(t, "ada/diary.txt", "ada/shop2/a.txt", shop+".git/HEAD", shop+"a.txt", shop+"web/b.txt", shop+"data/server.log", shop+"bot.txt",
		shop+".env", shop+"web/.ENV.local", shop+"prod.env", shop+".env~", shop+"id_ed25519", shop+"id_ed25519.pub", shop+"tls.key", shop+".aws/config", shop+"environment.txt")
	m.write(shop+"notes.txt", "-----BEGIN OPENSSH PRIVATE"+" KEY-----\nb3BlbnNzaC1rZXk=\n")
	m.write(shop+"account.json", `{"private_key": "-----BEGIN PRIVATE`+` KEY-----\nMIIE"}`)
	kin := []string{"#.env#", ".secrets.yaml.swp", ".npmrc.swp", "credentials.json.old", "prod.tfstate.backup", ".bash_history", ".s3cfg"}
	for _, name := range kin {
		m.write(shop+"web/"+name, "A=b")
	}
	m.write(shop+"empty.log", "")
	m.write(shop+"huge.bin", "")
	storetest.Check(t, os.Truncate(m.path(shop+"huge.bin"), 1<<32))
	storetest.Check(t, syscall.Mkfifo(m.path(shop+"pipe"), 0o600))
	storetest.Check(t, os.Link(m.path(shop+"bot.txt"), m.path(shop+"second-name.txt")))
	m.link(shop+"to-a", "a.txt")
	m.link(shop+"to-temp", m.path("tmp/shot.png"))
	m.link(shop+"to-diary", "../diary.txt")
	m.link(shop+"to-env", ".env")
	m.link(shop+"to-sibling", "../shop2")
	m.link("tmp/to-diary", m.path("ada/diary.txt"))

	rules := m.rules(shop + "web")
	for path, want := range map[string]string{
		"b.txt": shop + "web/b.txt", "../a.txt": shop + "a.txt", m.path(shop + "a.txt"): shop + "a.txt", "~/shop/a.txt": shop + "a.txt",
		m.path("tmp/shot.png"): "tmp/shot.png", "../to-a": shop + "a.txt", "../to-temp": "tmp/shot.png",
		"../id_ed25519.pub": shop + "id_ed25519.pub", "../environment.txt": shop + "environment.txt",
	} {
		storetest.Equal(t, read(rules, path), want)
	}
	for path, want := range map[string]string{
		"../../diary.txt": outside, "~/diary.txt": outside, "../../shop2/a.txt": outside, "../../missing.txt": outside,
		"../to-diary": outside, "../to-sibling/a.txt": outside, "../to-sibling/../diary.txt": outside, m.path("tmp/to-diary"): outside,
		"../.env": secret, ".ENV.local": secret, "../prod.env": secret, "../.env~": secret, "../to-env": secret, "../id_ed25519": secret,
		"../tls.key": secret, "../.aws/config": secret, "../.git/HEAD": secret, "../notes.txt": secret, "../account.json": secret,
		"../data/server.log": own, "../bot.txt": own, "../second-name.txt": own,
		"missing.png": "no such file", "../pipe": "not a regular file", "..": "not a regular file", "../web": "not a regular file",
		"../empty.log": "it is empty", "../huge.bin": "over 50 MiB", "-": "not a path", "file:///a.txt": "not a path", "*.txt": "not expanded",
	} {
		if got := read(rules, "b.txt", path); !strings.Contains(got, filepath.Base(path)+": ") || !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want its name and %q", path, got, want)
		}
	}
	for _, name := range kin {
		if got := read(rules, name); !strings.Contains(got, secret) {
			t.Errorf("%s: got %q", name, got)
		}
	}
	if got := read(rules, slices.Repeat([]string{"b.txt"}, bridge.MaxAttachments+1)...); !strings.Contains(got, "at most 10 files") {
		t.Errorf("got %q", got)
	}
}

func TestAHomeOrTheRootIsNoWorkspace(t *testing.T) {
	m := newMachine(t, "ada/.git/HEAD", "ada/diary.txt", "ada/notes/a.txt")
	diary := m.path("ada/diary.txt")
	for name, rules := range map[string]Rules{
		"the home":                   m.rules("ada"),
		"a folder in a home in git":  m.rules("ada/notes"),
		"the folder above the home":  m.rules("."),
		"the root":                   New("/", "", nil, nil),
		"a home as temporary folder": New("/", m.path("ada"), []string{m.path("ada")}, nil),
	} {
		if got := read(rules, diary); !strings.Contains(got, "outside the workspace") {
			t.Errorf("from %s: got %q", name, got)
		}
	}
	if got := read(m.rules("ada"), "diary.txt"); !strings.Contains(got, "a home or the root folder is no workspace") {
		t.Errorf("got %q", got)
	}
	storetest.Equal(t, read(m.rules("ada/notes"), "a.txt"), "ada/notes/a.txt")
	storetest.Equal(t, read(m.rules("ada"), m.path("tmp/shot.png")), "tmp/shot.png")
	for path, want := range map[string]bool{"/home": true, "/home/grace": true, "/Users/grace": true, "/root": true, "/home/grace/shop": false, "/app": false} {
		storetest.Equal(t, isHome(path), want)
	}
}

func TestALinkThatIsSwappedInNeverLeadsToARefusedFile(t *testing.T) {
	m := newMachine(t, "ada/private/a.txt", "ada/shop/.env", "ada/shop/data/a.txt", "ada/shop/out/a.txt", "ada/shop/b.txt")
	rules, stop := m.rules("ada/shop"), make(chan struct{})
	var swapping sync.WaitGroup
	for name, targets := range map[string][]string{"ada/shop/out": {"../private", "data"}, "ada/shop/b.txt": {".env"}} {
		swapping.Go(func() {
			for n, path := 0, m.path(name); ; n++ {
				select {
				case <-stop:
					return
				default:
					_, _, _, _ = os.Rename(path, path+".real"), os.Symlink(targets[n%len(targets)], path), os.Remove(path), os.Rename(path+".real", path)
				}
			}
		})
	}
	defer swapping.Wait()
	defer close(stop)
	for range 1000 {
		for _, path := range []string{"out/a.txt", "b.txt"} {
			if got := read(rules, path); got != "ada/shop/"+path && !strings.Contains(got, "cannot be used") {
				t.Fatalf("%s led to %s", path, got)
			}
		}
	}
}

func TestEachAttemptReadsTheSameBytes(t *testing.T) {
	m := newMachine(t)
	m.write("tmp/build.log", "so far")
	files, done, err := m.rules("tmp").Open([]string{"build.log"})
	storetest.Check(t, err)
	defer done()
	m.write("tmp/build.log", "so far, and more")
	storetest.Check(t, os.Remove(m.path("tmp/build.log")))
	for range 2 {
		storetest.Equal(t, string(storetest.Must(io.ReadAll(files[0].Open()))), "so far")
	}
}
