package distributional

import (
	"math/rand/v2"

	"github.com/espalier-nlp/espalier/learn/internal/mdl"
)

// filter is Clark's test of a cluster. Across a phrase, the symbols on either side
// depend on each other more than symbols so far apart usually do. Across other
// sequences, which cluster just as well, they depend less.
type filter struct {
	stream
	bar    float64 // the share of the usual dependence to exceed
	random *rand.Rand
	usual  map[int]float64 // dependence across any sequence of a length
}

func (f *filter) passes(cluster []sequence) bool {
	const rounding = 1e-9
	var sample []setting
	expected := 0.0
	for _, q := range cluster {
		expected += float64(len(q.places)) * f.usualAcross(len(q.symbols))
		for _, place := range q.places {
			sample = append(sample, f.settingOf(place, len(q.symbols)))
		}
	}
	return f.dependence(sample) > max(f.bar*expected/float64(len(sample)), rounding)
}

func (f *filter) usualAcross(length int) float64 {
	if _, known := f.usual[length]; !known {
		sample, run := make([]setting, 0, len(f.symbols)), 0
		for i, symbol := range f.symbols {
			if run++; symbol == edge {
				run = 0
			}
			if run >= length {
				sample = append(sample, f.settingOf(int32(i+1-length), length))
			}
		}
		f.usual[length] = f.dependence(sample)
	}
	return f.usual[length]
}

// dependence is the mutual information of a sample's two sides, less that which
// remains when one side is shuffled: the part that comes from sparse counts alone.
// It spoils the sample.
func (f *filter) dependence(sample []setting) float64 {
	observed := mutualInformation(sample)
	f.random.Shuffle(len(sample), func(i, j int) {
		differ := (sample[i] ^ sample[j]) & 0xff
		sample[i], sample[j] = sample[i]^differ, sample[j]^differ
	})
	return observed - mutualInformation(sample)
}

// mutualInformation is in bits.
func mutualInformation(sample []setting) float64 {
	var left, right [256]int32
	both := make([]int32, settings)
	for _, at := range sample {
		both[at]++
		left[at>>8]++
		right[at&0xff]++
	}
	bits := mdl.Spread(len(sample))
	for side, count := range left {
		bits -= mdl.Spread(int(count)) + mdl.Spread(int(right[side]))
		if count > 0 {
			for _, pairs := range both[side<<8:][:len(right)] {
				bits += mdl.Spread(int(pairs))
			}
		}
	}
	return bits / float64(len(sample))
}
