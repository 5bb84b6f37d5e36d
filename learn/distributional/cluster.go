package distributional

import "slices"

// leastOverlap is the share of their settings that sequences of one cluster have in
// common: Σ min(p, q), which is 1 less half the L1 distance.
const leastOverlap = 0.5

// cluster takes sequences commonest first. Each joins the nearest earlier one that
// founded a cluster, or if none is near, founds its own. Unlike k-means this needs
// no number of clusters, and centres stay the best attested of their kind.
func (s stream) cluster(sequences []sequence) (clusters [][]sequence) {
	type share struct {
		cluster int32
		share   float32
	}
	founders, counts := make([][]share, settings), make([]int32, settings)
	var met []setting
	var overlaps []float32
	for _, q := range sequences {
		met = met[:0]
		for _, place := range q.places {
			at := s.settingOf(place, len(q.symbols))
			if counts[at]++; counts[at] == 1 {
				met = append(met, at)
			}
		}
		each := 1 / float32(len(q.places))
		overlaps = append(overlaps[:0], make([]float32, len(clusters))...)
		for _, at := range met {
			for _, other := range founders[at] {
				overlaps[other.cluster] += min(other.share, float32(counts[at])*each)
			}
		}
		// The last place stands for a new cluster.
		overlaps = append(overlaps, leastOverlap)
		nearest := slices.Index(overlaps, slices.Max(overlaps))
		founds := nearest == len(clusters)
		if founds {
			clusters = append(clusters, nil)
		}
		clusters[nearest] = append(clusters[nearest], q)
		for _, at := range met {
			if founds {
				founders[at] = append(founders[at], share{int32(nearest), float32(counts[at]) * each})
			}
			counts[at] = 0
		}
	}
	return clusters
}
