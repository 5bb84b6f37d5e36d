package dop

import (
	"context"
	"slices"

	"github.com/espalier-nlp/espalier/chart/tsg"
	"github.com/espalier-nlp/espalier/internal/fit"
	"github.com/espalier-nlp/espalier/model"
)

// dopStar weighs fragments by their use in the shortest derivations of each fold's
// trees from the other folds' fragments (Zollmann and Sima'an 2005, "A Consistent and
// Efficient Estimator for Data-Oriented Parsing"). The share of trees that have no
// derivation goes to single rules. A word is always at hand under its tag, as it is
// when parsing.
func (b *bank) dopStar(ctx context.Context, run model.Run) (*tsg.Grammar, error) {
	rules, err := b.list(ctx, limits{depth: 1})
	if err != nil {
		return nil, err
	}
	plain, used := rules.weights(model.RelativeFrequency), &rules.fragments
	for piece, count := range used.Counts {
		if b.Rules[used.Pieces[piece].Rule].Parent != tsg.Start {
			count = 0
		}
		used.Counts[piece] = count
	}

	const chunkTrees = 64
	index, underived, stage := b.indexByTop(), 0, run.Begin("deriving held-out trees", len(b.roots))
	err = fit.InOrder(ctx, run, (len(b.roots)+chunkTrees-1)/chunkTrees,
		func() *deriver { return &deriver{subtreeIndex: index, nodes: map[int32]*derived{}} },
		func(chunk int, d *deriver) {
			d.used.Reset()
			d.underived = 0
			for i := chunk * chunkTrees; i < min((chunk+1)*chunkTrees, len(b.roots)); i++ {
				d.derive(b.roots[i], i%folds)
			}
		},
		func(d *deriver) {
			used.Merge(b.Rules, &d.used, 0)
			underived += d.underived
			stage.Add(chunkTrees)
		})
	if err != nil {
		return nil, err
	}
	run.Note("%d of %d trees have a rule that the other folds lack", underived, len(b.roots))

	g := b.with(used.Pieces, used.Counts)
	g.Weights = shares(g, g.Counts)
	totals, smoothing := sumByRoot(g, g.Counts), float64(underived)/float64(len(b.roots))
	for piece := range g.Weights {
		g.Weights[piece] *= 1 - smoothing
	}
	for piece, weight := range plain {
		if totals[g.Root(int32(piece))] > 0 {
			weight *= smoothing
		}
		g.Weights[piece] += weight
	}
	return g, nil
}

// subtreeIndex files a bank's subtrees by the rule at their top.
type subtreeIndex struct {
	*bank
	byTop [][]filed
}

// filed is a subtree, with the top of each child and its place among those.
type filed struct {
	folds        uint32 // a bit for each that has it
	tops, places [2]int32
}

func (b *bank) indexByTop() *subtreeIndex {
	x, places := &subtreeIndex{b, make([][]filed, b.tops())}, make([]int32, len(b.Pieces))
	for subtree := range int32(len(b.Pieces)) {
		if b.Root(subtree) == tsg.Start {
			continue
		}
		var f filed
		if b.Rules[b.Pieces[subtree].Rule].Lexical() {
			f.folds = 1<<folds - 1
		}
		for side, child := range b.Parts(subtree) {
			f.tops[side], f.places[side] = b.top(child), places[child]
		}
		list := &x.byTop[b.top(subtree)]
		places[subtree], *list = int32(len(*list)), append(*list, f)
	}
	for i, root := range b.roots {
		b.eachNode(root, func(subtree int32) { x.byTop[b.top(subtree)][places[subtree]].folds |= 1 << (i % folds) })
	}
	return x
}

// deriver finds the shortest derivations of one tree at a time.
type deriver struct {
	*subtreeIndex
	used      tsg.Tally
	underived int

	otherFolds uint32
	nodes      map[int32]*derived // by subtree
	order      []*derived         // children first
	memory     []int32            // for rests
	stack      []option
}

// derived is what is known of a node of the held-out tree.
type derived struct {
	subtree, top int32
	children     []*derived
	// For each subtree with the same top, the fewest fragments that are still needed
	// after one that is cut from it.
	rests  []int32
	fewest int32

	options []option // the first fragments of its shortest derivations
	ways    float64  // how many derivations those are
	flow    float64  // the share of the whole tree's that have a site here
}

