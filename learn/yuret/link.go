package yuret

import "slices"

// link joins two words of a sentence, by their positions.
type link struct {
	left, right int
	attraction  float64
}

// linker finds a planar forest of strong links, greedily from left to right. It keeps
// its memory from one sentence to the next.
type linker struct {
	links      []link
	neighbours [][]link // of each word
}

// link considers each pair as its right word arrives. A pair is linked if it attracts
// more than the links that it crosses, and than the weakest of a cycle that it closes;
// it then replaces those.
func (l *linker) link(words int, attraction func(left, right int) float64) []link {
	l.links, l.neighbours = l.links[:0], slices.Grow(l.neighbours[:0], words)[:words]
	for word := range l.neighbours {
		l.neighbours[word] = l.neighbours[word][:0]
	}
	for right := range words {
		for left := right - 1; left >= 0; left-- {
			candidate := link{left, right, attraction(left, right)}
			if candidate.attraction <= 0 || slices.ContainsFunc(l.links, func(old link) bool {
				return old.crosses(candidate) && old.attraction >= candidate.attraction
			}) {
				continue
			}
			weakest, cycle := l.weakestBetween(right, right, candidate)
			if cycle && weakest.attraction >= candidate.attraction {
				continue
			}
			l.links = slices.DeleteFunc(l.links, func(old link) bool {
				lost := old.crosses(candidate) || cycle && old == weakest
				if lost {
					l.detach(old)
				}
				return lost
			})
			l.links = append(l.links, candidate)
			l.neighbours[left], l.neighbours[right] = append(l.neighbours[left], candidate), append(l.neighbours[right], candidate)
		}
	}
	return l.links
}

// crosses is for a later link, which ends no earlier.
func (l link) crosses(later link) bool {
	return l.left < later.left && later.left < l.right && l.right < later.right
}

func (l *linker) detach(old link) {
	for _, word := range [2]int{old.left, old.right} {
		l.neighbours[word] = slices.DeleteFunc(l.neighbours[word], func(other link) bool { return other == old })
	}
}

// weakestBetween finds the weakest link on the path from word to the candidate's left
// word, among the links that the candidate does not cross.
func (l *linker) weakestBetween(word, cameFrom int, candidate link) (weakest link, found bool) {
	for _, step := range l.neighbours[word] {
		next := step.left + step.right - word
		if next == cameFrom || step.crosses(candidate) {
			continue
		}
		if next == candidate.left {
			return step, true
		}
		if weakest, found = l.weakestBetween(next, word, candidate); found {
			if step.attraction < weakest.attraction {
				weakest = step
			}
			return weakest, true
		}
	}
	return link{}, false
}
