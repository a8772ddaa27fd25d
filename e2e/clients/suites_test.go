package clients

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/queue/queuetest"
)

// The suite runs against an installed copy, so that it also tests what pip builds.
func TestPythonClientInstallsOfflineAndPassesItsSuite(t *testing.T) {
	t.Parallel()
	needProgram(t, "python3")
	dir, site := filepath.Join(harness.Root(), "clients", "python"), t.TempDir()
	env := []string{"PYTHONPATH=" + site, "PYTHONDONTWRITEBYTECODE=1"}
	run(t, dir, env, "python3", "-m", "pip", "install", "--no-index", "--no-cache-dir", "--disable-pip-version-check", "--target", site, ".")
	for _, name := range []string{"askbridge", "turn_mcp_client"} {
		_, err := os.Stat(filepath.Join(site, name, "py.typed"))
		harness.Must(t, err)
	}
	t.Run("suite", func(t *testing.T) {
		t.Parallel()
		harness.Contains(t, run(t, dir, env, "python3", "-m", "unittest", "discover", "-v", "-s", "tests"), "... ok")
	})
	t.Run("a kill in every step", func(t *testing.T) {
		t.Parallel()
		work := t.TempDir()
		playScenario(t, work, script(work, env, "python3", filepath.Join(harness.Root(), "e2e", "clients", "testdata", "scenario.py")))
	})
}

// The package is packed and installed as its README says, and the programs are compiled against the types in it.
func TestTypeScriptClientInstallsOfflineAndPassesItsSuite(t *testing.T) {
	t.Parallel()
	needProgram(t, "npm")
	dir, project := filepath.Join(harness.Root(), "clients", "typescript"), t.TempDir()
	modules := filepath.Join(dir, "node_modules")
	_, err := os.Stat(modules)
	need(t, "`npm ci` in clients/typescript", err)
	harness.Must(t, os.CopyFS(project, os.DirFS("testdata")))
	env := []string{"npm_config_offline=true", "npm_config_audit=false", "npm_config_update_notifier=false", "npm_config_cache=" + t.TempDir()}
	run(t, dir, env, "npm", "pack", "--pack-destination", project)
	run(t, project, env, "npm", "install", "--prefix", project, "./askbridge-0.1.0.tgz")
	run(t, project, nil, filepath.Join(modules, ".bin", "tsc"), "--strict", "--module", "node16", "--target", "es2022", "--lib", "es2022",
		"--typeRoots", filepath.Join(modules, "@types"), "--types", "node", "--skipLibCheck", "scenario.mts", "calls.mts")

	t.Run("suite", func(t *testing.T) {
		t.Parallel()
		h := harness.NewHome(t)
		h.Env = []string{"ASKBRIDGE_API_KEY=the-right-key-for-this-server"}
		h.Serve()
		env := []string{h.Env[0], "ASKBRIDGE_AGENT_KEY=", "ASKBRIDGE_URL=" + h.URL, "CLOSED_URL=http://" + queuetest.FreeAddress(t)}
		harness.Contains(t, run(t, project, env, "node", "calls.mjs"), "fail 0")
	})
	t.Run("a kill in every step", func(t *testing.T) {
		t.Parallel()
		playScenario(t, project, script(project, nil, "node", "scenario.mjs"))
	})
}

func TestVSCodeExtensionPassesItsSuite(t *testing.T) {
	t.Parallel()
	needProgram(t, "npm")
	dir := filepath.Join(harness.Root(), "clients", "vscode")
	_, err := os.Stat(filepath.Join(dir, "node_modules"))
	need(t, "`npm ci` in clients/vscode", err)
	harness.Contains(t, run(t, dir, nil, "npm", "test"), "fail 0")
}
