package logs

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

func set(words string) map[string]bool {
	s := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}

var (
	algorithms = set(`a2c a3c acer acktr appo ars awac c51 cql crossq curl d4pg ddpg ddqn der dqn dreamer dreamerv2 dreamerv3 drq drqv2
		gail her impala iql iqn iris maddpg mappo mpo muzero npg ppg ppo ppo2 qmix qrdqn rainbow redq reinforce sac sarsa spr td3 tdmpc tdmpc2 tqc trpo vpg
		bc bcq coma dapo grpo happo iddpg ippo isac maa2c masac qplex qtran rloo td3bc vdn`)
	// tasks are those that names give without a version: classic control, MuJoCo, Procgen, and Atari.
	tasks = set(`acrobot cartpole mountaincar pendulum lunarlander bipedalwalker ant halfcheetah hopper humanoid reacher swimmer walker2d
		bigfish bossfight caveflyer chaser climber coinrun dodgeball fruitbot heist jumper leaper maze miner ninja plunder starpilot
		airraid alien amidar assault asterix asteroids atlantis bankheist battlezone beamrider berzerk bowling boxing breakout carnival
		centipede choppercommand crazyclimber defender demonattack doubledunk elevatoraction enduro fishingderby freeway frostbite gopher
		gravitar icehockey jamesbond journeyescape kangaroo krull kungfumaster montezumarevenge mspacman namethisgame phoenix pitfall pong
		pooyan privateeye qbert riverraid roadrunner robotank seaquest skiing solaris spaceinvaders stargunner tennis timepilot tutankham
		upndown venture videopinball wizardofwor yarsrevenge zaxxon`)
	// datasets are the words that follow the environment in the name of one of D4RL's tasks.
	datasets = set("random medium expert human cloned umaze large complete partial mixed")
	// fillers say what a file is, not which run it belongs to.
	fillers = set(`progress result results metric metrics score scores log logs history stats data output monitor curve curves learning
		reward rewards return returns episode episodes run runs env wandb export train training eval evaluation evaluations test
		config configuration cfg params hparams variant args settings`)
	// settingWords are followed by a setting's value, which is no seed.
	settingWords = set(`lr gamma lambda lam alpha beta tau eps epsilon batch bs size layer layers hidden width depth dim n k v h
		step steps nsteps epochs envs clip ent entropy buffer horizon noise sigma temp level version top`)

	cleanRLName = regexp.MustCompile(`([^/]+?)__([^/]+?)__(\d+)__\d{9,}`)
	epyMARLName = regexp.MustCompile(`([^/]+)_seed(\d+)_([^/]+)_\d{4}-\d\d-\d\d \d\d[:_]\d\d[:_]\d\d\.\d{6}`)
	times       = regexp.MustCompile(`(?:19|20)\d\d[-_.]?[01]\d[-_.]?[0-3]\d(?:[-_T ./]{0,2}[0-2]\d[-_:.h]?[0-5]\d(?:[-_:.m]?[0-5]\d)?(?:[._]\d{3,})?(?:[-+]\d\d_\d\d)?)?|` +
		`1\d{9}(?:\.\d+)?|2\d[01]\d[0-3]\d[-_][0-2]\d[0-5]\d[0-5]\d|[A-Z][a-z]{2}\d\d_\d\d-\d\d-\d\d|` +
		`\d\d(?:[-_]\d\d){5}[-_.]\d{6}|\d\d(?:[-_]\d\d){4,}|[0-3]\d-[0-2]\d-[0-5]\d-[0-5]\d\b|--s-\d+`)
	// ids are Ray's trial ids, TorchRL's before its time, UUIDs and hashes.
	ids           = regexp.MustCompile(`_[0-9a-f]{5}_\d{5}(?:_\d+)?|_[0-9a-f]{8}(?:[-_]\d\d){6}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b[0-9a-f]{12,}\b`)
	versionedTask = regexp.MustCompile(`[A-Za-z][A-Za-z0-9]*(?:-[A-Za-z0-9]+)*-v\d+`)
	controlTask   = regexp.MustCompile(`(?:^|[^a-z])((?:acrobot|ball_in_cup|cup|cartpole|cheetah|finger|fish|hopper|humanoid|pendulum|quadruped|reacher|walker|dog)[-_]` +
		`(?:swingup|balance|catch|run|spin|turn|swim|hop|stand|walk|trot|easy|hard)(?:[-_](?:sparse|easy|hard))?)(?:$|[^a-z])`)
	statedSeed = regexp.MustCompile(`(?i)(?:seed[-_= ]?|(?:^|[^a-z0-9])s)(\d+)(?:$|[^a-z0-9])`)
	runNumber  = regexp.MustCompile(`(?i)(?:^|[^a-z])(?:run|trial|rep|repeat)[-_= ]?(\d+)(?:$|[^a-z0-9])`)
	word       = regexp.MustCompile(`\d+(?:\.\d+)?[eE]-?\d+|[\pL\pM\pN]+(?:[.=][\pL\pN.]+)*(?:-\d+)?`)
	plainWord  = regexp.MustCompile(`[\pL\pN]+`)
	numbered   = regexp.MustCompile(`^(\pL*)-?(\d{1,6})$`)
)

