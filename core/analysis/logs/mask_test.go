package logs_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode"
)

const twoRows = "step,return\n1,5\n2,7\n"

func TestSecretsAreGoneAndGroupsStayApart(t *testing.T) {
	for _, setting := range []string{
		`"api_key": "SECRET#"`, `"auth": {"password": "SECRET#"}`, `"secrets": {"service": "SECRET#"}`, `"HF_TOKEN": "SECRET#"`,
		`"password": 7654321#`, `"service_key": "SECRET0123456789abcde#"`, `"db": "postgres://u:SECRET#@h/db"`, `"db": "u:SECRET#@host:5432/db"`,
		`"source": "https://h/a.pt?sig=SECRET#"`, `"command": "train --api-key SECRET# --lr 1"`, `"command": "TOKEN=SECRET# train"`,
		`"argv": ["--token", "SECRET#"]`, `"header": "Bearer SECRET#"`, `"x": "hf_SECRETabcdefghijklmnopq#"`,
		`"command": "train --init=/home/SECRET#/m.pt"`, `"teachers": ["/Users/SECRET#", "C:\\Users\\A SECRET\\m.pt"]`, `"env": "/home/SECRET/#/a.xml"`,
	} {
		drop := files{}
		for i := range 4 {
			drop[fmt.Sprintf("r%d/progress.csv", i)] = twoRows
			drop[fmt.Sprintf("r%d/config.json", i)] = fmt.Sprintf(`{"algo": "ppo", "seed": %d, %s}`, i%2, strings.ReplaceAll(setting, "#", fmt.Sprint(i/2)))
		}
		r := drop.report(t)
		if text := asJSON(t, r); strings.Contains(text, "SECRET") || strings.Contains(text, "7654321") {
			t.Errorf("%s leaks: %s", setting, asJSON(t, r.Runs[0]))
		}
		if a, b := r.Runs[0], r.Runs[2]; a.Group+a.Task == b.Group+b.Task || a.Group != r.Runs[1].Group {
			t.Errorf("%s: %v", setting, groups(r))
		}
	}
	r := shared(t, "misleading/secrets-in-settings").report(t)
	for _, secret := range []string{"SECRET", "PASSW", "/home", "private"} {
		if strings.Contains(asJSON(t, r), secret) || !slices.Equal(slices.Collect(maps.Values(groups(r))), []int{2, 2}) {
			t.Errorf("%s: %s", secret, asJSON(t, r.Runs))
		}
	}
}

func TestOrdinarySettingsAreNotMasked(t *testing.T) {
	const settings = `{"env":"ALE/Pong-v5","eos_token":"\u003c/s\u003e","max_tokens":512,"model":"Qwen/Qwen2.5-7B","obs_key":"state","tokenizer":"gpt2","use_auth_token":true}`
	if got := asJSON(t, files{"progress.csv": twoRows, "config.json": settings}.read(t).Runs[0].Settings); got != settings {
		t.Error(got)
	}
}

func TestNamesHoldNoControlCharacters(t *testing.T) {
	r := files{
		"a\x1b[2J/progress.csv": "step,return,lo\u202ess\n1,2,3\n", "a\x1b[2J/config.json": `{"algo": "x\u001b]0;", "env": "A\u2066", "k\u0007": "\u009b"}`,
		"b.csv": "algorithm,seed,score\nx\u202e,1,2\nx\u202d,1,3\n", "c\r.json": "{\x1b",
	}.report(t)
	names := fmt.Sprint(r.Warnings, r.Import, groups(r))
	for _, run := range r.Runs {
		names += fmt.Sprint(run.Name, run.Task, run.Algorithm, run.Columns, run.Settings)
	}
	if strings.ContainsFunc(names, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) || len(groups(r)) != 3 {
		t.Errorf("%q", names)
	}
}
