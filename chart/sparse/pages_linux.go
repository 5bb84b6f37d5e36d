package sparse

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// reservePages returns an empty slice of numbers whose capacity costs nothing until
// it is used. The Go heap would clear it all first, and fault in small pages.
func reservePages[V any](capacity int) (values []V, free func()) {
	bytes, err := unix.Mmap(-1, 0, capacity*int(unsafe.Sizeof(values[0])), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil {
		return make([]V, 0, capacity), func() {}
	}
	_ = unix.Madvise(bytes, unix.MADV_HUGEPAGE) // only a hint
	return unsafe.Slice((*V)(unsafe.Pointer(&bytes[0])), capacity)[:0], func() { _ = unix.Munmap(bytes) }
}
