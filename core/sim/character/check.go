package character

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"
)

const (
	maxBodies = 64
	maxShapes = 16 // of a body
	maxPairs  = 64
)

func (c *Character) check() error {
	w := c.World
	switch {
	case c.Version > version:
		return newerError(float64(c.Version))
	case len(c.Bodies) < 2 || len(c.Bodies) > maxBodies:
		return fmt.Errorf("a character has from 2 to %d bodies, not %d", maxBodies, len(c.Bodies))
	case len(c.Joints) != len(c.Bodies)-1:
		return fmt.Errorf("%d bodies need %d joints, not %d", len(c.Bodies), len(c.Bodies)-1, len(c.Joints))
	case w.Step < 1e-4 || w.Step > 1 || w.Substeps < 2 || w.Substeps > 256 || w.Substeps%2 != 0:
		return errors.New("world.control_dt must be from 0.0001 to 1, and world.substeps an even number from 2 to 256")
	case w.Friction < 0 || w.LinearDamping > 0 || w.AngularDamping > 0 || min(w.JointScale, w.LimitScale, w.ContactScale, w.ActionScale) <= 0:
		return errors.New("world.friction must not be negative, the dampings not positive, and the scales must be positive")
	case w.Upright[0] >= w.Upright[1]:
		return errors.New("world.upright_heights needs the lower height first")
	case w.Elasticity != 0:
		return errors.New("world.elasticity must be 0: contacts do not bounce")
	case len(c.Collisions.BodyPairs) > maxPairs:
		return fmt.Errorf("at most %d pairs of bodies may collide", maxPairs)
	}
	for i, b := range c.Bodies {
		if err := b.check(); err != nil {
			return fmt.Errorf("body %d (%q) %w", i, b.Name, err)
		}
	}
	placed, driven := map[int]bool{0: true}, map[int]bool{}
	for i, j := range c.Joints {
		if err := c.checkJoint(j, placed, driven); err != nil {
			return fmt.Errorf("joint %d (%q) %w", i, j.Name, err)
		}
	}
	for _, pair := range c.Collisions.BodyPairs {
		if !placed[pair[0]] || !placed[pair[1]] || pair[0] == pair[1] || c.Bodies[pair[0]].FirstCapsule() == nil || c.Bodies[pair[1]].FirstCapsule() == nil {
			return fmt.Errorf("the colliding pair %v must be two bodies that each have a capsule", pair)
		}
	}
	return nil
}

// FirstCapsule is the shape by which the body collides with others, or nil.
func (b Body) FirstCapsule() *Shape {
	if i := slices.IndexFunc(b.Shapes, func(s Shape) bool { return s.Kind == Capsule }); i >= 0 {
		return &b.Shapes[i]
	}
	return nil
}

func (b Body) check() error {
	switch inertia := b.Inertia[0]; {
	case b.Mass <= 0:
		return errors.New("needs a positive mass")
	case inertia <= 0 || b.Inertia != [3]float64{inertia, inertia, inertia}:
		return errors.New("needs one positive inertia about all three axes")
	case len(b.Shapes) > maxShapes:
		return fmt.Errorf("has more than %d shapes", maxShapes)
	}
	for _, s := range b.Shapes {
		switch {
		case s.Kind != Sphere && s.Kind != Capsule && s.Kind != Box:
			return fmt.Errorf("has a shape of the kind %q; the kinds are sphere, capsule and box", s.Kind)
		case s.Kind == Box && slices.Min(s.HalfSize[:]) <= 0, s.Kind != Box && s.Radius <= 0, s.Kind == Capsule && s.A == s.B:
			return fmt.Errorf("has a %s with no size", s.Kind)
		}
	}
	return nil
}

func (c *Character) checkJoint(j Joint, placed, driven map[int]bool) error {
	axis := func(i int) r3.Vec { return r3.Vec{X: j.Axes[i][0], Y: j.Axes[i][1], Z: j.Axes[i][2]} }
	skew := max(math.Abs(r3.Norm(axis(0))-1), math.Abs(r3.Norm(axis(1))-1), math.Abs(r3.Dot(axis(0), axis(1))),
		r3.Norm(r3.Sub(r3.Cross(axis(0), axis(1)), axis(2))))
	switch {
	case !placed[j.Parent] || placed[j.Child] || j.Child < 0 || j.Child >= len(c.Bodies):
		return errors.New("must join a new child to body 0, or to the child of an earlier joint")
	case j.ChildOffset != [3]float64{}:
		return errors.New("has a child_offset, but a body's origin must be its joint")
	case skew > 1e-4:
		return errors.New("needs three axes that are perpendicular, of length 1 and right-handed")
	case len(j.Actions) < 1 || len(j.Actions) > 3:
		return errors.New("needs from 1 to 3 numbers in action_index")
	case min(j.Stiffness, j.AxisDrag, j.Damping) < 0:
		return errors.New("has a negative kp, kd or damping")
	}
	placed[j.Child] = true
	for i, limits := range j.Limits {
		if limits[0] > limits[1] || i >= len(j.Actions) && limits != [2]float64{} {
			return errors.New("needs each lower limit first, and [0, 0] for each angle that has no action")
		}
	}
	for _, action := range j.Actions {
		if action < 0 || action >= c.Actions() || driven[action] {
			return fmt.Errorf("has the action %d, but the actions must be numbered from 0, each once", action)
		}
		driven[action] = true
	}
	return nil
}
