package eval

// uniformTrees counts projective dependency trees with one root, which gives a
// random baseline that needs no seed. Counts grow as (27/4)^words, and are kept
// divided by that. The zero value is ready for use.
type uniformTrees struct {
	halves []float64 // ways to hang k words on one side of a head: C(3k,k)/(2k+1)
	wholes []float64 // trees of k+1 words: C(3k+1,k)/(k+1)
}

const growthPerWord = 27.0 / 4

func (u *uniformTrees) extend(words int) {
	for k := float64(len(u.halves)); len(u.halves) < words; k++ {
		half := 1.0
		if k > 0 {
			half = u.halves[len(u.halves)-1] * 3 * (3*k - 1) * (3*k - 2) / (2 * k * (2*k + 1)) / growthPerWord
		}
		u.halves, u.wholes = append(u.halves, half), append(u.wholes, half*(3*k+1)/(k+1))
	}
}

// chance is the share of the trees over so many words that have an arc. Words
// count from 1, and head 0 is the root.
func (u *uniformTrees) chance(words, head, dependent int) float64 {
	u.extend(words)
	all := u.wholes[words-1]
	if head == 0 {
		return u.halves[dependent-1] * u.halves[words-dependent] / all
	}
	if dependent < head {
		head, dependent = words+1-head, words+1-dependent
	}
	// The words under the arc have as many arrangements as there are trees as
	// long as it is. Of those beyond it, the dependent takes the first few, and
	// the rest make a tree with the head and all that lies before it.
	beyond, outside := words-dependent, 0.0
	for taken := range beyond + 1 {
		outside += u.halves[taken] * u.wholes[head-1+beyond-taken]
	}
	return u.wholes[dependent-head-1] * outside / (all * growthPerWord)
}
