// Package attach opens the files that an agent names, and owns the rules for which it may send.
//
// askbridge's tools run with no prompt, so a path must not be a way around the agent's own
// permissions. Only a regular file in the workspace or the temporary folder is taken, and never a secret.
// Each rule is checked on what has been opened, so swapping a link in meanwhile gains nothing.
package attach

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/askbridge/askbridge/bridge"
)

// Open returns the files at some paths, which stay open until done is called, so that a
// request that is sent again has the same files. The first that is refused fails them all, by name.
func (r Rules) Open(paths []string) (files []bridge.Attachment, done func(), err error) {
	var opened []*os.File
	done = func() {
		for _, f := range opened {
			_ = f.Close() // It was only read.
		}
	}
	for i, path := range paths {
		f, size, err := r.open(path)
		if err != nil {
			done()
			return nil, nil, bridge.Unusable(fmt.Errorf("%s: %w", bridge.Label(cmp.Or(path, `""`), bridge.MaxDir), plain(err)))
		}
		// The size is fixed now, so a log that is still growing is the same file in each attempt.
		a := bridge.Attachment{Name: bridge.FileName(path), Size: int(min(size, bridge.MaxFileBytes+1)), Open: func() io.Reader { return io.NewSectionReader(f, 0, size) }}
		if opened, files = append(opened, f), append(files, a); a.Check(i) != nil {
			done()
			return nil, nil, bridge.Unusable(a.Check(i))
		}
	}
	return files, done, nil
}

var (
	errNotRegular = errors.New("it is not a regular file; name one file, or pack a folder into an archive first")
	errNotPath    = errors.New("it is not a path; save the content in a file, and give the path of that")
	errChanged    = errors.New("it was replaced while it was being opened; try again")
	errOwn        = errors.New("askbridge's own config and data are never sent")
	errSecret     = errors.New("it looks like a key or a file of secrets, and those are never sent")
)

// plain words an error of the file system, which would repeat the path.
func plain(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("there is no such file; check the path, in which * and $ are not expanded")
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err
	}
	return err
}

func (r Rules) open(path string) (_ *os.File, size int64, err error) {
	if path == "" || path == "-" || strings.Contains(path, "://") {
		return nil, 0, errNotPath
	}
	if rest, ok := strings.CutPrefix(path, "~/"); ok && r.home != "" {
		path = r.home + string(filepath.Separator) + rest
	} else if !filepath.IsAbs(path) {
		path = r.dir + string(filepath.Separator) + path // Join would drop "link/..", which is not the same place.
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		// Whether a file exists elsewhere is not the agent's to learn either.
		if parent, missing := filepath.EvalSymlinks(filepath.Dir(path)); missing == nil {
			path = filepath.Join(parent, filepath.Base(path))
		}
		if _, _, ok := r.folderOf(filepath.Clean(path)); !ok {
			err = r.outside()
		}
		return nil, 0, err
	}
	top, inside, ok := r.folderOf(resolved)
	switch {
	case r.isOwn(resolved):
		return nil, 0, errOwn
	case secretName(filepath.Clean(path)) || secretName(resolved):
		return nil, 0, errSecret
	case !ok:
		return nil, 0, r.outside()
	}
	f, info, err := r.walk(top, inside)
	if err == nil && holdsKey(f) {
		return nil, 0, cmp.Or(f.Close(), errSecret)
	} else if err != nil {
		return nil, 0, err
	}
	return f, info.Size(), nil
}

// walk opens a path under top one name at a time, and follows no link. So what it returns is the file by that very path.
func (r Rules) walk(top folder, path string) (*os.File, fs.FileInfo, error) {
	dir, err := os.OpenRoot(top.path)
	names, want := strings.Split(path, string(filepath.Separator)), top.info
	for ; err == nil; names = names[1:] {
		defer dir.Close()
		if err := same(want, func() (fs.FileInfo, error) { return dir.Stat(".") }); err != nil {
			return nil, nil, err
		}
		if want, err = dir.Lstat(names[0]); err != nil {
			break
		}
		switch last := len(names) == 1; {
		case sameAsAny(want, r.own...):
			err = errOwn
		case sameAsAny(want, r.home):
			err = r.outside()
		case last && !want.Mode().IsRegular():
			err = errNotRegular
		case last:
			return openFile(dir, names[0], want)
		default:
			dir, err = dir.OpenRoot(names[0])
		}
	}
	return nil, nil, err
}

func openFile(dir *os.Root, name string, want fs.FileInfo) (*os.File, fs.FileInfo, error) {
	// If a pipe has been swapped in, opening it must not block.
	f, err := dir.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	if err := same(want, f.Stat); err != nil {
		return nil, nil, errors.Join(err, f.Close())
	}
	return f, want, nil
}

// same checks that what was opened is the entry that was looked at. A link is never the same as what it leads to.
func same(want fs.FileInfo, stat func() (fs.FileInfo, error)) error {
	got, err := stat()
	if err == nil && (!os.SameFile(want, got) || want.Mode().Type() != got.Mode().Type()) {
		return errChanged
	}
	return err
}
