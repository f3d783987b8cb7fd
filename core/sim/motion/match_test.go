package motion

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestJointsAreMatchedByTheirWordsAndPlaces(t *testing.T) {
	parts := []string{"Shoulder", "Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot", "ToeBase"}
	mixamo := plainExport().file(walk().Frames)
	want, _ := readWith(t, mixamo, smpl, Options{})
	// In a scheme, # is the side's word, ^ its capital and ~ its small letter.
	for _, scheme := range []string{
		"Shoulder_^ UpperArm_^ LowerArm_^ Hand_^ UpperLeg_^ LowerLeg_^ Foot_^ Toes_^",
		"#Collar #Shoulder #Elbow #Wrist #Hip #Knee #Ankle #Toe",
		"#Collar #UpArm #LowArm #Hand #UpLeg #LowLeg #Foot #Toe",
		"#Shoulder #Arm #ForeArm #Hand #Leg #Shin #Foot #ToeBase",
		"~Collar ~Shldr ~ForeArm ~Hand ~Thigh ~Shin ~Foot ~Toe",
		"~clavicle ~humerus ~radius ~wrist ~femur ~tibia ~foot ~toes",
		"shoulder.^ upper_arm.^ forearm.^ hand.^ thigh.^ shin.^ foot.^ toe.^",
		"Bip01_^_Clavicle Bip01_^_UpperArm Bip01_^_Forearm Bip01_^_Hand Bip01_^_Thigh Bip01_^_Calf Bip01_^_Foot Bip01_^_Toe0",
		"^COLLAR ^ARM ^ELBOW ^WRIST ^THIGH ^KNEE ^ANKLE ^TOE",
		"Armature_arm0_~ Armature_arm1_~ Armature_arm2_~ Armature_arm3_~ Armature_leg1_~ Armature_leg2_~ Armature_leg3_~ Armature_leg4_~",
	} {
		var changes []string
		for i, name := range strings.Fields(scheme) {
			for _, side := range []string{"Left", "Right"} {
				changes = append(changes, "mixamorig:"+side+parts[i]+"\n", strings.NewReplacer("#", side, "^", side[:1], "~", strings.ToLower(side[:1])).Replace(name)+"\n")
			}
		}
		t.Run(scheme, func(t *testing.T) {
			got, _ := readWith(t, []byte(strings.NewReplacer(append(changes, "mixamorig:Hips", "root", "mixamorig:Spine", "j")...).Replace(string(mixamo))), smpl, Options{})
			sameMotion(t, got[0].Frames, want[0].Frames, 0, 1e-12)
		})
	}
}

// A game's skeleton has a root on the floor, targets for its solver, and joints in the middle of its bones.
func TestHelpersAreNotMatched(t *testing.T) {
	source := &take{frames: 2}
	add := func(parent, names string, offset vec) {
		for name := range strings.FieldsSeq(names) {
			source.joints = append(source.joints, joint{name, slices.IndexFunc(source.joints, func(j joint) bool { return j.name == parent }), offset})
			parent = name
		}
	}
	add("", "root ik_foot_root ik_foot_l ik_foot_l_End", axisX)
	add("root", "pelvis spine_01 spine_02 spine_03 spine_04 neck_01 head head_End", axisY)
	for _, side := range []string{"l", "r"} {
		named := strings.NewReplacer("#", side).Replace
		add("spine_04", named("clavicle_# upperarm_# upperarm_twist_# lowerarm_# lowerarm_roll_# hand_# index_01_# index_02_#"), axisX)
		add("pelvis", named("buttock_# thigh_# thigh_#.001 calf_# foot_# ball_#"), axisY)
		add(named("thigh_#"), named("thigh_pocket_#"), axisX)
	}
	source.local = func(int) []placement { return source.atRest() }
	links, err := source.match(smpl)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, l := range links {
		got = append(got, source.joints[l.joint].name)
	}
	const want = "pelvis spine_02 spine_04 clavicle_r clavicle_l head upperarm_r lowerarm_r hand_r upperarm_l lowerarm_l hand_l thigh_r calf_r foot_r thigh_l calf_l foot_l"
	if strings.Join(got, " ") != want {
		t.Errorf("got %v", got)
	}
}

func TestTheDocumentedJointMapIsTheMatchOfCMU(t *testing.T) {
	page, err := os.ReadFile("../../../docs/reference/motions.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := bytes.Cut(page, []byte("```json"))
	example, _, _ = bytes.Cut(example, []byte("```"))
	file := shared(t, "cmu/02_01.bvh")
	mapped, _ := readWith(t, file, humanoid, Options{JointMap: example})
	sameMotion(t, read(t, file).Frames, mapped[0].Frames, 0, 1e-12)
	if clips, _ := readWith(t, file, smpl, Options{}); len(clips[0].Match) != 18 || !slices.Contains(clips[0].Match, Pair{"left_hand", "LeftHand"}) {
		t.Errorf("smpl is matched as %v", clips[0].Match)
	}
}

// Every format that holds one character's motion serves the other, whose limbs then point the same way.
func TestMotionsPassBetweenTheCharacters(t *testing.T) {
	source := walk()
	for _, file := range [][]byte{source.NPY(), source.BVH(humanoid), plainExport().file(source.Frames)} {
		there, _ := readWith(t, file, smpl, Options{})
		checkPossible(t, there[0], smpl)
		if there[0].Cycle != 30 || CharacterFor(humanoid, []string{""}, func(string) ([]byte, error) { return there[0].NPY(), nil }).Name != "smpl" {
			t.Errorf("it has a cycle of %d, or does not select smpl", there[0].Cycle)
		}
		for _, written := range [][]byte{there[0].NPY(), there[0].BVH(smpl)} {
			again, _ := readWith(t, written, smpl, Options{})
			sameMotion(t, again[0].Frames, there[0].Frames, 1e-5, 1e-5)
			sameMotion(t, read(t, written).Frames, source.Frames, 0.01, 0.02)
		}
	}
	rest, _ := readWith(t, deepMimicOf(3, 0.1, nil), smpl, Options{})
	s := state(rest[0].Frames[0])
	for _, arm := range []int{bodyNamed(smpl, "left_upper_arm"), bodyNamed(smpl, "right_lower_arm")} {
		if got := s.rotation(arm).rotate(bone(smpl, arm)).unit(); got[2] > -0.999 {
			t.Errorf("at DeepMimic's rest an arm points along %.3f, and not down", got)
		}
	}
}
