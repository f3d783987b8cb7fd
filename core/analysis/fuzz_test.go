package analysis

import (
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"os"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/analysis/packing"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/internal/fuzztest"
)

// readAndDraw takes a drop as far as the page does. Only the view may be refused.
func readAndDraw(t *testing.T, drop files, v View) {
	logs := must(Load(t.Context(), []Source{{FS: drop.fs()}}, LoadOptions{MaxFileBytes: 1 << 20}))(t)
	if packed := logs.packedView(); packed != nil && v.Reps == 0 {
		v = *packed
	}
	v.Reps = 100
	result, err := logs.Report(t.Context(), v)
	if err != nil {
		return
	}
	must(json.Marshal(result))(t)
	if list, err := logs.List(t.Context(), v); err == nil {
		must(json.Marshal(list))(t)
	}
	if document, err := logs.Draw(t.Context(), v, DrawOptions{Pixels: 50}); err == nil {
		checkDrawable(t, document)
	}
}

func fuzzDrop(t *testing.T, drop files, v View, inputs ...[]byte) {
	fuzztest.Bounded(t, 128e6, func() { readAndDraw(t, drop, v) }, inputs...)
}

// textLogs are the seeds of FuzzTextLogs. Their names are the only ones tried, since a name can choose the reader.
var textLogs = [][2]string{
	{"ppo_1.csv", "step,return\n1,2\n2,3.5\n3,nan\n"},
	{"scores.csv", "Results\r\n\r\nalgorithm;task;seed;score\r\nPPO;Ant;1;1.234,5\r\nSAC;Ant;1;\"2,5\"\r\nPPO;Ant;2;3\r\n"},
	{"long.tsv", "run\tlr\tstep\tmetric\tvalue\na\t0.1\t1\treturn\t1\na\t0.1\t2\treturn\ttensor(2.5)\nb\t0.2\t1\tloss\t1e-3\n"},
	{"wide.txt", "\xff\xfes\x00t\x00e\x00p\x00 \x00A\x00 \x00B\x00\n\x001\x00 \x002\x00 \x003\x00\n\x00"},
	{"wandb.csv", "Step,\"a - reward\",\"a - reward__MIN\",\"a - reward__MAX\"\n1,2,1,3\n2,,,\n3,4,3,5\n"},
	{"r/0.monitor.csv", "#{\"t_start\": 1.5, \"env_id\": \"CartPole-v1\"}\nr,l,t\n9,9,0.1\n12,12,0.2\n"},
	{"r/progress.csv", "time/total_timesteps,rollout/ep_rew_mean,eval/mean_reward\n10,1,\n20,2,3\n5,1,\n"},
	{"r/progress.txt", "Epoch\tAverageEpRet\tTotalEnvInteracts\n0\t1\t10\n1\t2\t20\n"},
	{"run-a-tag-eval_return.csv", "Wall time,Step,Value\n1.5,1,2\n2.5,2,3\n"},
	{"r/result.json", `{"training_iteration":1,"timesteps_total":5,"episode_reward_mean":NaN,"config":{"env":"A","lr":1}}` + "\n" + `{"training_iteration":2,"timesteps_total":9,"episode_reward_mean":2}`},
	{"r/metrics.jsonl", `{"step":1,"episode":{"score":2}}` + "\n" + `{"step":2,"episode":{"score":3},}` + "\n"},
	{"scores.json", `[{"task":"a","method":"m","seed":0,"xs":[1,2],"ys":[3,4]}, [1,2,3]]`},
	{"lists.json", "{\n// a note\n'step': [1, 2], /* and */ return: [0x3, -Infinity]}"},
	{"r/config.yml", "algo: ppo\nseed: &s 1\nnet: {sizes: [64, 64], again: *s}\nzoo: !!python/object/apply:collections.OrderedDict\n- - - env\n    - Ant-v4\n"},
	{"r/params.json", `{"env_id": {"value": "Ant-v4"}, "agent": [{"lr": 1e-3}], "seed": 2}`},
	{"lab/info/dqn_t0_s0_session_df_eval.csv", ",epi,frame,opt_step,total_reward\n0,1,10,2,9\n1,2,20,4,30\n2,3,30,6,20\n"},
	{"lab/dqn_t0_spec.json", `{"name":"dqn","agent":[{"name":"DQN"}],"env":[{"name":"CartPole-v0","max_frame":30}],"meta":{"max_session":1},"search":{}}`},
	{"old/dqn_t0_s0_session_df.csv", "a,0,0,0\ne,0,0,0\nb,0,0,0\n,epi,total_t,reward\n0,1,10,9\n1,2,20,30\n"},
}

