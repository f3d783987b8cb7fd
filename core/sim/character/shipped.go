package character

import (
	_ "embed" // for the characters' files
	"slices"
)

var (
	//go:embed humanoid.json
	humanoid []byte
	//go:embed smpl.json
	smpl []byte
)

// Humanoid is the 13-body, 28-action character of DeepMimic, as DiffMimic simulates it.
func Humanoid() *Character { return mustParse(humanoid) }

// SMPL is the 18-body, 43-action character with which DiffMimic and InsActor follow SMPL motions. It rests in a T-pose.
func SMPL() *Character { return mustParse(smpl) }

// Shipped lists the characters that come with Rollscope, the default first.
func Shipped() []*Character { return []*Character{Humanoid(), SMPL()} }

// Named is the shipped character of that name, or nil.
func Named(name string) *Character {
	all := Shipped()
	if i := slices.IndexFunc(all, func(c *Character) bool { return c.Name == name }); i >= 0 {
		return all[i]
	}
	return nil
}

func mustParse(file []byte) *Character {
	c, err := Parse(file)
	if err != nil {
		panic(err)
	}
	return c
}
