package lists

import "iter"

// Groups lists things by a key from zero up, in two flat slices. Those that share a
// key keep their order, so grouping by several keys in turn sorts by them all.
type Groups[T any] struct {
	Starts  []int32 // the group of key k is Members[Starts[k]:Starts[k+1]]
	Members []T
}

// Of returns the members that have a key.
func (g Groups[T]) Of(key int32) []T { return g.Members[g.Starts[key]:g.Starts[key+1]] }

// All yields them, each with its place in Members.
func (g Groups[T]) All(key int32) iter.Seq2[int32, T] {
	return func(yield func(int32, T) bool) {
		for at := g.Starts[key]; at < g.Starts[key+1] && yield(at, g.Members[at]); at++ {
		}
	}
}

// Group groups items, whose keys are less than keys.
func Group[T any](keys int, items []T, key func(T) int32) Groups[T] {
	s := newSorter[T](keys)
	for _, item := range items {
		s.count(key(item))
	}
	s.makeRoom()
	for _, item := range items {
		s.place(key(item), item)
	}
	return Groups[T](s)
}

// GroupNumbers groups the numbers from zero up, given the key of each.
func GroupNumbers(keys int, keyOf []int32) Groups[int32] {
	s := newSorter[int32](keys)
	for _, key := range keyOf {
		s.count(key)
	}
	s.makeRoom()
	for number, key := range keyOf {
		s.place(key, int32(number))
	}
	return Groups[int32](s)
}

// Gather groups the pairs that each adds. It calls each twice.
func Gather(keys int, each func(add func(key, member int32))) Groups[int32] {
	s := newSorter[int32](keys)
	each(func(key, _ int32) { s.count(key) })
	s.makeRoom()
	each(func(key, member int32) { s.place(key, member) })
	return Groups[int32](s)
}

// sorter is a counting sort. The counts stand two places to the right, so that
// placing the members leaves each start where it belongs.
type sorter[T any] Groups[T]

func newSorter[T any](keys int) sorter[T] { return sorter[T]{Starts: make([]int32, keys+2)} }

func (s *sorter[T]) count(key int32) { s.Starts[key+2]++ }

func (s *sorter[T]) makeRoom() {
	for i := 2; i < len(s.Starts); i++ {
		s.Starts[i] += s.Starts[i-1]
	}
	s.Members = make([]T, s.Starts[len(s.Starts)-1])
}

func (s *sorter[T]) place(key int32, member T) {
	next := &s.Starts[key+1]
	s.Members[*next] = member
	*next++
}
