package ccm

import "math"

// The pseudocounts of every feature, as Klein and Manning set them. Most spans are
// distituents.
const asConstituent, asDistituent = 2, 8

// odds is how much likelier a feature is from a constituent than from a distituent, up
// to a factor that cancels: all trees of a sentence have as many of each.
func odds(constituents, total float32) float32 {
	return (constituents + asConstituent) / (max(total-constituents, 0) + asDistituent)
}

// objective is what EM raises, less the logarithms of the sentences' sums over trees of
// products of odds. It is the likelihood times the prior that smoothing stands for.
func (m *material) objective(counts []float32) (sum float64) {
	inner := 0.0 // constituents whose odds are in those sums
	for _, e := range m.examples {
		inner += float64(max(len(e.Tags)-2, 0))
	}
	for _, kind := range [2][2]int{{0, m.emptyYield()}, {m.emptyYield(), m.size()}} {
		// Each has its pseudocounts; the power is how often the objective has it.
		var constituents, distituents struct{ total, power float64 }
		for feature := kind[0]; feature < kind[1]; feature++ {
			total, certain := float64(m.totals[feature]), float64(m.certain[feature])
			if total == 0 {
				continue
			}
			c, d := float64(counts[feature])+asConstituent, max(total-float64(counts[feature]), 0)+asDistituent
			cPower, dPower := certain+asConstituent, total-certain+asDistituent
			sum += cPower*math.Log(c) + dPower*math.Log(d)
			constituents.total, constituents.power = constituents.total+c, constituents.power+cPower
			distituents.total, distituents.power = distituents.total+d, distituents.power+dPower
		}
		if constituents.total > 0 {
			sum -= (constituents.power+inner)*math.Log(constituents.total) + (distituents.power-inner)*math.Log(distituents.total)
		}
	}
	return sum
}
