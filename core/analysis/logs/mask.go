package logs

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/format/plain"
)

const secretWords = `passw(?:or)?d|passphrase|pwd|secret|credential|(?:api|access|private|auth|license|wandb|comet|neptune|openai|ssh)[-_.]?key`

var (
	// secretName matches the settings that hold a secret, and vocabulary the tokens of a language model, which are none.
	secretName = regexp.MustCompile(`(?i)` + secretWords + `|(token|authorization|cookie|webhook|(^|[-_.])(auth|pass|pw|dsn))$`)
	vocabulary = regexp.MustCompile(`(?i)(^|[._])(eos|bos|pad|unk|sep|cls|mask|stop|start|end|per)_token$`)
	// Other numbers under such names, as in num_pass or max_token, are counts.
	numericSecret = regexp.MustCompile(`(?i)` + secretWords)
	// keyName matches the settings that hold one if their value looks random.
	keyName   = regexp.MustCompile(`(?i)keys?$`)
	randomKey = regexp.MustCompile(`^[\w+/=-]*(\d[\w+/=-]{15}|[\w+/=-]{15}\d)[\w+/=-]*$`)

	// Within any text: a secret after its name, as in a command; one that its issuer marks; an address; an absolute path.
	namedSecret  = regexp.MustCompile(`(?i)((?:` + secretWords + `|token)["']?\s*[=:]\s*["']?|--[\w-]*(?:` + secretWords + `|token)\s+["']?|\bbearer\s+)([^\s"',;&]+)`)
	issuedSecret = regexp.MustCompile(`()\b(hf_[A-Za-z0-9]{20,}|(?:sk-|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|wandb_v1_|AIza)[\w-]{20,}|A[KS]IA[A-Z0-9]{16}|eyJ[\w-]{8,}\.[\w.-]{16,})`)
	webAddress   = regexp.MustCompile(`()(\b[A-Za-z][\w+.-]*://[^\s'"]+|[\w.-]+:[^\s'"@/]+@[A-Za-z][\w.-]+[:/][^\s'"]*)`)
	localPath    = regexp.MustCompile(`(^|[\s=:,'"(\[])((?:/[\w.~]|~\w*[\\/]|\\\\\w)[^\s'",\])]*|[A-Za-z]:[\\/](?:Users[\\/]+[^\\/'"]+)?[^\s'",\])]*)`)

	homeFolder = regexp.MustCompile(`(?i)^~|[\\/](home\w*|users?|root)[\\/]`)
	fileName   = regexp.MustCompile(`^[\w.+=-]+\.[A-Za-z]\w{0,10}$`)
)

// mask takes secrets, paths and control characters out of what was read, before anything else sees it.
// What it hides is numbered, so that values which differed still differ, and a number says nothing of its value.
type mask struct {
	numbers map[[2]string]int // by kind and value
	counts  map[string]int
	texts   map[string]string
	secret  map[string]bool // by a setting's name
}

func newMask() *mask {
	return &mask{map[[2]string]int{}, map[string]int{}, map[string]string{}, map[string]bool{}}
}

// drop masks a drop. It changes no map in place, since the cache may share it.
func (m *mask) drop(d *Drop) {
	for _, run := range d.Runs {
		run.Settings = m.object(run.Settings, false)
		run.Configuration, run.Cells = m.labels(run.Configuration), m.labels(run.Cells)
		run.Algorithm, run.Task, run.Label = m.text(run.Algorithm), m.text(run.Task), m.text(run.Label)
		run.Name = plain.Visible(run.Name)
		if run.Packed != nil {
			run.Packed = new(*run.Packed)
			run.Packed.Group, run.Packed.Keys = m.text(run.Packed.Group), m.labels(run.Packed.Keys)
		} else if run.Sheets[0].part.name != "" { // it is named by cells, not by the path that the user gave
			run.Name = m.text(run.Name)
		}
		run.Guesses = slices.Clone(run.Guesses)
		for i, g := range run.Guesses {
			run.Guesses[i].Chosen, run.Guesses[i].Others = m.text(g.Chosen), m.each(g.Others)
		}
	}
	for i, l := range d.Labs {
		d.Labs[i] = m.lab(*l)
	}
	for i, f := range d.Files {
		d.Files[i].Reason, d.Files[i].Problems = plain.Visible(f.Reason), slices.Clone(f.Problems)
		for j, p := range f.Problems {
			d.Files[i].Problems[j].Message = m.text(p.Message)
		}
	}
}

