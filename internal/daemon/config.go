package daemon

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/edit"
)

// A server keeps a copy of the config file that it has in force. While the file itself is
// broken, the copy tells clients where the server is and what its keys are.

// copyPaths returns where the copy is kept: in folders that can be known without reading the file.
func copyPaths(from configs.Sources) (paths []string) {
	file, _ := from.File() // With no file there is no copy under its name.
	for _, dir := range from.DataDirs() {
		paths = append(paths, filepath.Join(dir, fmt.Sprintf("running-%.8x.toml", sha256.Sum256([]byte(file)))))
	}
	return paths
}

// KeepConfig copies the file that a server has just put in force.
func KeepConfig(cfg *configs.Config) (err error) {
	for _, path := range copyPaths(cfg.Sources()) {
		err = errors.Join(err, edit.Replace(path, cfg.Files[cfg.Path]))
	}
	return err
}

// DropConfig undoes KeepConfig.
func DropConfig(cfg *configs.Config) {
	for _, path := range copyPaths(cfg.Sources()) {
		_ = os.Remove(path) // A copy counts only while its server answers.
	}
}

func loadCopy(from configs.Sources) (*configs.Config, error) {
	for _, path := range copyPaths(from) {
		if text, err := os.ReadFile(path); err == nil {
			return configs.LoadText(from, text)
		}
	}
	return nil, fs.ErrNotExist
}

// LoadConfig is configs.Load for a client. When the file no longer leads to the running server, because it
// is broken or names another data_dir, it returns the settings that the server has, and tells warn why.
func LoadConfig(ctx context.Context, from configs.Sources, warn func(error)) (*configs.Config, error) {
	cfg, err := configs.Load(from)
	if err == nil && (cfg.URL != "" || announced(cfg.DataDir).URL != "") {
		return cfg, nil
	}
	running, copyErr := loadCopy(from)
	if copyErr != nil || err == nil && running.DataDir == cfg.DataDir {
		return cfg, err
	}
	if _, absent := Find(ctx, running); absent != nil {
		return cfg, err
	}
	if err == nil {
		err = errors.New("data_dir changes only with a restart; run `askbridge stop`")
	}
	warn(err)
	return running, nil
}
