package mjcf

import (
	"math"
	"slices"
)

// A motion is what one degree of freedom does at unit speed, in the world's axes: a slide, or a turn about a point.
type motion struct{ linear, angular, anchor vec }

func (m motion) velocityAt(point vec) vec { return m.linear.add(m.angular.cross(point.sub(m.anchor))) }

// jacobian maps the velocities of the degrees of freedom to that of a body's centre of mass and to its angular velocity, by columns.
type jacobian struct {
	dofs            []int // those that move the body, last first
	linear, angular []vec
}

// weigh works out what depends on the mass matrix M at Qpos0. Above all these are the inverse weights, the diagonal of JM⁻¹Jᵀ for
// each body, degree of freedom and tendon, which scale the softness of constraints.
func (c *compiler) weigh() {
	poses, motions := c.restPose()
	jacobians := make([]jacobian, len(c.Bodies))
	mass := make(square, len(c.Dofs))
	for i, dof := range c.Dofs {
		mass[i] = make([]float64, i+1)
		mass[i][i] = dof.Armature
	}
	for id, body := range c.Bodies {
		in := inertia{poses[id].then(pose{body.Ipos, body.Iquat}), body.Mass, body.Inertia}
		jacobians[id] = c.jacobian(id, in.pos, motions)
		mass.addBody(in, jacobians[id])
	}
	c.resolveDampingRatios(mass)
	if singular := mass.factor(); singular >= 0 {
		c.Joints[c.Dofs[singular].Joint].refuse("this joint moves no mass that the joints before it do not: remove it, or give it an armature")
	}

	for id := range c.Bodies {
		j := jacobians[id]
		c.Bodies[id].Invweight0 = [2]float64{mass.meanWeight(j.dofs, j.linear), mass.meanWeight(j.dofs, j.angular)}
	}
	for _, joint := range c.Joints {
		c.weighJoint(joint, mass)
	}
	for id := range c.Bodies {
		c.reweigh(id)
	}
	for i, tendon := range c.Tendons {
		row := make([]float64, len(c.Dofs))
		for _, term := range tendon.Terms {
			row[c.Joints[term.Joint].DofAdr] = term.Coef
		}
		c.Tendons[i].Invweight0 = mass.weight(row)
	}
	c.resolveSpringDampers()
}

// restPose returns where the bodies are at Qpos0, and how the degrees of freedom move them there.
func (c *compiler) restPose() ([]pose, []motion) {
	poses := []pose{origin}
	for _, body := range c.Bodies[1:] {
		poses = append(poses, poses[body.Parent].then(pose{body.Pos, body.Quat}))
	}
	var motions []motion
	for _, joint := range c.Joints {
		at := poses[joint.Body]
		turning := axes[:]
		switch joint.Type {
		case Slide:
			motions = append(motions, motion{linear: at.rot.rotate(joint.Axis)})
			continue
		case Free:
			motions = append(motions, motion{linear: xAxis}, motion{linear: yAxis}, motion{linear: zAxis})
		case Hinge:
			turning = []vec{joint.Axis}
		}
		for _, axis := range turning {
			motions = append(motions, motion{angular: at.rot.rotate(axis), anchor: at.point(joint.Pos)})
		}
	}
	return poses, motions
}

func (c *compiler) jacobian(body int, centre vec, motions []motion) jacobian {
	var j jacobian
	for dof := c.bodies[body].lastDof; dof >= 0; dof = c.Dofs[dof].Parent {
		j.dofs = append(j.dofs, dof)
		j.linear = append(j.linear, motions[dof].velocityAt(centre))
		j.angular = append(j.angular, motions[dof].angular)
	}
	return j
}

// weighJoint gives the same weight to the three degrees of freedom of a rotation, and to the three of a free translation.
func (c *compiler) weighJoint(joint Joint, mass square) {
	count := joint.Type.dofs()
	for first := joint.DofAdr; first < joint.DofAdr+count; first += 3 {
		group := c.Dofs[first : first+min(count, 3)]
		var sum float64
		for i := range group {
			row := make([]float64, len(c.Dofs))
			row[first+i] = 1
			sum += mass.weight(row)
		}
		for i := range group {
			group[i].Invweight0 = sum / float64(len(group))
		}
	}
}

// reweigh makes MuJoCo's exceptions. A body that only slides along its own axes counts with its plain mass, whatever its armature.
func (c *compiler) reweigh(id int) {
	body := &c.Bodies[id]
	if !c.onlySlides(id) {
		return
	}
	body.Invweight0 = [2]float64{1 / body.Mass, 0}
	for _, j := range body.Joints {
		c.Dofs[c.Joints[j].DofAdr].Invweight0 = 1 / body.Mass
	}
}

// onlySlides reports whether MuJoCo's body_simple is 2.
func (c *compiler) onlySlides(id int) bool {
	body, spec := &c.Bodies[id], c.bodies[id]
	grounded := c.Bodies[body.Parent].Parent == 0 && !c.moves(body.Parent)
	if len(body.Joints) == 0 || spec.general || !spec.leaf || !grounded || !body.aligned() {
		return false
	}
	return !slices.ContainsFunc(body.Joints, func(j int) bool {
		joint := c.Joints[j]
		alongAxis := slices.Contains(axes[:], vec{math.Abs(joint.Axis[0]), math.Abs(joint.Axis[1]), math.Abs(joint.Axis[2])})
		return joint.Type != Slide || joint.Pos != [3]float64{} || !alongAxis
	})
}

// resolveDampingRatios turns each position actuator's damping ratio ζ into the damping 2ζ√(kp·m), where m is the mass that it feels.
func (c *compiler) resolveDampingRatios(mass square) {
	for i := range c.Actuators {
		a := &c.Actuators[i]
		if a.Gain != -a.Bias[1] || a.Bias[2] <= 0 {
			continue
		}
		if a.Gain < 0 {
			a.refuse("a damping ratio needs a positive gain")
		}
		var felt float64
		for _, term := range a.Transmission {
			if dof, squared := c.Joints[term.Joint].DofAdr, mul(term.Coef, term.Coef); squared > tiny {
				felt += mass[dof][dof] / squared
			}
		}
		a.Bias[2] = -2 * a.Bias[2] * math.Sqrt(a.Gain*felt)
	}
}

// resolveSpringDampers gives each joint that asks for a time constant and a damping ratio the stiffness and the damping that have them.
func (c *compiler) resolveSpringDampers() {
	for id, spec := range c.joints {
		timeConstant, ratio := spec.springDamper[0], spec.springDamper[1]
		if timeConstant == 0 {
			continue
		}
		joint := &c.Joints[id]
		dofs := c.Dofs[joint.DofAdr:][:joint.Type.dofs()]
		var sum float64
		for _, dof := range dofs {
			sum += dof.Invweight0
		}
		felt := float64(len(dofs)) / sum
		joint.Stiffness = felt / (timeConstant * timeConstant * ratio * ratio)
		for i := range dofs {
			dofs[i].Damping = 2 * felt / timeConstant
		}
	}
}