// identify reads a run's name, such as "ppo/CartPole-v1_seed3". Later parts of a path win.
func identify(name string) Identity {
	var id Identity
	if m := cleanRLName.FindStringSubmatch(name); m != nil {
		id = Identity{Task: m[1], Algorithm: m[2], Seed: parseSeed(m[3])}
		name = strings.Replace(name, m[0], m[2], 1)
	} else if m := epyMARLName.FindStringSubmatch(name); m != nil {
		id = Identity{Task: m[3], Algorithm: m[1], Seed: parseSeed(m[2])}
		name = strings.Replace(name, m[0], m[1], 1)
	}
	name = withoutTimes(strings.ReplaceAll(name+"/", ".zip/", "/"))
	if id.Task == "" {
		id.Task, name = takeTask(name)
	}
	for _, pattern := range []*regexp.Regexp{statedSeed, runNumber} {
		all := pattern.FindAllStringSubmatch(name, -1)
		if all != nil && id.Seed == nil {
			id.Seed = parseSeed(all[len(all)-1][1])
			name = pattern.ReplaceAllStringFunc(name, func(match string) string { return "_" + strings.Repeat("/", strings.Count(match, "/")) })
		}
	}
	var parts [][]string
	for part := range strings.SplitSeq(name, "/") {
		parts = append(parts, word.FindAllString(part, -1))
	}
	for i := len(parts) - 1; i >= 0 && id.Seed == nil; i-- {
		id.Seed = takeNumber(parts[i])
	}
	var label []string
	for _, words := range slices.Backward(parts) {
		if id.Algorithm == "" {
			id.Algorithm = algorithmIn(words)
		}
		if len(words) == 2 && algorithms[strings.ToLower(words[0])] && words[0] == strings.ToUpper(words[0]) && len(words[1]) < 3 && parseSeed(words[1]) != nil {
			words = words[:1] // Stable-Baselines3 numbers its event folders PPO_1, PPO_2
		}
		words = slices.DeleteFunc(words, func(w string) bool {
			return w == "" || fillers[strings.ToLower(w)] && roleWords[strings.ToLower(w)] == ""
		})
		if len(words) > 0 {
			label = append(label, strings.Join(words, "_"))
		}
	}
	slices.Reverse(label)
	id.Label = strings.Join(slices.Compact(label), "/")
	return id
}

func withoutTimes(name string) string {
	return times.ReplaceAllString(ids.ReplaceAllString(name, "_"), "_")
}

func parseSeed(digits string) *int64 {
	if seed, err := strconv.ParseInt(digits, 10, 64); err == nil {
		return &seed
	}
	return nil
}

// algorithmIn returns the one algorithm among the words, or "" if there is none or several.
func algorithmIn(words []string) (found string) {
	for _, w := range words {
		w, _, _ = strings.Cut(w, "-")
		if algorithms[strings.ToLower(w)] {
			if found != "" && !strings.EqualFold(found, w) {
				return ""
			}
			found = w
		}
	}
	return found
}

