package mjcf

import "fmt"

// KeyNames lists the keyframes that have a name.
func (m *Model) KeyNames() []string {
	names := []string{}
	for _, key := range m.Keys {
		if key.Name != "" {
			names = append(names, key.Name)
		}
	}
	return names
}

// Start gives the keyframe of a name or, for no name, the model at rest as it is written. It gives that too with an error.
func (m *Model) Start(keyframe string) (Key, error) {
	rest := Key{Qpos: m.Qpos0, Qvel: make([]float64, len(m.Dofs)), Ctrl: make([]float64, len(m.Actuators))}
	if keyframe == "" {
		return rest, nil
	}
	for _, key := range m.Keys {
		if key.Name == keyframe {
			return key, nil
		}
	}
	return rest, fmt.Errorf("the model has no keyframe %q, only %q", keyframe, m.KeyNames())
}
