package render

// Shapes are cut to their panel here, and not by a clipping path, which some converters of SVG lose.

// An edge is one side of a box. It gives how far within that side a point lies.
type edge func(point) float64

func (b box) edges() []edge {
	return []edge{
		func(p point) float64 { return p.x - b.left + 1e-6 },
		func(p point) float64 { return b.right - p.x + 1e-6 },
		func(p point) float64 { return p.y - b.top + 1e-6 },
		func(p point) float64 { return b.bottom - p.y + 1e-6 },
	}
}

// crossing returns where the way from p to q passes the edge, if it does.
func (within edge) crossing(p, q point) (point, bool) {
	from, to := within(p), within(q)
	if from >= 0 == (to >= 0) {
		return point{}, false
	}
	return between(p, q, from/(from-to)), true
}

func between(p, q point, share float64) point {
	return point{p.x + float64(share*(q.x-p.x)), p.y + float64(share*(q.y-p.y))}
}

// clipPaths returns the parts of the paths that lie in the box.
func (b box) clipPaths(paths [][]point) [][]point {
	for _, within := range b.edges() {
		var parts [][]point
		for _, path := range paths {
			var part []point
			for i, p := range path {
				if at, crossed := within.crossing(path[max(i-1, 0)], p); crossed {
					part = append(part, at)
				}
				if within(p) >= 0 {
					part = append(part, p)
				} else if part != nil {
					parts = append(parts, part)
					part = nil
				}
			}
			if part != nil {
				parts = append(parts, part)
			}
		}
		paths = parts
	}
	return paths
}

// clipOutline returns the part of a polygon that lies in the box, by Sutherland and Hodgman's method.
func (b box) clipOutline(outline []point) []point {
	for _, within := range b.edges() {
		var kept []point
		for i, p := range outline {
			if at, crossed := within.crossing(outline[(i+len(outline)-1)%len(outline)], p); crossed {
				kept = append(kept, at)
			}
			if within(p) >= 0 {
				kept = append(kept, p)
			}
		}
		outline = kept
	}
	return outline
}
