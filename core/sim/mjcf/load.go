package mjcf

import "io/fs"

// The limits of a model.
const (
	MaxBytes = 4 << 20 // of all its files together
	MaxFiles = 64
	MaxDepth = 128 // of elements within elements, through includes
	MaxDofs  = 64
	MaxPairs = 4096
	MaxCount = 1024 // of each of bodies, geoms, sites, tendons, actuators, keyframes and default classes
)

// Load reads the model in the named file, with the files that it includes from its folder, and compiles it as MuJoCo 3.12 does.
// It refuses whatever is malformed, unknown, or would change the motion and is not supported.
func Load(fsys fs.FS, name string) (model *Model, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case refusal:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	root, files, err := readModel(fsys, name)
	if err != nil {
		return nil, err
	}
	c := newCompiler()
	c.Files = files
	c.compile(root)
	return &c.Model, nil
}

// A refusal unwinds the compiler, as far as Load.
type refusal struct{ error }

func (s Source) refuse(format string, args ...any) {
	panic(refusal{s.Errorf(format, args...)})
}

// checkCount refuses an element if the model already has as many of its kind as it may.
func (s Source) checkCount(have, most int, kind string) {
	if have >= most {
		s.refuse("a model may have at most %d %s", most, kind)
	}
}

// compiler is a model in the making, with what was written about it that the dynamics do not need.
type compiler struct {
	Model
	settings
	switches

	classes   map[string]*class
	materials map[string][4]float64
	meshes    map[string]*MeshFile
	ids       map[label]int

	// These run parallel to the model's lists.
	bodies  []bodySpec
	joints  []jointSpec
	geoms   []geomSpec
	tendons []tendonSpec

	excluded map[[2]int]bool // pairs of bodies
}

func newCompiler() *compiler {
	return &compiler{
		Model: Model{Name: "MuJoCo Model", Option: defaultOption}, settings: defaultSettings,
		switches: switches{disabled: map[string]bool{}},
		classes:  map[string]*class{mainClass: newMainClass()}, materials: map[string][4]float64{}, meshes: map[string]*MeshFile{},
		ids: map[label]int{}, excluded: map[[2]int]bool{},
	}
}

// compile reads the sections in the order that they depend on each other, wherever and however often they are written.
func (c *compiler) compile(root *element) {
	root.text("model", &c.Name)
	c.Option.Source = root.Source
	root.each("compiler", c.readSettings)
	root.each("option", c.readOption)
	root.each("default", func(e *element) { c.readDefault(e, nil) })
	root.each("asset", c.readAssets)
	c.readWorld(root)
	root.each("contact", c.readContacts)
	root.each("tendon", c.readTendons)
	root.each("actuator", c.readActuators)
	root.each("keyframe", c.readKeys)
	root.each("equality", c.readEqualities)
	root.each("deformable", func(e *element) { e.passOver("skin") })
	root.passOver("size", "statistic", "visual", "sensor", "custom", "extension")
	root.finish()

	c.scaleMass()
	c.findPairs()
	c.weigh()
	c.applySwitches()
}

// readEqualities lets equality constraints pass only if they are all switched off.
func (c *compiler) readEqualities(e *element) {
	for _, child := range e.children {
		if c.constrains("equality") {
			child.refuse("equality constraints are not supported")
		}
	}
	e.passOver("connect", "weld", "joint", "tendon")
}

// A label is a name among those of one kind of element.
type label struct{ kind, name string }

// name reads an element's name, if it has one, and lets others refer to it.
func (c *compiler) name(e *element, kind string, id int) string {
	var name string
	e.text("name", &name)
	if name == "" {
		return ""
	}
	if _, taken := c.ids[label{kind, name}]; taken {
		e.refuse("there is already a %s named %q", kind, name)
	}
	c.ids[label{kind, name}] = id
	return name
}

// reference returns the index of the element that an attribute names.
func (c *compiler) reference(e *element, attribute, kind string) int {
	var name string
	e.require(attribute)
	e.text(attribute, &name)
	id, found := c.ids[label{kind, name}]
	if !found {
		e.refuse("there is no %s named %q", kind, name)
	}
	return id
}
