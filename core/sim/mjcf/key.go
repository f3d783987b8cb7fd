package mjcf

import "slices"

func (c *compiler) readKeys(e *element) { e.each("key", c.addKey) }

func (c *compiler) addKey(e *element) {
	e.checkCount(len(c.Keys), MaxCount, "keyframes")
	key := Key{
		Name: c.name(e, "key", len(c.Keys)),
		Qpos: slices.Clone(c.Qpos0), Qvel: make([]float64, len(c.Dofs)), Ctrl: make([]float64, len(c.Actuators)),
	}
	e.leading("qpos", key.Qpos)
	e.leading("qvel", key.Qvel)
	e.leading("ctrl", key.Ctrl)
	e.numbers("act", nil)
	key.PlacesMocap = len(e.list("mpos"))+len(e.list("mquat")) > 0
	e.ignore("time")
	for _, joint := range c.Joints {
		start := joint.QposAdr
		switch joint.Type {
		case Free:
			start += 3
		case Hinge, Slide:
			continue
		}
		rotation := quat(key.Qpos[start:])
		if rotation.norm() < tiny {
			rotation = identity
		}
		rotation = rotation.unit()
		copy(key.Qpos[start:], rotation[:])
	}
	c.Keys = append(c.Keys, key)
}
