package analysis

// A graph is directed. It has the successors of each node.
type graph [][]int

func (g graph) add(from, to int) { g[from] = append(g[from], to) }

// components numbers the strongly connected components, so an edge is on a cycle if its ends have one number.
// It is Kosaraju's algorithm, without recursion since a path may be as long as the file.
func (g graph) components() []int {
	var finished []int
	next := make([]int, len(g)) // one more than the successors that have been visited
	for root := range g {
		if next[root] > 0 {
			continue
		}
		next[root] = 1
		for path := []int{root}; len(path) > 0; {
			node := path[len(path)-1]
			if next[node] > len(g[node]) {
				finished, path = append(finished, node), path[:len(path)-1]
				continue
			}
			to := g[node][next[node]-1]
			next[node]++
			if next[to] == 0 {
				next[to], path = 1, append(path, to)
			}
		}
	}
	reversed := make(graph, len(g))
	for from, successors := range g {
		for _, to := range successors {
			reversed.add(to, from)
		}
	}
	component := make([]int, len(g))
	for i := len(finished) - 1; i >= 0; i-- {
		reversed.mark(component, i+1, finished[i])
	}
	return component
}

// mark gives a mark to all that has none and can be reached from the nodes without passing one.
func (g graph) mark(marks []int, mark int, nodes ...int) {
	for len(nodes) > 0 {
		node := nodes[len(nodes)-1]
		if nodes = nodes[:len(nodes)-1]; marks[node] == 0 {
			marks[node] = mark
			nodes = append(nodes, g[node]...)
		}
	}
}
