package console

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/askbridge/askbridge/web/markdown"
	"github.com/askbridge/askbridge/web/rest"
)

//go:embed static
var static embed.FS

const (
	pageFile     = "index.html"
	manifestFile = "manifest.webmanifest"
	workerFile   = "service-worker.js"
	// styleFile is every file under css/ in one, after the styles of Markdown.
	styleFile = "console.css"

	// contentPolicy lets nothing inline run and nothing load from elsewhere. blob: is the preview of an attached image.
	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; " +
		"manifest-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)

// site is the console's files. Their addresses hold a digest of them all, so a
// browser keeps them for good and never mixes the modules of two versions.
type site struct {
	version string
	files   map[string]file
}

type file struct {
	data    []byte
	gzipped func() []byte
}

func newSite() site {
	sources := readSources()
	names, digest := slices.Sorted(maps.Keys(sources)), sha256.New()
	for _, name := range names {
		fmt.Fprintf(digest, "%s\x00%s\x00", name, sources[name])
	}
	s := site{version: hex.EncodeToString(digest.Sum(nil)[:6]), files: map[string]file{}}

	base := "/assets/" + s.version
	shell, preloads := []string{"/", base + "/" + styleFile, base + "/icons/icon.svg"}, ""
	for _, name := range names {
		if strings.HasPrefix(name, "js/") {
			shell = append(shell, base+"/"+name)
		}
	}
	for _, name := range imported(sources, "js/main.js") {
		preloads += `<link rel="modulepreload" href="` + base + "/" + name + `">`
	}
	fill := strings.NewReplacer("%assets%", base, "%shell%", strings.Join(shell, " "), "<!-- %preloads% -->", preloads)
	for _, name := range []string{pageFile, manifestFile, workerFile} {
		sources[name] = fill.Replace(sources[name])
	}
	for name, source := range sources {
		data := []byte(source)
		s.files[name] = file{data, sync.OnceValue(func() []byte { return compress(data) })}
	}
	return s
}

// imported returns a module and all that it cannot run without. The rest is loaded on demand.
func imported(sources map[string]string, main string) []string {
	modules := []string{main}
	for i := 0; i < len(modules); i++ {
		for line := range strings.Lines(sources[modules[i]]) {
			// An import of types, in a comment, has no semicolon.
			_, from, _ := strings.Cut(strings.TrimSpace(line), ` from "`)
			from, isImport := strings.CutSuffix(from, `";`)
			if name := path.Join(path.Dir(modules[i]), from); isImport && !slices.Contains(modules, name) {
				modules = append(modules, name)
			}
		}
	}
	return modules
}

func readSources() map[string]string {
	sources := map[string]string{styleFile: markdown.CSS}
	// Reading what is embedded cannot fail.
	_ = fs.WalkDir(static, "static", func(name string, entry fs.DirEntry, _ error) error {
		if entry.IsDir() {
			return nil
		}
		data, _ := static.ReadFile(name)
		if name = strings.TrimPrefix(name, "static/"); path.Ext(name) == ".css" {
			name = styleFile
		}
		sources[name] += string(data)
		return nil
	})
	return sources
}

// named serves a file whose address never changes.
func (s site) named(name string) rest.Handler {
	return func(w http.ResponseWriter, r *http.Request, _ rest.Identity) error {
		return s.serve(w, r, name, "no-cache")
	}
}

// asset also answers for another version, which a node gets asked for during a rolling upgrade.
func (s site) asset(w http.ResponseWriter, r *http.Request, _ rest.Identity) error {
	caching := "no-store"
	if r.PathValue("version") == s.version {
		caching = "max-age=31536000, immutable"
	}
	return s.serve(w, r, r.PathValue("name"), caching)
}

func (s site) serve(w http.ResponseWriter, r *http.Request, name, caching string) error {
	f, ok := s.files[name]
	if !ok {
		return rest.Refusal(http.StatusNotFound, "not-found", "the console has no such file; reload the page")
	}
	header, data, tag := w.Header(), f.data, s.version
	if acceptsGzip(r) && path.Ext(name) != ".png" {
		data, tag = f.gzipped(), tag+"-gzip"
		header.Set("Content-Encoding", "gzip")
	}
	header.Set("Content-Type", mediaType(name))
	header.Set("Cache-Control", caching)
	header.Set("ETag", `"`+tag+`"`)
	header.Set("Vary", "Accept-Encoding")
	header.Set("Content-Security-Policy", contentPolicy)
	// With no-referrer, a browser would send Origin: null on a POST, which the guard refuses.
	header.Set("Referrer-Policy", "same-origin")
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
	return nil
}

// mediaType does not ask package mime, which believes the Windows registry when it calls a script text/plain.
func mediaType(name string) string {
	return map[string]string{
		".html":        "text/html; charset=utf-8",
		".css":         "text/css; charset=utf-8",
		".js":          "text/javascript; charset=utf-8",
		".json":        "application/json",
		".webmanifest": "application/manifest+json",
		".svg":         "image/svg+xml",
		".png":         "image/png",
	}[path.Ext(name)]
}

func acceptsGzip(r *http.Request) bool {
	codings := strings.Split(r.Header.Get("Accept-Encoding"), ",")
	return slices.ContainsFunc(codings, func(coding string) bool { return strings.TrimSpace(coding) == "gzip" })
}

func compress(data []byte) []byte {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, _ = writer.Write(data) // Writing to memory cannot fail.
	_ = writer.Close()
	return out.Bytes()
}