func FuzzTextLogs(f *testing.F) {
	for i, seed := range textLogs {
		f.Add(uint8(i), []byte(seed[1]))
	}
	f.Fuzz(func(t *testing.T, which uint8, text []byte) {
		name, drop := textLogs[int(which)%len(textLogs)][0], files{}
		if folder, _, _ := strings.Cut(name, "/"); folder == "r" { // settings need a log to belong to
			drop["r/progress.csv"] = "step,return\n1,2\n2,3\n"
		} else if folder == "lab" {
			drop["lab/info/dqn_t0_s0_session_df_eval.csv"] = "epi,frame,opt_step,total_reward\n1,10,2,9\n2,20,4,30\n"
		}
		drop[name] = string(text)
		fuzzDrop(t, drop, View{}, text)
	})
}

// mended returns an event file with the right checksums, as far as its lengths lead.
func mended(file []byte) string {
	file = append([]byte{}, file...)
	seal := func(data, sum []byte) {
		c := crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli))
		binary.LittleEndian.PutUint32(sum, (c>>15|c<<17)+0xa282ead8)
	}
	for rest := file; len(rest) >= 16; {
		seal(rest[:8], rest[8:])
		size := binary.LittleEndian.Uint64(rest)
		if size > uint64(len(rest)-16) {
			break
		}
		seal(rest[12:12+size], rest[12+size:])
		rest = rest[16+size:]
	}
	return string(file)
}

func FuzzEventFiles(f *testing.F) {
	const tag = "charts/episodic_return"
	hparam := message(1, message(1, "lr"), message(2, message(3, "0.1")))
	for _, seed := range []string{
		scalar(1, tag, 1) + scalar(2, tag, 2) + scalar(2, "eval/episodic_return", 3),
		record(4, message(1, tag), message(8, varint(1, 9), message(2, message(2, varint(1, 1))), message(10, "\x09"))) + scalar(1, tag, 1),
		record(0, message(1, "hyperparameters/text_summary"), message(8, message(8, "|param|value|\n|-|-|\n|seed|1|"))) + scalar(1, tag, 1) + scalar(2, tag, 1),
		record(0, message(1, "_hparams_/session_start_info"), message(9, message(1, message(2, message(3, hparam))))),
	} {
		f.Add([]byte(seed), []byte(scalar(3, tag, 4)))
	}
	f.Fuzz(func(t *testing.T, sound, damaged []byte) {
		drop := files{"r/events.out.tfevents.1": mended(sound), "r/events.out.tfevents.2": string(damaged)}
		fuzzDrop(t, drop, View{}, sound, damaged)
	})
}

// FuzzArchives tries bytes as a file, gzipped, as a member of a zip, and as the arrays of an evaluations.npz.
func FuzzArchives(f *testing.F) {
	const log = "step,return\n1,2\n2,3\n"
	zipped := fuzztest.Zip(map[string][]byte{"a/ppo_1.csv": []byte(log), "b.csv.gz": []byte(gzipped(log))})
	for how := range uint8(3) {
		f.Add(how, zipped, []byte("inner/a.zip"))
		f.Add(how, []byte(gzipped(log)), []byte(`..\a.csv.gz`))
	}
	f.Add(uint8(3), []byte(npy("<f8", "2, 3", 48)), []byte(npy("<i8", "2,", 16)))
	f.Add(uint8(3), []byte(npy(">f4", "2L, 1L", 8)), []byte(npy("|b1", "2,", 2)))
	f.Fuzz(func(t *testing.T, how uint8, content, other []byte) {
		file := content
		switch how % 4 {
		case 1:
			file = []byte(gzipped(string(content)))
		case 2:
			file = fuzztest.Zip(map[string][]byte{string(other[:min(len(other), 1000)]): content})
		case 3:
			file = fuzztest.Zip(map[string][]byte{"results.npy": content, "timesteps.npy": other})
		}
		fuzzDrop(t, files{"r/archive": string(file)}, View{}, content, other)
	})
}

// FuzzViewsAndPacks draws a pack under a saved view or, if that cannot be read, under its own.
func FuzzViewsAndPacks(f *testing.F) {
	sample := func(name string) []byte { return must(os.ReadFile("testdata/" + name))(f) }
	experiment := files{textLogs[15][0]: textLogs[15][1], textLogs[16][0]: textLogs[16][1]}.open(f)
	packs := [][]byte{sample("whole-1.rollscope"), sample("reduced-1.rollscope"), must(experiment.Pack(f.Context(), View{}, packing.Options{}))(f).Data}
	for _, pack := range packs {
		f.Add([]byte{}, pack)
	}
	f.Add(sample("view-1.json"), packs[0])
	f.Add([]byte(`{"smoothing":0.5,"band":"minmax","zoom":[1,9],"score":"auc","budget":5,"group_by":["regex:(.)"],"x_scale":{"log":true}}`), packs[0])
	f.Fuzz(func(t *testing.T, saved, pack []byte) {
		v, err := view.Parse(saved)
		if v.Reps = 100; err != nil {
			v = View{}
		}
		fuzzDrop(t, files{"shared.rollscope": string(pack)}, v, saved, pack)
	})
}
