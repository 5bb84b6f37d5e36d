package grammar

import "github.com/espalier-nlp/espalier/internal/lists"

// Edge is an entry of a sparse square matrix: Weight at row From, column To.
// Edges between the same nodes add up.
type Edge struct {
	From, To int32
	Weight   float64
}

func edgesByFrom(nodes int, edges []Edge) lists.Groups[int32] {
	return lists.Gather(nodes, func(add func(key, member int32)) {
		for i, edge := range edges {
			add(edge.From, int32(i))
		}
	})
}

// Components divides the nodes of a graph, numbered from 0, into strongly
// connected components. No edge leads to a later component.
func Components(nodes int, edges []Edge) [][]int32 {
	return components(nodes, lists.Gather(nodes, func(add func(key, member int32)) {
		for _, edge := range edges {
			add(edge.From, edge.To)
		}
	}))
}

// components is Tarjan's algorithm with an explicit stack, since a chain of
// categories can be a million long. Members come in the order that the search
// left them, which puts most nodes after those they lead to.
func components(nodes int, successors lists.Groups[int32]) [][]int32 {
	const closed = -1
	type visit struct{ node, next int32 }
	var (
		result  [][]int32
		path    []visit
		left    []int32 // nodes that the search has left, in no component yet
		members = make([]int32, 0, nodes)
		order   = make([]int32, nodes) // when each was entered, from 1
		lowest  = make([]int32, nodes)
		entered int32
	)
	enter := func(node int32) {
		entered++
		order[node], lowest[node] = entered, entered
		path = append(path, visit{node: node})
	}
	for root := range int32(nodes) {
		if order[root] == 0 {
			enter(root)
		}
		for len(path) > 0 {
			top := &path[len(path)-1]
			node := top.node
			if targets := successors.Of(node); int(top.next) < len(targets) {
				if target := targets[top.next]; order[target] == 0 {
					enter(target)
				} else {
					if top.next++; order[target] != closed {
						lowest[node] = min(lowest[node], lowest[target])
					}
				}
				continue
			}
			path, left = path[:len(path)-1], append(left, node)
			if lowest[node] < order[node] {
				continue
			}
			first := len(left) - 1
			for first > 0 && order[left[first-1]] > order[node] {
				first--
			}
			start := len(members)
			members, left = append(members, left[first:]...), left[:first]
			result = append(result, members[start:len(members):len(members)])
			for _, member := range members[start:] {
				order[member] = closed
			}
		}
	}
	return result
}
