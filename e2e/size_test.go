package e2e

import (
	"debug/elf"
	"debug/gosym"
	"runtime"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
)

// The linker keeps every exported method once any code can look one up by a name that is not
// constant, as executing a text/template or html/template does. That makes the binary half as
// large again, and every agent's `askbridge mcp` several MiB larger in memory.
func TestLinkerDropsUnusedMethods(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("reads an ELF file")
	}
	binary, err := elf.Open(harness.Binary())
	harness.Must(t, err)
	defer binary.Close()
	lines, err := binary.Section(".gopclntab").Data()
	harness.Must(t, err)
	functions, err := gosym.NewTable(nil, gosym.NewLineTable(lines, binary.Section(".text").Addr))
	harness.Must(t, err)

	const used, unused = "github.com/spf13/cobra.(*Command).ExecuteC", "github.com/spf13/cobra.(*Command).GenBashCompletionFile"
	if functions.LookupFunc(used) == nil {
		t.Fatalf("cannot read the binary's functions: %s is not among them", used)
	}
	if functions.LookupFunc(unused) != nil {
		t.Errorf("the binary holds %s, which nothing calls; to find what keeps it, run\n"+
			"go build -ldflags=-dumpdep -o /dev/null ./cmd/askbridge 2>&1 | grep ReflectMethod", unused)
	}
}