// takeTask returns the task in a name that ends in a slash, and the name without it.
func takeTask(name string) (task, rest string) {
	for _, match := range slices.Backward(versionedTask.FindAllString(name, -1)) {
		words := strings.Split(match, "-")
		for len(words) > 1 && (algorithms[strings.ToLower(words[0])] || fillers[strings.ToLower(words[0])]) {
			words = words[1:]
		}
		// "ours-v2" is no task, and in "ours-Hopper-v2" the task starts at the capital.
		first := slices.IndexFunc(words, func(w string) bool { return unicode.IsUpper(rune(w[0])) || tasks[w] })
		if first < 0 {
			first = slices.IndexFunc(words, func(w string) bool { return datasets[w] }) - 1
		}
		if first >= 0 {
			task = strings.Join(words[first:], "-")
			break
		}
	}
	if m := controlTask.FindStringSubmatch(name); task == "" && m != nil {
		task = m[1]
	}
	if task = cmp.Or(task, knownTaskIn(name)); task == "" {
		return "", name
	}
	parts := strings.Split(name, "/")
	for i, part := range parts {
		// RL Zoo's folders are <task>_<counter>, and the counter is not a seed.
		if counter, ok := strings.CutPrefix(part, task+"_"); ok && strings.Contains(task, "-v") && parseSeed(counter) != nil {
			part = ""
		}
		parts[i] = strings.ReplaceAll(part, task, "_")
	}
	return task, strings.Join(parts, "/")
}

// maxTaskWords is the length of a name such as kung_fu_master.
const maxTaskWords = 3

// knownTaskIn returns the last of the known tasks in a name, where it may be spelt as several words.
func knownTaskIn(name string) string {
	words := plainWord.FindAllStringIndex(name, -1)
	for last, end := range slices.Backward(words) {
		for _, first := range words[max(0, last+1-maxTaskWords) : last+1] {
			if text := name[first[0]:end[1]]; !strings.Contains(text, "/") && tasks[fold(text)] {
				return text
			}
		}
	}
	return ""
}

// takeNumber removes from the words the last number that could count seeds, and returns it.
func takeNumber(words []string) *int64 {
	for i, w := range slices.Backward(words) {
		m := numbered.FindStringSubmatch(w)
		if m == nil {
			// The word may have digits of its own, as in "td3-1".
			if head, digits, ok := strings.Cut(w, "-"); ok && algorithms[strings.ToLower(head)] {
				words[i] = head
				return parseSeed(digits)
			}
			continue
		}
		before := m[1]
		if before == "" && i > 0 {
			before = words[i-1]
		}
		if !algorithms[strings.ToLower(w)] && (m[1] == "" || i == len(words)-1) && !settingWords[strings.ToLower(before)] {
			words[i] = m[1]
			return parseSeed(m[2])
		}
	}
	return nil
}

// experimentName removes the task, times and a stated seed from a name that someone chose.
func experimentName(name string) string {
	_, name = takeTask(withoutTimes(name) + "/")
	name = statedSeed.ReplaceAllString(name, "_")
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == '/' }), "_")
}

// or fills what the identity lacks from another.
func (id Identity) or(other Identity) Identity {
	return Identity{cmp.Or(id.Algorithm, other.Algorithm), cmp.Or(id.Task, other.Task), cmp.Or(id.Seed, other.Seed), cmp.Or(id.Label, other.Label)}
}

// roleOfFile returns the role that a file's name or, failing that, its folder's whole name states.
func roleOfFile(e entry) Role {
	if !strings.Contains(e.name, "tfevents") && !exportName.MatchString(e.stem()) {
		if role := roleIn(splitWords(e.stem())); role != "" && !strings.Contains(strings.ToLower(e.stem()), "test") {
			return role
		}
		if strings.EqualFold(e.stem(), "test") {
			return Eval
		}
	}
	return roleWords[strings.ToLower(path.Base(folderOf(e.name)))]
}

func folderOf(name string) string { return path.Dir(name) }