// option is a piece, with the number of shortest ways to fill its sites.
type option struct {
	piece int32
	ways  float64
}

const (
	underivable = 1 << 28
	mostTies    = 256 // among the fragments that one node can cut from one subtree
)

func (d *deriver) derive(root int32, fold int) {
	clear(d.nodes)
	d.otherFolds, d.order, d.memory = ^uint32(1<<fold), d.order[:0], d.memory[:0]
	whole := d.measure(root)
	if whole.fewest >= underivable {
		d.underived++
		return
	}
	d.findOptions(whole)
	whole.flow = 1
	for _, node := range slices.Backward(d.order) {
		for _, o := range node.options {
			share := node.flow * o.ways / node.ways
			d.used.Counts[o.piece] += share
			d.passDown(node, o.piece, share)
		}
	}
}

func (d *deriver) measure(subtree int32) *derived {
	if node := d.nodes[subtree]; node != nil {
		return node
	}
	node := &derived{subtree: subtree, top: d.top(subtree), fewest: underivable}
	for _, child := range d.Parts(subtree) {
		node.children = append(node.children, d.measure(child))
	}
	d.nodes[subtree], d.order = node, append(d.order, node)
	sources := d.byTop[node.top]
	d.memory = append(d.memory, make([]int32, len(sources))...)
	node.rests = d.memory[len(d.memory)-len(sources):]
	for side, child := range node.children {
		for i := range sources {
			node.rests[i] = min(node.rests[i]+child.cost(&sources[i], side), underivable)
		}
	}
	if d.IsFree(subtree) {
		for i, rest := range node.rests {
			if rest < node.fewest && sources[i].folds&d.otherFolds != 0 {
				node.fewest = min(node.fewest, rest+1)
			}
		}
	}
	return node
}

// cost is the fewest further fragments that a child needs under one cut from a source.
func (child *derived) cost(source *filed, side int) int32 {
	if source.tops[side] != child.top {
		return child.fewest
	}
	return min(child.fewest, child.rests[source.places[side]])
}

func (d *deriver) findOptions(node *derived) {
	if node.options != nil {
		return
	}
	sources := d.byTop[node.top]
	for i, rest := range node.rests {
		if rest+1 != node.fewest || sources[i].folds&d.otherFolds == 0 {
			continue
		}
		base := len(d.stack)
		d.pushCuts(node, &sources[i])
		for _, o := range d.stack[base:] {
			if !slices.ContainsFunc(node.options, func(known option) bool { return known.piece == o.piece }) {
				node.options, node.ways = append(node.options, o), node.ways+o.ways
			}
		}
		d.stack = d.stack[:base]
	}
}

// pushCuts stacks the best fragments for a node that can be cut from a source.
func (d *deriver) pushCuts(node *derived, source *filed) {
	whole := d.Pieces[node.subtree]
	var bounds [3]int
	for side := range whole.Children {
		if bounds[side] = len(d.stack); side >= len(node.children) {
			d.stack = append(d.stack, option{whole.Children[side], 1}) // a word, or nothing
			continue
		}
		child := node.children[side]
		cost := child.cost(source, side)
		if child.fewest == cost {
			d.findOptions(child)
			d.stack = append(d.stack, option{tsg.Site, child.ways})
		}
		if place := source.places[side]; source.tops[side] == child.top && child.rests[place] == cost {
			d.pushCuts(child, &d.byTop[child.top][place])
		}
	}
	bounds[2] = len(d.stack)
	for _, left := range d.stack[bounds[0]:bounds[1]] {
		for _, right := range d.stack[bounds[1]:bounds[2]] {
			if len(d.stack)-bounds[2] < mostTies {
				piece := d.used.Count(tsg.Piece{Rule: whole.Rule, Children: [2]int32{left.piece, right.piece}}, 0)
				d.stack = append(d.stack, option{piece, left.ways * right.ways})
			}
		}
	}
	d.stack = append(d.stack[:bounds[0]], d.stack[bounds[2]:]...)
}

// passDown gives a share to each node at which a piece has a site.
func (d *deriver) passDown(node *derived, piece int32, share float64) {
	for side, child := range node.children {
		if part := d.used.Pieces[piece].Children[side]; part == tsg.Site {
			child.flow += share
		} else {
			d.passDown(child, part, share)
		}
	}
}
