package grammar

import (
	"fmt"
	"math"
	"slices"
)

// Closure multiplies by I + M + M² + …, the inverse of I - M, for a sparse
// matrix M without negative entries. It is safe for concurrent use.
type Closure struct{ blocks []block }

// block is a strongly connected component with edges.
type block struct {
	members []int32
	leaving []Edge // to earlier components

	// A small cycle has its inverse, row by row. A large one keeps its edges,
	// between places in members, sorted by From.
	inverse []float64
	inner   []Edge
}

// largestInverted is where cubic time and square memory stop being trifles.
const largestInverted = 256

// DivergenceError says that the weights of the paths round a cycle have no
// finite sum.
type DivergenceError struct{ Cycle []int32 }

func (e *DivergenceError) Error() string {
	return fmt.Sprintf("the paths round a cycle of %d nodes have no finite sum", len(e.Cycle))
}

// NewClosure prepares the closure of a matrix with so many rows. An error is a
// *DivergenceError.
func NewClosure(nodes int, edges []Edge) (*Closure, error) {
	if isZero := func(edge Edge) bool { return edge.Weight == 0 }; slices.ContainsFunc(edges, isZero) {
		edges = slices.DeleteFunc(slices.Clone(edges), isZero)
	}
	byFrom := edgesByFrom(nodes, edges)
	closure := &Closure{}
	component, position := make([]int, nodes), make([]int32, nodes)
	for number, members := range Components(nodes, edges) {
		for i, member := range members {
			component[member], position[member] = number, int32(i)
		}
		b := block{members: members}
		for _, member := range members {
			for _, i := range byFrom.Of(member) {
				if edge := edges[i]; component[edge.To] == number {
					b.inner = append(b.inner, Edge{position[edge.From], position[edge.To], edge.Weight})
				} else {
					b.leaving = append(b.leaving, edge)
				}
			}
		}
		if len(b.inner) > 0 && !b.prepare() {
			return nil, &DivergenceError{Cycle: members}
		}
		if len(b.inner) > 0 || len(b.leaving) > 0 || b.inverse != nil {
			closure.blocks = append(closure.blocks, b)
		}
	}
	return closure, nil
}

// Solve replaces x, which has no negative entry, by the y with y = x + My.
func (c *Closure) Solve(x []float64) {
	var local []float64
	for i := range c.blocks {
		b := &c.blocks[i]
		for _, edge := range b.leaving {
			x[edge.From] += edge.Weight * x[edge.To]
		}
		local = b.solve(x, local, false)
	}
}

// SolveTransposed replaces x, which has no negative entry, by the y with
// y = x + M'y.
func (c *Closure) SolveTransposed(x []float64) {
	var local []float64
	for i := range slices.Backward(c.blocks) {
		b := &c.blocks[i]
		local = b.solve(x, local, true)
		for _, edge := range b.leaving {
			x[edge.To] += edge.Weight * x[edge.From]
		}
	}
}

// solve applies the block's own closure. It returns its buffer for reuse.
func (b *block) solve(x, local []float64, transposed bool) []float64 {
	if b.inverse == nil && b.inner == nil {
		return local
	}
	local = local[:0]
	for _, member := range b.members {
		local = append(local, x[member])
	}
	if b.inverse == nil {
		sumPaths(b.inner, local, transposed) // prepare has seen it converge
		for i, member := range b.members {
			x[member] = local[i]
		}
		return local
	}
	rowStep, columnStep := len(local), 1
	if transposed {
		rowStep, columnStep = 1, len(local)
	}
	for row, member := range b.members {
		sum := 0.0
		for column, value := range local {
			sum += b.inverse[row*rowStep+column*columnStep] * value
		}
		x[member] = sum
	}
	return local
}

// A cycle that loses less weight than this cannot be told from one that loses
// none.
const leastLoss = 1e-13

// prepare reports whether the block's closure is finite.
func (b *block) prepare() bool {
	size := len(b.members)
	if size > largestInverted {
		return sumPaths(b.inner, slices.Repeat([]float64{1}, size), false)
	}
	// Kleene's algorithm subtracts only to find each loop's loss, so even tiny
	// entries keep their precision.
	paths := make([]float64, size*size)
	for _, edge := range b.inner {
		paths[int(edge.From)*size+int(edge.To)] += edge.Weight
	}
	through := make([]float64, size)
	for via := range size {
		loss := 1 - paths[via*size+via]
		if !(loss > leastLoss) {
			return false
		}
		copy(through, paths[via*size:])
		for row := range slices.Chunk(paths, size) {
			if arriving := row[via] / loss; arriving > 0 {
				for to, onward := range through {
					row[to] += arriving * onward
				}
			}
		}
	}
	for i := range size {
		paths[i*size+i]++
	}
	b.inverse, b.inner = paths, nil
	return true
}

// sumPaths replaces x by its closure under edges, which are sorted by From, and
// reports whether that is finite.
//
// Each Gauss-Seidel sweep adds a term that is a fixed non-negative matrix times
// the last one. So the least and greatest growth of a term's entries bound the
// rest of the series (Collatz and Wielandt), and it can be summed as a geometric
// one long before its terms are small.
func sumPaths(edges []Edge, x []float64, transposed bool) bool {
	const (
		precision  = 1e-14
		mostSweeps = 100_000
	)
	term, last := slices.Clone(x), make([]float64, len(x))
	clear(x)
	for sweep := range mostSweeps {
		advance(edges, term, last, transposed)
		least, greatest, share := math.Inf(1), 0.0, 0.0
		for i, value := range term {
			x[i] += value
			if value > 0 || last[i] > 0 {
				growth := value / last[i]
				least, greatest, share = min(least, growth), max(greatest, growth), max(share, value/x[i])
			}
		}
		switch {
		case share == 0:
			return true
		case sweep > 0 && least > 1-leastLoss || math.IsNaN(share):
			return false
		case greatest < 1 && (share*(greatest/(1-greatest)-least/(1-least)) < precision || greatest-least < precision):
			growth := (least + greatest) / 2
			for i, value := range term {
				x[i] += value * growth / (1 - growth)
			}
			return true
		case share < precision*precision:
			return true // the growth of a periodic matrix never settles
		}
		term, last = last, term
		clear(term)
	}
	return false
}

// advance makes one sweep: edges that point back in it carry the new term, and
// the others the last one.
func advance(edges []Edge, term, last []float64, transposed bool) {
	if !transposed {
		for _, edge := range edges {
			if edge.To < edge.From {
				term[edge.From] += edge.Weight * term[edge.To]
			} else {
				term[edge.From] += edge.Weight * last[edge.To]
			}
		}
		return
	}
	for _, edge := range edges {
		if edge.To >= edge.From {
			term[edge.To] += edge.Weight * last[edge.From]
		}
	}
	for _, edge := range slices.Backward(edges) {
		if edge.To < edge.From {
			term[edge.To] += edge.Weight * term[edge.From]
		}
	}
}
