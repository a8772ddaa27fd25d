//go:build unix

package account

import (
	"io/fs"
	"os/user"
	"strconv"
	"syscall"
)

// FileOwner returns the name of the account that owns a file, or its number if it has no name.
func FileOwner(file fs.FileInfo) string {
	id := strconv.Itoa(int(file.Sys().(*syscall.Stat_t).Uid))
	if owner, err := user.LookupId(id); err == nil {
		return owner.Username
	}
	return id
}
