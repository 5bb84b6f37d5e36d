//go:build !linux

package sparse

// reservePages returns an empty slice of numbers, and leaves it to the collector.
func reservePages[V any](capacity int) (values []V, free func()) {
	return make([]V, 0, capacity), func() {}
}
