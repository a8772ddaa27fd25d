package bolt

import (
	"syscall"

	"go.etcd.io/bbolt"
)

// releasePages takes the file's pages out of the process's resident memory, where every attachment that
// has passed through would otherwise count. The mapping is read-only, so they come back when they are next read.
// It runs in a transaction, during which the mapping cannot move.
func releasePages(tx *bbolt.Tx) {
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, tx.DB().Info().Data, uintptr(tx.Size()), syscall.MADV_DONTNEED) // It is only advice.
}
