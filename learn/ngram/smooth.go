package ngram

// count is a count that may be uncertain.
type count struct {
	mean    float64
	atLeast [5]float32 // the chance that it is 1 or more, 2 or more, and so on
}

// add counts the whole part of weight for certain, and its fraction as a chance.
func (c *count) add(weight float32) {
	c.mean += float64(weight)
	if weight == 1 {
		p := &c.atLeast
		p[0], p[1], p[2], p[3], p[4] = 1, p[0], p[1], p[2], p[3]
		return
	}
	for ; weight > 0 && c.atLeast[4] < 1; weight-- {
		chance, p := min(weight, 1), &c.atLeast
		for r := 4; r > 0; r-- {
			p[r] = chance*p[r-1] + (1-chance)*p[r]
		}
		p[0] = chance + (1-chance)*p[0]
	}
}

// exactly is the chance that the count is r, from 1 to 4.
func (c *count) exactly(r int) float64 { return float64(c.atLeast[r-1] - c.atLeast[r]) }

// smooth shares out the counts of the n-grams, and leaves what it discounts to
// their histories' backoffs.
func smooth(histories, ngrams *level, counts []count) {
	d := discountsFor(counts)
	ngrams.discounts, ngrams.shares = d, make([]float32, len(counts))
	histories.backoffs = make([]float32, len(histories.first)-1)
	for history := range histories.backoffs {
		first, end := histories.first[history], histories.first[history+1]
		var total, taken float64
		for i := first; i < end; i++ {
			total += counts[i].mean
		}
		if total == 0 {
			histories.backoffs[history] = 1
			continue
		}
		for i := first; i < end; i++ {
			c := &counts[i]
			discount := d[0]*c.exactly(1) + d[1]*c.exactly(2) + d[2]*float64(c.atLeast[2])
			ngrams.shares[i] = float32(max(c.mean-discount, 0) / total)
			taken += discount
		}
		histories.backoffs[history] = float32(taken / total)
	}
}

// discountsFor is Chen and Goodman's estimate. Where a text is too small or too
// regular for it, half of each count up to 3 is discounted.
func discountsFor(counts []count) (discounts [3]float64) {
	var ngrams [5]float64 // with each count
	for i := range counts {
		for r := 1; r <= 4; r++ {
			ngrams[r] += counts[i].exactly(r)
		}
	}
	y := ngrams[1] / (ngrams[1] + 2*ngrams[2])
	for r := 1; r <= 3; r++ {
		discount := float64(r) - float64(r+1)*y*ngrams[r+1]/ngrams[r]
		if !(0 < discount && discount < float64(r)) {
			return [3]float64{0.5, 1, 1.5}
		}
		discounts[r-1] = discount
	}
	return discounts
}
