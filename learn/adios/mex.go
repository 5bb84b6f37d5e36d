package adios

import (
	"math"
	"slices"
)

// reach is the longest sequence that is counted, which keeps the cost of a very
// repetitive text linear. Longer patterns are built from shorter ones.
const reach = 24

// mex is motif extraction: it finds the spans of a search path at both of whose ends
// the probability of going on drops by more than chance would have it.
type mex struct {
	index    *index
	drop     float64
	logLevel float64

	// All three are by first slot, then by length less one.
	counts      [][reach]int32
	right, left [][reach]float64 // the least log chance of the drop at that end, over all anchors
	repeated    []int            // by first slot, the length of the longest span that occurs twice

	found, spare []interval
}

// motif is the slots from first to last of a search path.
type motif struct {
	first, last int
	logChance   float64 // of the weaker drop
}

var noMotif = motif{logChance: math.Inf(1)}

// leads reports whether m is the more significant, or else the longer.
func (m motif) leads(other motif) bool {
	return m.logChance < other.logChance || m.logChance == other.logChance && m.last-m.first > other.last-other.first
}

// read prepares the tables for a path, which must occur in the text. Its first and
// last slots are only context.
func (m *mex) read(path []slot) {
	n := len(path)
	m.counts, m.repeated = slices.Grow(m.counts[:0], n)[:n], slices.Grow(m.repeated[:0], n)[:n]
	m.right, m.left = slices.Grow(m.right[:0], n)[:n], slices.Grow(m.left[:0], n)[:n]
	for first := range path {
		m.repeated[first] = 0
		for depth, s := range path[first:min(first+reach, n)] {
			m.spare, m.counts[first][depth] = m.index.narrow(m.spare[:0], m.found, depth, s)
			if m.found, m.spare = m.spare, m.found; m.counts[first][depth] < 2 {
				break
			}
			m.repeated[first]++
		}
	}
	for first := range path {
		for last := first + 1; last < m.end(first); last++ {
			chance := m.logChance(m.count(first, last-1), m.count(first, last), m.count(first, last+1))
			if first > 0 && last < m.end(first-1) {
				chance = min(chance, m.right[first-1][last-first+1])
			}
			m.right[first][last-first] = chance
		}
	}
	for first := 1; first < n; first++ {
		chance := 0.0
		for last := first + min(m.repeated[first], reach-1) - 1; last > first; last-- {
			chance = min(chance, m.logChance(m.count(first+1, last), m.count(first, last), m.count(first-1, last)))
			m.left[first][last-first] = chance
		}
	}
}

// end is past the last slot of any span from first that repeats and has a slot after it.
func (m *mex) end(first int) int {
	return min(first+min(m.repeated[first], reach-1), len(m.repeated)-1)
}

func (m *mex) count(first, last int) int32 {
	if last-first >= m.repeated[first] {
		return 1
	}
	return m.counts[first][last-first]
}

// logChance judges three counts, each of a sequence one slot longer than the last.
// It is 0 unless the second step is a drop from the first.
func (m *mex) logChance(before, here, after int32) float64 {
	bound := m.drop * float64(here) / float64(before)
	if float64(after) >= bound*float64(here) {
		return 0
	}
	return logBinomialCDF(float64(after), float64(here), bound)
}

// span judges the slots from first to last. They are noMotif unless significant.
func (m *mex) span(first, last int) motif {
	if last < m.end(first) {
		if chance := max(m.left[first][last-first], m.right[first][last-first]); chance < m.logLevel {
			return motif{first, last, chance}
		}
	}
	return noMotif
}

// leading is the best significant span that starts by slot latest and ends at slot
// earliest or later.
func (m *mex) leading(latest, earliest int) motif {
	best := noMotif
	for first := 1; first <= latest; first++ {
		for last := max(first+1, earliest); last < m.end(first); last++ {
			if found := m.span(first, last); found.leads(best) {
				best = found
			}
		}
	}
	return best
}

// logBinomialCDF is the log probability of at most k successes in n trials, for k
// below the mean, where the terms only fall.
func logBinomialCDF(k, n, p float64) float64 {
	if p >= 1 {
		return -math.MaxFloat64
	}
	sum, odds := 1.0, (1-p)/p
	for i, term := k, 1.0; i > 0 && term > 1e-10; i-- {
		term *= i / (n - i + 1) * odds
		sum += term
	}
	return logFactorial(n) - logFactorial(k) - logFactorial(n-k) + k*math.Log(p) + (n-k)*math.Log(1-p) + math.Log(sum)
}

var smallLogFactorials = func() (table [1024]float64) {
	for n := range table {
		table[n], _ = math.Lgamma(float64(n + 1))
	}
	return table
}()

func logFactorial(n float64) float64 {
	if int(n) < len(smallLogFactorials) {
		return smallLogFactorials[int(n)]
	}
	value, _ := math.Lgamma(n + 1)
	return value
}
