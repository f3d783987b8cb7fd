package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestThePagesTypesAreCurrent(t *testing.T) {
	const advice = "run `go run ./internal/tsgen` in the repository's root"
	files, err := generate("../..")
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if got, _ := os.ReadFile(filepath.Join("../..", folder, name)); string(got) != want {
			t.Errorf("%s/%s is stale: %s", folder, name, advice)
		}
	}
	if kept, _ := filepath.Glob(filepath.Join("../..", folder, "*.ts")); len(kept) > len(files) {
		t.Errorf("%s has files that nothing makes: %s", folder, advice)
	}
}

func sample(name string) (string, error) {
	roots, err := load("../..", "internal/tsgen/testdata/sample "+name)
	if err != nil {
		return "", err
	}
	files, err := translate(roots)
	_, text, _ := strings.Cut(files["sample.ts"], "\n")
	return text, err
}

func TestTypesFollowEncodingJSON(t *testing.T) {
	const want = `import type * as jsonnum from "./jsonnum";

export interface Outer {
  kept: string;
  hidden: number[];
  Untagged: boolean;
  state?: State;
  next: Outer;
  limit: number | null;
  "eval/score": Record<string, jsonnum.Float>;
  pair: [number, number];
  file: string;
  when?: string;
  inline: {
    any: unknown;
  };
}

export type State = "done" | "running";
`
	if got, err := sample("outer"); err != nil || got != want {
		t.Errorf("got %v and\n%s", err, got)
	}
}

func TestWhatCannotBeKnownIsRefused(t *testing.T) {
	for name, want := range map[string]string{"custom": "marshals itself", "channel": "JSON cannot", "absent": "does not define"} {
		if _, err := sample(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", name, err, want)
		}
	}
}
