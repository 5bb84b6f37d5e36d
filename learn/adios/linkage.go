package adios

import (
	"math"
	"slices"
)

// Cluster is one of the things compared, or the join of two clusters.
type Cluster struct {
	Item   int     // its number, if it has no Parts
	Height float64 // the mean distance between the things in the two Parts
	Parts  []*Cluster
}

// Distances gives the distance between each two spectra.
func Distances(spectra []Spectrum) [][]float64 {
	distances := make([][]float64, len(spectra))
	for i, spectrum := range spectra {
		distances[i] = make([]float64, len(spectra))
		for j, other := range spectra[:i] {
			distances[i][j] = spectrum.Distance(other)
			distances[j][i] = distances[i][j]
		}
	}
	return distances
}

// Link clusters one thing or more by average linkage, given their distances. It
// follows a chain of nearest neighbours until two are each other's (Müllner 2011,
// "Modern hierarchical, agglomerative clustering algorithms").
func Link(distances [][]float64) *Cluster {
	n := len(distances)
	clusters, sizes, apart := make([]*Cluster, n), make([]float64, n), make([][]float64, n)
	for i := range n {
		clusters[i], sizes[i], apart[i] = &Cluster{Item: i}, 1, slices.Clone(distances[i])
	}
	// A join takes the lower of the two numbers, so cluster 0 lasts.
	for chain := []int{0}; sizes[0] < float64(n); {
		tip, previous, least := chain[len(chain)-1], -1, math.Inf(1)
		if len(chain) > 1 {
			previous = chain[len(chain)-2]
			least = apart[tip][previous]
		}
		nearest := previous
		for other, distance := range apart[tip] {
			if other != tip && clusters[other] != nil && (distance < least || nearest < 0) {
				nearest, least = other, distance
			}
		}
		if nearest != previous {
			chain = append(chain, nearest)
			continue
		}
		a, b := min(tip, previous), max(tip, previous)
		for other := range n {
			apart[a][other] = (sizes[a]*apart[a][other] + sizes[b]*apart[b][other]) / (sizes[a] + sizes[b])
			apart[other][a] = apart[a][other]
		}
		clusters[a], clusters[b] = &Cluster{Height: least, Parts: []*Cluster{clusters[a], clusters[b]}}, nil
		sizes[a] += sizes[b]
		if chain = chain[:len(chain)-2]; len(chain) == 0 {
			chain = append(chain, 0)
		}
	}
	return clusters[0]
}
