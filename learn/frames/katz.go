package frames

// treebankEstimator gives a word's relative frequencies, and an unseen word those
// of all words.
func treebankEstimator(t tally) estimator {
	frequencies := func(some tally) distribution {
		shares, total := map[string]float64{}, some.total()
		for _, o := range some {
			shares[o.frame] += o.count / total
		}
		return func(frame string) float64 { return shares[frame] }
	}
	general := frequencies(t)
	return func(word string) distribution {
		if own := t.of(word); len(own) > 0 {
			return frequencies(own)
		}
		return general
	}
}

// katzLimit is the greatest count that is discounted.
const katzLimit = 5

// katzDiscounts are the shares of each count that Katz (1987) keeps. Where a
// small sample puts one outside (0, 1], half an occurrence is taken off.
func katzDiscounts(t tally) (kept [katzLimit + 1]float64) {
	var types [katzLimit + 2]float64
	for _, o := range t {
		if o.count < float64(len(types)) {
			types[int(o.count)]++
		}
	}
	excess := (katzLimit + 1) * types[katzLimit+1] / types[1]
	kept[0] = 1
	for count := 1; count <= katzLimit; count++ {
		turing := float64(count+1) * types[count+1] / (float64(count) * types[count])
		if kept[count] = (turing - excess) / (1 - excess); !(0 < kept[count] && kept[count] <= 1) {
			kept[count] = 1 - 0.5/float64(count)
		}
	}
	return kept
}

// katzEstimator discounts a word's frames, and shares what that frees among the
// others in proportion to the backoff.
func katzEstimator(t tally, backoff estimator) estimator {
	const least = 1e-9
	discounts := katzDiscounts(t)
	return func(word string) distribution {
		own, fallback := t.of(word), backoff(word)
		kept, total, freed, unseen := map[string]float64{}, own.total(), 0.0, 1.0
		for _, o := range own {
			if kept[o.frame] = o.count; o.count <= katzLimit {
				kept[o.frame] *= discounts[int(o.count)]
			}
			freed, unseen = freed+o.count-kept[o.frame], unseen-fallback(o.frame)
		}
		if freed < least {
			freed, total = 1, total+1
		}
		return func(frame string) float64 {
			if count, seen := kept[frame]; seen {
				return count / total
			}
			return freed / total * fallback(frame) / max(unseen, least)
		}
	}
}
