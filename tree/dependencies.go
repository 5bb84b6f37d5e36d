package tree

import "slices"

// Dependencies is a dependency tree over the words of a sentence. Arcs may
// cross, and several words may be roots.
type Dependencies struct {
	Heads     []int    // for each word, its head's number from 1, or 0 for a root
	Relations []string // for each word, its relation to its head; or nil
}

// Fits reports whether d gives each of so many words a way to a root.
func (d *Dependencies) Fits(words int) bool {
	return len(d.Heads) == words && (d.Relations == nil || len(d.Relations) == words) &&
		!slices.ContainsFunc(d.Heads, func(head int) bool { return head < 0 || head > words }) && d.Cycle() == nil
}

// Cycle returns the numbers, from 1, of words that are their own ancestors, or
// nil if every word leads to a root. Heads must be in range.
func (d *Dependencies) Cycle() []int {
	reachedFrom := make([]int, len(d.Heads)+1)
	for start := 1; start <= len(d.Heads); start++ {
		word := start
		for word != 0 && reachedFrom[word] == 0 {
			reachedFrom[word] = start
			word = d.Heads[word-1]
		}
		if reachedFrom[word] != start {
			continue
		}
		cycle := []int{word}
		for next := d.Heads[word-1]; next != word; next = d.Heads[next-1] {
			cycle = append(cycle, next)
		}
		return cycle
	}
	return nil
}

// Keep returns the tree over the words marked in keep. A word whose head is
// removed hangs from its nearest ancestor that is kept. d must have no cycle.
func (d *Dependencies) Keep(keep []bool) *Dependencies {
	const unknown = -1
	// For each word, the new number of itself or its nearest kept ancestor.
	standIn := make([]int, len(d.Heads)+1)
	count := 0
	for i, kept := range keep {
		standIn[i+1] = unknown
		if kept {
			count++
			standIn[i+1] = count
		}
	}
	result := &Dependencies{}
	for i, head := range d.Heads {
		if !keep[i] {
			continue
		}
		ancestor := head
		for standIn[ancestor] == unknown {
			ancestor = d.Heads[ancestor-1]
		}
		for word := head; word != ancestor; word = d.Heads[word-1] {
			standIn[word] = standIn[ancestor]
		}
		result.Heads = append(result.Heads, standIn[ancestor])
		if d.Relations != nil {
			result.Relations = append(result.Relations, d.Relations[i])
		}
	}
	return result
}
