package daemon

import (
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// detached gives the server no console, out of reach of the terminal's Ctrl-C. It also takes
// the server out of this process's job object, which may end all of its processes when the agent does.
func detached() *syscall.SysProcAttr {
	flags := uint32(windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP)
	if mayLeaveJob() {
		flags |= windows.CREATE_BREAKAWAY_FROM_JOB
	}
	return &syscall.SysProcAttr{CreationFlags: flags}
}

// mayLeaveJob reports whether this process is in a job that lets a child go. Asking to leave any other fails the start.
func mayLeaveJob() bool {
	var job windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	// The system call takes the address as a number, so the value must not move meanwhile.
	var pin runtime.Pinner
	pin.Pin(&job)
	defer pin.Unpin()
	err := windows.QueryInformationJobObject(0, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&job)), uint32(unsafe.Sizeof(job)), nil)
	return err == nil && job.BasicLimitInformation.LimitFlags&windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK != 0
}
