package mjcf

import (
	"io/fs"
	"testing"
)

// physicsOf leaves out of a model what has no effect on a task: colours, sources, and the names of geoms and actuators.
func physicsOf(m *Model) fields {
	m.Name, m.Files, m.Option.Source = "", nil, Source{}
	for i := range m.Joints {
		m.Joints[i].Source = Source{}
	}
	for i := range m.Geoms {
		g := &m.Geoms[i]
		g.Source, g.Name, g.RGBA = Source{}, "", grey
	}
	for i := range m.Pairs {
		m.Pairs[i].Source = Source{}
	}
	for i := range m.Tendons {
		m.Tendons[i].Source = Source{}
	}
	for i := range m.Actuators {
		m.Actuators[i].Source, m.Actuators[i].Name = Source{}, ""
	}
	return fieldsOf(m)
}

func TestBuiltinModelsAreGymnasiums(t *testing.T) {
	names := must(fs.Glob(Builtin, "*.xml"))
	if len(names) != 12 {
		t.Fatalf("the models are %v", names)
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			checkFields(t, physicsOf(must(Load(Builtin, name))), physicsOf(must(Load(shared, "gymnasium/"+name))))
		})
	}
}
