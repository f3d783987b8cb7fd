package mjcf

import "slices"

// surface is what a geom brings to its contacts.
type surface struct {
	contype, conaffinity int
	condim, priority     int
	friction             vec // in sliding, twisting and rolling
	margin, gap, solmix  float64
	Softness
}

func (s *surface) read(e *element) {
	e.integer("contype", &s.contype)
	e.integer("conaffinity", &s.conaffinity)
	readCondim(e, &s.condim)
	e.integer("priority", &s.priority)
	e.leading("friction", s.friction[:])
	e.number("margin", &s.margin)
	e.number("gap", &s.gap)
	e.amount("solmix", &s.solmix)
	s.Softness.read(e, "")
}

func readCondim(e *element, condim *int) {
	e.integer("condim", condim)
	if !slices.Contains([]int{1, 3, 4, 6}, *condim) {
		e.refuse("condim must be 1, 3, 4 or 6")
	}
}

func (p *Pair) read(e *element) {
	readCondim(e, &p.Condim)
	e.leading("friction", p.Friction[:])
	e.number("margin", &p.Margin)
	e.number("gap", &p.Gap)
	p.Softness.read(e, "")
	e.onlyZero("adhesion")
	e.ignore("solreffriction") // which only elliptic cones use
}

func (c *compiler) readContacts(e *element) {
	e.each("pair", func(e *element) {
		pair := c.ownClass(e).pair
		pair.read(e)
		c.name(e, "pair", 0)
		pair.check(e.Source)
		pair.Source = e.Source
		pair.Geoms = [2]int{c.reference(e, "geom1", "geom"), c.reference(e, "geom2", "geom")}
		if c.Geoms[pair.Geoms[0]].Body > c.Geoms[pair.Geoms[1]].Body {
			slices.Reverse(pair.Geoms[:])
		}
		c.addPair(pair)
	})
	e.each("exclude", func(e *element) {
		c.name(e, "exclude", 0)
		c.excluded[ordered(c.reference(e, "body1", "body"), c.reference(e, "body2", "body"))] = true
	})
}

func ordered(a, b int) [2]int { return [2]int{min(a, b), max(a, b)} }

// addPair adds a pair, unless its contacts could have no effect.
func (c *compiler) addPair(pair Pair) {
	first, second := &c.Geoms[pair.Geoms[0]], &c.Geoms[pair.Geoms[1]]
	if !c.constrains("contact") || c.bodies[first.Body].lastDof == c.bodies[second.Body].lastDof {
		return
	}
	for _, geom := range []*Geom{first, second} {
		if geom.Shape == Mesh {
			geom.refuse(`meshes that collide are not supported: give it contype="0" conaffinity="0" and no <pair>, and let a primitive collide`)
		}
	}
	pair.checkCount(len(c.Pairs), MaxPairs, "pairs of geoms that can touch")
	if slices.Index(shapes, string(first.Shape)) > slices.Index(shapes, string(second.Shape)) {
		slices.Reverse(pair.Geoms[:])
	}
	for i, friction := range pair.Friction {
		pair.Friction[i] = max(friction, 1e-5) // mjMINMU
	}
	c.Pairs = append(c.Pairs, pair)
}

// findPairs adds the pairs that pass MuJoCo's filters and are not explicit already.
func (c *compiler) findPairs() {
	explicit := map[[2]int]bool{}
	for _, pair := range c.Pairs {
		explicit[ordered(pair.Geoms[0], pair.Geoms[1])] = true
	}
	for i := range c.Geoms {
		for j := i + 1; j < len(c.Geoms); j++ {
			if !c.canTouch(i, j) || explicit[[2]int{i, j}] {
				continue
			}
			c.geoms[i].check(c.Geoms[i].Source)
			c.geoms[j].check(c.Geoms[j].Source)
			pair := mix(c.geoms[i].surface, c.geoms[j].surface)
			pair.Source, pair.Geoms = c.Geoms[j].Source, [2]int{i, j}
			c.addPair(pair)
		}
	}
}

func (c *compiler) canTouch(i, j int) bool {
	a, b := &c.geoms[i], &c.geoms[j]
	if a.contype&b.conaffinity == 0 && b.contype&a.conaffinity == 0 {
		return false
	}
	first, second := c.Geoms[i].Body, c.Geoms[j].Body
	if c.excluded[ordered(first, second)] {
		return false
	}
	return c.disabled["filterparent"] || !c.hangsFrom(first, second) && !c.hangsFrom(second, first)
}

// hangsFrom reports whether a body is the child of one other than the world, counting welded bodies as one.
func (c *compiler) hangsFrom(child, parent int) bool {
	above := c.bodies[c.Bodies[c.bodies[child].weld].Parent].weld
	return above != 0 && above == c.bodies[parent].weld
}

// mix returns the parameters of a contact between two surfaces.
func mix(a, b surface) Pair {
	pair := Pair{Margin: a.margin + b.margin, Gap: a.gap + b.gap}
	if a.priority > b.priority {
		b = a
	} else if b.priority > a.priority {
		a = b
	}
	pair.Condim = max(a.condim, b.condim)
	for i, kind := range [5]int{0, 0, 1, 2, 2} {
		pair.Friction[i] = max(a.friction[kind], b.friction[kind])
	}
	share := 0.5 // b's
	if total := a.solmix + b.solmix; total >= tiny {
		share = b.solmix / total
	}
	for i := range pair.Solimp {
		pair.Solimp[i] = a.Solimp[i] + mul(share, b.Solimp[i]-a.Solimp[i])
	}
	for i := range pair.Solref {
		pair.Solref[i] = a.Solref[i] + mul(share, b.Solref[i]-a.Solref[i])
		if a.Solref[0] <= 0 || b.Solref[0] <= 0 { // a stiffness and a damping, negated
			pair.Solref[i] = min(a.Solref[i], b.Solref[i])
		}
	}
	return pair
}
