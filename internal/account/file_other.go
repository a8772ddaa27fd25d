//go:build !unix

package account

import "io/fs"

// FileOwner is empty on this system, whose listing of a file does not name its owner.
func FileOwner(fs.FileInfo) string { return "" }