func (m *mask) lab(l Lab) *Lab {
	l.Name, l.Folder, l.documents = plain.Visible(l.Name), plain.Visible(l.Folder), maps.Clone(l.documents)
	for _, name := range slices.Sorted(maps.Keys(l.documents)) {
		if strings.HasPrefix(name, l.Name) {
			l.documents[name] = m.object(l.documents[name], false)
		}
	}
	l.Logs = slices.Clone(l.Logs)
	for i, log := range l.Logs {
		l.Logs[i] = new(*log)
		l.Logs[i].Bodies = slices.Clone(log.Bodies)
		for j, body := range log.Bodies {
			l.Logs[i].Bodies[j].Env = m.text(body.Env)
		}
	}
	return &l
}

func (m *mask) isSecret(name string) bool {
	secret, known := m.secret[name]
	if !known {
		secret = secretName.MatchString(name) && !vocabulary.MatchString(name)
		m.secret[name] = secret
	}
	return secret
}

func (m *mask) object(settings map[string]any, secret bool) map[string]any {
	if settings == nil {
		return nil
	}
	masked := make(map[string]any, len(settings))
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		masked[m.text(name)] = m.value(name, settings[name], secret || m.isSecret(name))
	}
	return masked
}

func (m *mask) labels(settings map[string]string) map[string]string {
	if settings == nil {
		return nil
	}
	masked := make(map[string]string, len(settings))
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		value := any(settings[name])
		var list []any
		if strings.HasPrefix(settings[name], "[") && json.Unmarshal([]byte(settings[name]), &list) == nil {
			value = list
		} else if m.isSecret(name) {
			value = literal(settings[name])
		}
		masked[m.text(name)] = Text(m.value(name, value, m.isSecret(name)))
	}
	return masked
}

func (m *mask) value(name string, value any, secret bool) any {
	switch v := value.(type) {
	case map[string]any:
		return m.object(v, secret)
	case []any:
		list := make([]any, len(v))
		for i := range v {
			flag, _ := v[max(0, i-1)].(string)
			followsFlag := i > 0 && strings.HasPrefix(flag, "-") && !strings.Contains(flag, "=") && m.isSecret(flag)
			list[i] = m.value(name, v[i], secret || followsFlag)
		}
		return list
	case float64:
		if secret && numericSecret.MatchString(name) {
			return m.hide("hidden", Text(Printable(v)))
		}
	case string:
		if v != "" && (secret || len(v) > 15 && keyName.MatchString(name) && randomKey.MatchString(v)) {
			return m.hide("hidden", v)
		}
		return m.text(v)
	}
	return value
}

func (m *mask) each(texts []string) (masked []string) {
	for _, text := range texts {
		masked = append(masked, m.text(text))
	}
	return masked
}

// text masks what can be told by its looks.
func (m *mask) text(text string) string {
	masked, known := m.texts[text]
	if known {
		return masked
	}
	masked = plain.Visible(text)
	if len(text) >= 20 || strings.ContainsAny(text, `/\=: `) {
		secret := func(found string) string { return m.hide("hidden", found) }
		masked = replaceSecond(webAddress, masked, m.address)
		masked = replaceSecond(namedSecret, masked, secret)
		masked = replaceSecond(issuedSecret, masked, secret)
		masked = replaceSecond(localPath, masked, m.path)
	}
	m.texts[text] = masked
	return masked
}

// replaceSecond replaces the second group of each match, which follows the first.
func replaceSecond(pattern *regexp.Regexp, text string, by func(string) string) string {
	var out strings.Builder
	done := 0
	for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
		out.WriteString(text[done:at[4]] + by(text[at[4]:at[5]]))
		done = at[5]
	}
	return out.String() + text[done:]
}

// address keeps only the name of a file, where the address is plainly one of a file.
func (m *mask) address(address string) string {
	i := strings.LastIndexByte(address, '/')
	if strings.Count(address, "/") > 2 && !strings.ContainsAny(address, "?#@") && fileName.MatchString(address[i+1:]) {
		return m.hide("address", address[:i]) + address[i:]
	}
	return m.hide("address", address)
}

// path keeps the last part where it is a file's name, or lies too deep to be a person's.
func (m *mask) path(path string) string {
	i := strings.LastIndexAny(path, `/\`)
	depth := len(strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' }))
	if depth > 3 && fileName.MatchString(path[i+1:]) || depth > 2 && !homeFolder.MatchString(path) {
		return m.hide("path", path[:i]) + "/" + path[i+1:]
	}
	return m.hide("path", path)
}

func (m *mask) hide(kind, value string) string {
	if strings.HasPrefix(value, "("+kind+"-") {
		return value // as a pack holds it
	}
	key := [2]string{kind, value}
	if m.numbers[key] == 0 {
		m.counts[kind]++
		m.numbers[key] = m.counts[kind]
	}
	return fmt.Sprintf("(%s-%d)", kind, m.numbers[key])
}
